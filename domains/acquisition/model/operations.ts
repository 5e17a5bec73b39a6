// The owner's revenue, costs and turnover taxes, down to EBITDA.
import { RATES } from "../../facts/finance.ts";
import { min, oneMinus, positivePart, type Ref, sum } from "../../graph/expr.ts";
import { RATE, WAN } from "../../graph/units.ts";
import { hasHotel, hasRent, operatesHotel } from "../spec/spec.ts";
import { type Flow, type Holding, NIL } from "./holding.ts";
import { declareHotel, type Hotel } from "./hotel.ts";
import type { Income } from "./income.ts";
import { declareLeases, type Leases } from "./leases.ts";
import { declareSolar, type Solar } from "./solar.ts";

export interface Operations {
  hotel?: Hotel;
  leases?: Leases;
  solar?: Solar;
  sales: Flow[];
  revenue: Flow;
  costs: Flow[];
  operatingCost: Flow;
  maintenance: Flow;
  vat: Record<"output" | "input" | "net" | "recovered" | "payable" | "credit", Flow>;
  levies: Flow[];
  levyTotal: Flow;
  ebitda: Flow;
}

function declareVat(holding: Holding, incomes: readonly Income[], purchaseVat: Ref): Operations["vat"] {
  const ledger = holding.ledger("tax_calculation");
  const paid = holding.fields("tax", "税费").input("input_vat_wan", "经营进项税", WAN, NIL);
  const output = ledger.flow(
    "output_vat",
    "销项税额",
    () => sum(incomes.map((each) => each.revenue.month.times(each.vatRate))),
  );
  const input = ledger.spread("input_vat", "经营进项税额", paid, holding.owned);
  const net = ledger.flow("net_vat", "抵扣经营进项后的税额", () => positivePart(output.month.minus(input.month)));
  const recovered = ledger.flow(
    "vat_recovered",
    "抵扣收购进项税",
    (self) => min(net.month, positivePart(purchaseVat.minus(self.total(1, [-1])))),
  );
  return {
    output,
    input,
    net,
    recovered,
    payable: ledger.both("vat_payable", "应纳增值税", (step) => net[step].minus(recovered[step])),
    credit: ledger.balance(
      "vat_credit",
      "期末未抵扣的收购进项税",
      "end",
      () => purchaseVat.minus(recovered.month.total(1, [0])),
    ),
  };
}

function declareLevies(holding: Holding, payableVat: Flow, rent: Flow | undefined): Flow[] {
  const ledger = holding.ledger("tax_calculation");
  const tax = holding.fields("tax", "税费");
  const property = tax.child("property_tax");
  const surchargeRate = tax.input("surcharge_rate", "附加税费率", RATE, NIL);
  const rentRate = rent && property.input("rent_rate", "房产税税率（从租）", RATE, NIL);
  const value = property.input("self_use_value_wan", "自用房产原值", WAN, NIL);
  const onValue = value.times(oneMinus(property.input("deduction_rate", "房产原值减除比例", RATE, NIL)))
    .times(RATES.propertyTaxOnValue.value);
  return [
    ledger.flow("surcharges", "城建税及教育费附加", () => payableVat.month.times(surchargeRate)),
    ledger.flow("property_tax", "房产税", () => sum([rent?.month.times(rentRate), onValue.times(holding.owned)])),
    ledger.spread(
      "land_use_tax",
      "城镇土地使用税",
      tax.input("land_use_tax_wan", "城镇土地使用税", WAN, NIL),
      holding.owned,
    ),
  ];
}

export function declareOperations(holding: Holding, purchaseVat: Ref): Operations {
  const { spec } = holding;
  const solar = spec.asset_type === "solar_power" ? declareSolar(holding) : undefined;
  const hotel = hasHotel(spec) ? declareHotel(holding) : undefined;
  const leases = hasRent(spec) ? declareLeases(holding) : undefined;
  const ownHotel = hotel && operatesHotel(spec) ? { ...hotel, vatRate: hotel.vat.rate() } : undefined;
  const incomes: Income[] = [solar, ownHotel, leases].filter((income) => income !== undefined);

  const ledger = holding.ledger("operating_cost_working_capital");
  const overhead = holding.fields("cost", "业主费用").input(
    "annual_owner_operating_cost_wan",
    "业主运营费用",
    WAN,
    NIL,
  );
  const costs = [
    ...incomes.flatMap(({ costs }) => costs),
    ledger.spread("owner_cost", overhead.label, overhead, holding.owned),
  ];
  const upkeep = solar
    ? holding.fields("solar_operation", "电站运营").input("maintenance_capex_wan", "维护性资本支出", WAN, NIL)
    : holding.fields("hotel_operation", "酒店经营").input("maintenance_capex", "维护性资本支出", WAN, NIL);
  const sales = incomes.map(({ revenue }) => revenue);
  const revenue = ledger.sum("revenue", "营业收入", sales);
  const operatingCost = ledger.sum("operating_cost", "经营成本", costs);
  const vat = declareVat(holding, incomes, purchaseVat);
  const levies = declareLevies(holding, vat.payable, leases?.revenue);
  const levyTotal = holding.ledger("tax_calculation").sum("taxes_and_surcharges", "税金及附加", levies);
  return {
    hotel,
    leases,
    solar,
    sales,
    revenue,
    costs,
    operatingCost,
    maintenance: ledger.spread("maintenance_capex", upkeep.label, upkeep, holding.open),
    vat,
    levies,
    levyTotal,
    ebitda: ledger.both("ebitda", "EBITDA", (step) => revenue[step].minus(operatingCost[step], levyTotal[step])),
  };
}
