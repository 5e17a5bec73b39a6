// 增值税: what is payable once the credit from construction is used up.
import { type Expr, positivePart, type Ref, when } from "../../graph/expr.ts";
import { WAN, WHOLE_YEARS } from "../../graph/units.ts";
import type { Costs } from "./costs.ts";
import type { Investment } from "./investment.ts";
import type { Maintenance } from "./maintenance.ts";
import type { Revenue } from "./revenue/revenue.ts";
import { AS_TURNOVER } from "./revenue/trade.ts";
import type { Study } from "./study.ts";

export interface Vat {
  payable: Ref;
  /** 留抵 at the end of each year; during construction, as it builds up. */
  credit: Ref;
  /** Undefined when the amount payable is given. */
  worked?: { output: Ref; input: Ref; creditUsed: Ref };
  refund?: Ref;
  /** As cash flows of their own, which they are only beside prices that exclude them. */
  outputFlow?: Ref;
  inputFlow?: Ref;
  /** The amount payable as a charge before profit, which it is only beside prices that include it. */
  charge?: Ref;
}

export function declareVat(
  study: Study,
  investment: Investment,
  revenue: Revenue,
  costs: Costs,
  maintenance: Maintenance,
): Vat {
  const sheet = study.sheet("income-statement");
  const fields = study.fields("tax");
  const { operating, construction } = study;
  const creditRow = (carried: (self: Ref) => Expr): Ref =>
    sheet.phased("vat_credit", "期末留抵税额", [
      [construction, (self) => self.previous().plus(investment.deductibleVat.times(investment.schedule))],
      [operating, carried],
    ]);

  const given = fields.optional("vat_payable_wan", "应纳增值税", WAN, AS_TURNOVER);
  if (given) {
    const payable = sheet.row("vat_payable", "应纳增值税", operating, () => given.times(study.partYear));
    return { payable, credit: creditRow((self) => self.previous()), charge: payable };
  }

  const output = revenue.outputVat;
  const input = sheet.row("input_vat", "进项税额", operating, () => costs.inputVat.plus(maintenance.inputVat));
  const payable: Ref = sheet.row(
    "vat_payable",
    "应纳增值税",
    operating,
    () => positivePart(output.minus(input, credit.previous())),
  );
  const creditUsed = sheet.row("vat_credit_used", "抵扣固定资产进项税", operating, () => output.minus(input, payable));
  const left = (): Expr => positivePart(credit.previous().minus(output.minus(input)));
  const refundYear = study.option("vat_credit") === "refund" &&
    fields.input("credit_refund_operating_year", "留抵退税的运营年份", WHOLE_YEARS, { integer: true, min: 1 });
  const refund = refundYear
    ? sheet.row("vat_refund", "留抵退税", operating, () => when(study.age.equals(refundYear), left(), 0))
    : undefined;
  const credit: Ref = creditRow(() => left().minus(refund));
  const flows = study.gross ? { charge: payable } : { outputFlow: output, inputFlow: input };
  return { payable, credit, worked: { output, input, creditUsed }, refund, ...flows };
}
