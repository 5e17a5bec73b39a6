import {
  type Expr,
  min,
  oneMinus,
  onePlus,
  type Operand,
  positivePart,
  type Ref,
  type Span,
  when,
} from "../graph/expr.ts";
import type { Formula } from "../graph/graph.ts";

/** The level payment that clears `balance` in `count` periods. */
export function levelPayment(balance: Expr, rate: Expr, count: Expr): Expr {
  const annuity = balance.times(rate).over(oneMinus(onePlus(rate).power(count.negated())));
  return when(rate.isPositive(), annuity, balance.over(count));
}

export interface LoanRows {
  opening: Ref;
  interest: Ref;
  /** For one period. */
  rate: Expr;
}

export type Repayment =
  | { method: "equal_principal" | "annuity"; count: Expr }
  | { method: "grace" | "bullet" }
  | { method: "max_capacity"; funds: () => Expr }
  /** `clears`: the last period pays whatever is left. */
  | { method: "schedule"; due: (balanceAtStart: Expr) => Operand; clears: boolean };

/**
 * The principal paid in each period of one phase of a loan, as parts for `Section.phased`. A method that clears the
 * loan pays the opening balance in its last period, so that no rounding dust is left to bear interest.
 */
export function principalParts(span: Span, repayment: Repayment, loan: () => LoanRows): [Span, Formula][] {
  const atStart = (): Expr => loan().opening.at(span.from);
  const clearing = (formula: Formula): [Span, Formula][] => [
    [{ ...span, to: span.to - 1 }, formula],
    [{ ...span, from: span.to }, () => loan().opening],
  ];
  switch (repayment.method) {
    case "grace":
      return [[span, () => 0]];
    case "bullet":
      return clearing(() => 0);
    case "equal_principal":
      return clearing(() => atStart().over(repayment.count));
    case "annuity":
      return clearing(() => levelPayment(atStart(), loan().rate, repayment.count).minus(loan().interest));
    case "max_capacity":
      return [[span, () => min(loan().opening, positivePart(repayment.funds()))]];
    case "schedule": {
      const due: Formula = () => min(loan().opening, repayment.due(atStart()));
      return repayment.clears ? clearing(due) : [[span, due]];
    }
  }
}
