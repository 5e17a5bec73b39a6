import { type Expr, max, onePlus, type Optional, sum } from "../graph/expr.ts";

export interface Development {
  /** Land and development cost together. */
  cost: Expr;
  /** 房地产开发费用 as a share of that cost. */
  expenseRate: Expr;
  interest?: Optional;
  /** Taxes on the transfer other than VAT. */
  transferTaxes: Expr;
  /** A developer's extra deduction, as a share of the cost. */
  extraRate: Expr;
}

/** 扣除项目金额 of 土地增值税. */
export function deductionsOf({ cost, expenseRate, interest, transferTaxes, extraRate }: Development): Expr {
  return sum([cost.times(onePlus(expenseRate).plus(extraRate)), interest, transferTaxes]);
}

/** The bands join up and grow steeper, so the one that applies is the one that gives the most tax. */
export function progressiveTax(
  gain: Expr,
  deductions: Expr,
  bands: readonly { rate: Expr; quickFactor: Expr }[],
): Expr {
  return max(0, ...bands.map(({ rate, quickFactor }) => gain.times(rate).minus(deductions.times(quickFactor))));
}
