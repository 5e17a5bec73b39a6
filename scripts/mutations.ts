// Errors planted in our exported files, and how many a review finds where they are. `deno task mutations [--seed N]`
import { parseArgs } from "node:util";
import { build, BuildError } from "./build.ts";
import { reportMutations } from "./mutations/reports.ts";
import type { Tally } from "./mutations/tally.ts";
import { workbookMutations } from "./mutations/workbooks.ts";

const TARGET = 0.95;
const COUNTS = ["planted", "found", "blocking"] as const;

function totalOf(kind: string, tallies: readonly Tally[]): Tally {
  const [planted, found, blocking] = COUNTS.map((count) => tallies.reduce((sum, tally) => sum + tally[count], 0));
  return { kind, planted, found, blocking, missed: tallies.flatMap(({ missed }) => missed) };
}

function printLine(name: string, cells: readonly (string | number)[]): void {
  console.log(name.padEnd(44) + cells.map((cell) => String(cell).padStart(10)).join(""));
}

function print({ kind, planted, found, blocking }: Tally, indent = ""): void {
  printLine(indent + kind, [planted, found, `${(100 * found / planted).toFixed(1)}%`, blocking]);
}

await build(async () => {
  const seed = Number(parseArgs({ args: Deno.args, options: { seed: { type: "string", default: "1" } } }).values.seed);
  if (!Number.isSafeInteger(seed)) throw new BuildError("The seed is a whole number.");

  printLine(`seed ${seed}`, ["planted", "found", "share", "as P0/P1"]);
  const halves: Tally[] = [];
  for (const [name, plant] of Object.entries({ workbooks: workbookMutations, reports: reportMutations })) {
    const tallies = await plant({ seed });
    halves.push(totalOf(name, tallies));
    print(halves.at(-1)!);
    for (const tally of tallies) print(tally, "  ");
  }
  const all = totalOf("all", halves);
  print(all);
  if (all.missed.length > 0) console.log(["\nMissed:", ...all.missed].join("\n  "));
  if (all.found < TARGET * all.planted) throw new BuildError(`Fewer than ${100 * TARGET}% were found.`);
});
