import { DUST, type RateRange, signChanges, solveIrr } from "../math/irr.ts";

/** Far wider than a model's: a calculator is also asked about flows that no project has. */
export const CALCULATOR_RATES: RateRange = { lowest: -0.999999, highest: 1_000_000 };

export type NoRate = "no_sign_change" | "no_root" | "out_of_range";

export interface Rates {
  /** Ascending. */
  roots: number[];
  signChanges: number;
  /** Why there is no root. */
  reason?: NoRate;
  /** Money comes in first, so the rate is a cost and not a return. */
  borrowing: boolean;
}

/** Below the solver's precision: a root this small is 0, and must not serve as a divisor. */
const ZERO_RATE = 1e-12;

/** `times` as for `solveIrr`. */
export function ratesOf(amounts: readonly number[], times?: readonly number[]): Rates {
  const changes = signChanges(amounts);
  const shape = { signChanges: changes, borrowing: (amounts.find((amount) => Math.abs(amount) > DUST) ?? 0) > 0 };
  const irr = solveIrr(amounts, CALCULATOR_RATES, times);
  // An odd number of sign changes always has a root somewhere above −100%.
  if (irr.kind === "none") return { ...shape, roots: [], reason: changes % 2 === 1 ? "out_of_range" : irr.reason };
  const roots = irr.kind === "unique" ? [irr.rate] : irr.rates;
  return { ...shape, roots: roots.map((root) => Math.abs(root) < ZERO_RATE ? 0 : root) };
}

export function nearestRoot({ roots }: Rates, guess: number): number | null {
  if (roots.length === 0) return null;
  return roots.reduce((best, root) => Math.abs(root - guess) < Math.abs(best - guess) ? root : best);
}

/** Compounded; null where that is beyond a number's range. */
export function annualRate(rate: number, periodsPerYear: number): number | null {
  const annual = Math.expm1(Math.log1p(rate) * periodsPerYear);
  return Number.isFinite(annual) ? annual : null;
}
