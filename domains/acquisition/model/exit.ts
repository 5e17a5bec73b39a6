// The sale in the last month.
import { type Expr, positivePart, type Ref, sum } from "../../graph/expr.ts";
import { RATE, WAN } from "../../graph/units.ts";
import { type Flow, type Holding, NIL } from "./holding.ts";
import type { Purchase } from "./purchase.ts";
import type { WriteOffs } from "./write_offs.ts";

export interface Exit {
  value: Flow;
  cost: Flow;
  tax: Flow;
  workingCapital: Flow;
  /** Where the model works the tax out. */
  basis?: Ref;
}

/** Shares cost what was paid for them; what the company itself writes off does not touch that. */
function taxBasis({ deal }: Holding, { price, deedTax, fitout }: Purchase, { classes }: WriteOffs): Expr {
  if (deal.given.acquisition_type === "equity") return price;
  const taken = classes.filter(({ asset }) => !asset?.viaEquity).map(({ charge }) => charge.total());
  return sum([price, deedTax, fitout]).minus(sum(taken));
}

export function declareExit(holding: Holding, purchase: Purchase, writeOffs: WriteOffs, taxRate: Ref): Exit {
  const { deal } = holding;
  const ledger = holding.ledger("project_cashflow");
  const price = deal.input("exit_value", "退出售价", WAN, NIL);
  const charge = (kind: "cost" | "tax", label: string): Expr =>
    deal.input(`exit_${kind}_wan`, `退出${label}`, WAN, NIL)
      .plus(price.times(deal.input(`exit_${kind}_rate`, `退出${label}占售价的比例`, RATE, NIL)));
  const cost = ledger.once("exit_cost", "退出费用", "exit", () => charge("cost", "费用"));
  const isTaxGiven = deal.given.exit_tax_wan !== undefined || deal.given.exit_tax_rate !== undefined;
  const basis = isTaxGiven ? undefined : holding.graph.section("tax_calculation")
    .scalar("exit_tax_basis", "退出时的计税基础", () => taxBasis(holding, purchase, writeOffs));
  const tax = (): Expr => basis ? positivePart(price.minus(cost.month, basis)).times(taxRate) : charge("tax", "税金");
  return {
    value: ledger.once("exit_value", "退出售价", "exit", () => price),
    cost,
    tax: ledger.once("exit_tax", "退出税金", "exit", tax),
    workingCapital: ledger.once("working_capital_returned", "收回营运资金", "exit", () => purchase.workingCapital),
    basis,
  };
}
