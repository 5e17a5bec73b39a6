import plant from "../../examples/plant.json" with { type: "json" };

/** The example plant over `years` years, cut into `share` of the most items, revenue lines and loans that a spec may have. */
export function scaledPlant(years: number, share: number): typeof plant {
  const cut = <T extends { name: string }>(items: T[], most: number, amounts: string[]): T[] => {
    const count = Math.round(most * share);
    return Array.from({ length: count }, (_, index) => {
      const item: Record<string, unknown> = items[index % items.length];
      const scaled = amounts.filter((key) => key in item).map((key) => [key, Number(item[key]) * items.length / count]);
      return { ...item, name: `${item.name}${index + 1}`, ...Object.fromEntries(scaled) };
    });
  };
  const spec = structuredClone(plant);
  spec.timeline.operating_years = years - spec.timeline.construction_years;
  spec.investment.items = cut(spec.investment.items, 500, ["amount_wan", "quantity"]);
  spec.revenue = cut(spec.revenue, 200, ["capacity"]);
  spec.costs.items = cut(spec.costs.items, 500, ["amount_wan"]);
  spec.financing.loans = cut(spec.financing.loans, 20, ["share_of_construction"]);
  return spec;
}
