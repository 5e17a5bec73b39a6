import assert from "node:assert/strict";

export function assertClose(actual: unknown, expected: number, tolerance = 1e-6, what = "value") {
  assert.ok(
    typeof actual === "number" && Math.abs(actual - expected) <= tolerance,
    `${what}: expected ${expected} ± ${tolerance}, got ${actual}`,
  );
}

export function assertAllClose(actual: unknown[], expected: number[], tolerance = 1e-6, what = "value") {
  assert.equal(actual.length, expected.length, `${what}: length`);
  expected.forEach((value, index) => assertClose(actual[index], value, tolerance, `${what}[${index}]`));
}
