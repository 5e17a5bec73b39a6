// Every formula of a workbook, calculated again from its typed cells.
import type { Cell, Workbook } from "../../../readers/workbook/model.ts";
import { rounded } from "../../../quantities/decimal.ts";
import type { Dependencies } from "../dependencies.ts";
import type { Formula } from "../formulas.ts";
import { decimalsShown } from "../tolerance.ts";
import { Evaluator } from "./evaluator.ts";
import { type Scalar, Unknown, valueIn } from "./values.ts";

export type Results = Map<Cell, Exclude<Scalar, null> | Unknown>;

/** OFFSET can read a cell that comes later in the order. */
const MOST_PASSES = 5;

/** What reads a formula that we cannot calculate is calculated from its stored result, so one gap does not spread. */
export function recalculate(book: Workbook, { order, cycles }: Dependencies): Results {
  const results: Results = new Map();
  const circular = new Set(cycles.flat());
  const passedOn = new Map<Cell, Scalar>();
  const evaluator = new Evaluator(book, (cell) => passedOn.get(cell) ?? valueIn(cell));
  const calculate = (formula: Formula): void => {
    const { cell } = formula;
    let result = evaluator.result(formula);
    const decimals = book.roundsAsShown ? decimalsShown(cell) : undefined;
    if (decimals !== undefined && typeof result === "number") result = rounded(result, decimals);
    if (circular.has(formula)) {
      // A cycle has no first cell, so its stored results are put back into its formulas.
      return void results.set(cell, book.iterates && cell.value !== null ? result : new Unknown("循环引用"));
    }
    results.set(cell, result);
    if (!(result instanceof Unknown) && !keepsStored(cell, result)) passedOn.set(cell, result);
  };

  let waiting = order;
  for (let pass = 0, before = Infinity; pass < MOST_PASSES && waiting.length < before; pass++) {
    waiting.forEach(calculate);
    before = waiting.length;
    waiting = waiting.filter(({ cell }) => results.get(cell) instanceof Unknown);
  }
  return results;
}

/** Noise in the last digits must not tip a later comparison, and a stored error has its own finding. */
function keepsStored({ type, value }: Cell, result: Scalar): boolean {
  if (typeof value !== "number" || typeof result !== "number") return type === "error";
  return Math.abs(result - value) <= 1e-9 + 1e-12 * Math.abs(value);
}
