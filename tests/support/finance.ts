import assert from "node:assert/strict";
import plantExample from "../../examples/plant.json" with { type: "json" };
import type { Run } from "../../domains/finance/run.ts";
import { examine } from "../../domains/finance/specs.ts";
import { fromPointer } from "../../runtime/json.ts";
import type { Loose } from "./session.ts";

/** A copy of the spec with the values at these pointers set. */
export function changed(spec: Loose, edits: Record<string, unknown> = {}): Loose {
  const copy = structuredClone(spec);
  for (const [pointer, value] of Object.entries(edits)) {
    const path = fromPointer(pointer);
    const parent = path.slice(0, -1).reduce((object, key) => object[key] ??= {}, copy);
    if (value === undefined) delete parent[path.at(-1)!];
    else parent[path.at(-1)!] = value;
  }
  return copy;
}

export function plant(edits: Record<string, unknown> = {}): Loose {
  return changed(plantExample, edits);
}

export function runOf(spec: unknown): Run {
  const examined = examine(spec);
  assert.ok(examined.ok, JSON.stringify(examined));
  return examined.run;
}

/** A row's value in a year, 0 where it has none or the project has no such row. */
export function reader({ model }: Run) {
  const rows = new Map(model.rows.map((row) => [row.key, row]));
  return (key: string, year = 0): number => rows.get(key)?.values[year - rows.get(key)!.from] ?? 0;
}
