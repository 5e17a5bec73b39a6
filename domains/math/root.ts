/**
 * The point between `a` and `b` at which `f` is zero, given values of opposite sign at the two (the Illinois method).
 * If `f` jumps over zero instead, this is where it jumps, so the caller checks the value there. NaN if `f` has a gap.
 */
export function rootBetween(f: (x: number) => number, a: number, b: number, fa = f(a), fb = f(b)): number {
  if (fa === 0) return a;
  for (let step = 0; step < 200 && fb !== 0 && Math.abs(b - a) > 1e-13 * Math.max(1e-3, Math.abs(b)); step++) {
    const x = step % 4 === 3 ? (a + b) / 2 : b - fb * (b - a) / (fb - fa);
    if (x === b || x === a) return x;
    const fx = f(x);
    if (Number.isNaN(fx)) return NaN;
    if (fx * fb < 0) [a, fa] = [b, fb];
    else fa /= 2;
    [b, fb] = [x, fx];
  }
  return b;
}
