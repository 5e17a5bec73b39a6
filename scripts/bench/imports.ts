import { join } from "node:path";
import type { JsonObject } from "../../runtime/json.ts";
import { ROOT } from "../build.ts";
import { bundle } from "../bundle.ts";
import { against, type Bench, launcher, medians, milliseconds, report } from "./harness.ts";
import { largePdf, largeWorkbook } from "./large_files.ts";

const ROUNDS = { rounds: 5, warmUp: 1 };

const CASES = [
  { what: "200,000 cells", extension: "xlsx", last: "cell:数据!T10000", make: largeWorkbook, size: 10_000 },
  { what: "10,000 cells", extension: "xlsx", last: "cell:数据!T500", make: largeWorkbook, size: 500 },
  { what: "500 pages", extension: "pdf", last: "pdf_page:500", make: largePdf, size: 500 },
];

export async function benchImports({ scratch, start }: Bench): Promise<void> {
  const startAlone = launcher(
    await bundle(join(ROOT, "scripts/bench/reader_alone.ts"), join(scratch, "alone")),
    scratch,
  );
  for (const { what, extension, last, make, size } of CASES) {
    // A file that was imported before would not be parsed again.
    const files = Array.from({ length: ROUNDS.rounds + ROUNDS.warmUp }, (_, round) => {
      const local_path = join(scratch, `${size}-${round}.${extension}`);
      Deno.writeFileSync(local_path, make(size, round));
      return { local_path };
    });
    await using ours = await start("source-files", { LVKE_MCP_IMPORT_ROOTS: scratch });
    await using alone = await startAlone("alone");
    const imported: JsonObject[] = [];
    const peaks: number[] = [];
    const [importing, baseline] = await medians(
      ROUNDS,
      (round) =>
        milliseconds(async () => {
          imported.push(await ours.call("source_import_local_path", files[round]));
          peaks.push(ours.peakMegabytes());
        }),
      (round) => milliseconds(() => alone.call("read", files[round])),
    );
    const reading = (from: JsonObject) => (round: number): Promise<number> =>
      milliseconds(() => ours.call("source_file_get", { file_id: imported[round].file_id, ...from }));
    const [byCursor, byLocator] = await medians(ROUNDS, reading({ cursor: "400" }), reading({ locator: last }));
    report(`import of ${what}`, against(importing, baseline, "the library alone"));
    report("  peak memory", `${peaks[0].toFixed(0)} MB; ${peaks.at(-1)!.toFixed(0)} MB after ${peaks.length} in a row`);
    report("  a page by cursor, by the last locator", `${byCursor.toFixed(1)} ms, ${byLocator.toFixed(1)} ms`);
  }
}
