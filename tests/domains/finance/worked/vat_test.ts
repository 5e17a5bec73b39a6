import { cost, invest, item, sales, study, times } from "./study.ts";

/** A credit of 130, output VAT of 80 and input VAT of 30 a year. */
const TAXED = {
  investment: invest([item("equipment", 1130, { vat_rate: 0.13 })]),
  revenue: sales(800, 0.1),
  costs: { items: [cost("material", 300, { vat_rate: 0.1 })] },
};

Deno.test("the credit is carried forward and holds off the surcharges", () => {
  const s = study(TAXED);
  s.operating("vat_payable", [0, 0, 20, 50]);
  s.operating("taxes_and_surcharges", [0, 0, 2.4, 6]);
  s.yearly("project_flow_pre_tax", [-1130, 550, 550, 527.6, 494]);
});

Deno.test("credit left at the end is reported, not recovered", () => {
  const s = study({ ...TAXED, revenue: sales(800, 0.025) });
  s.operating("vat_credit", [140, 150, 160, 170]);
  s.operating("project_flow_pre_tax", times(4, 490));
  s.warns(/留抵税额 170\.00/);
});

Deno.test("留抵退税 is cash and not profit", () => {
  const s = study({ ...TAXED, tax: { credit_refund_operating_year: 1 }, conventions: { vat_credit: "refund" } });
  s.operating("vat_payable", [0, 50, 50, 50]);
  s.operating("profit_before_tax", [250, 244]);
  for (const key of ["project_flow", "equity_flow"]) s.operating(key, [550 + 80 - 62.5, 494 - 61]);
});

Deno.test("with no deduction all input VAT is cost", () => {
  const s = study({ ...TAXED, revenue: sales(800, 0.03), conventions: { vat_credit: "none" } });
  s.operating("depreciation", [1130 / 4]);
  s.operating("operating_cost", [330]);
  s.operating("vat_payable", times(4, 24));
  s.operating("project_flow_pre_tax", times(4, 800 - 330 - 2.88));
});

Deno.test("the gross basis gives the same profit and cash when there is no credit", () => {
  const s = study({
    revenue: sales(880, 0.1),
    costs: { items: [cost("material", 330, { vat_rate: 0.1 })] },
    conventions: { price_basis: "vat_inclusive" },
  });
  s.operating("revenue", [880]);
  s.operating("vat_payable", [50]);
  s.operating("profit_before_tax", [244]);
  s.operating("project_flow", times(4, 494 - 61));
});

Deno.test("the gross basis with VAT payable given", () => {
  study({ tax: { vat_payable_wan: 50 }, conventions: { price_basis: "vat_inclusive" } })
    .operating("profit_before_tax", times(4, 250 - 50 - 6));
});

Deno.test("即征即退 is a taxable subsidy and leaves the surcharges", () => {
  const s = study({ ...TAXED, tax: { vat_refund_share: 0.7 } });
  s.operating("subsidy", [0, 0, 14, 35]);
  s.operating("taxes_and_surcharges", [0, 0, 2.4, 6]);
  s.operating("income_tax", [62.5, 62.5, 261.6 / 4, 279 / 4]);
});

Deno.test("consumption tax bears surcharges even while the credit covers VAT", () => {
  const line = { model: "product_sales", name: "酒", capacity: 8, unit: "万瓶", unit_price_yuan: 100, vat_rate: 0.1 };
  study({ ...TAXED, revenue: [{ ...line, consumption_tax_rate: 0.05 }], tax: { urban_maintenance_rate: 0.05 } })
    .operating("taxes_and_surcharges", [44, 44, 46, 49]);
});

Deno.test("property tax, land-use tax, other taxes and a levy", () => {
  const taxes = (tax: object, expected: number) => study({ tax }).operating("taxes_and_surcharges", times(4, expected));
  taxes({ property_tax: { original_value_wan: 500, deduction_rate: 0.3 } }, 4.2);
  taxes({ land_use_tax: { area_sqm: 20000, yuan_per_sqm: 6 } }, 12);
  taxes({ other_taxes: [{ name: "印花税", amount_wan: 2 }, { name: "资源税", share_of_revenue: 0.01 }] }, 10);
  taxes({ revenue_levy_rate: 0.06 }, 48);
});

Deno.test("input VAT on 维持运营投资 is deducted in its year", () => {
  const s = study({
    revenue: sales(800, 0.1),
    maintenance_investment: [{ name: "更新", amount_wan: 100, vat_rate: 0.13, in_operating_years: [2], years: 2 }],
  });
  s.operating("vat_payable", [80, 67, 80]);
  s.operating("project_flow_pre_tax", [490.4, 400 - 67 * 0.12, 490.4]);
});

Deno.test("a cost quoted with its VAT is the same cost", () => {
  for (const vat of [{ vat_rate: 0.1 }, { input_vat_wan: 30 }]) {
    const costs = { items: [cost("material", 330, { ...vat, price_includes_vat: true })] };
    const s = study({ ...TAXED, costs });
    s.operating("operating_cost", times(4, 300));
    s.operating("vat_payable", [0, 0, 20, 50]);
    study({ ...TAXED, costs, conventions: { vat_credit: "none" } }).operating("operating_cost", times(4, 330));
  }
});
