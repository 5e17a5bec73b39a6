import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { JsonObject } from "../../runtime/json.ts";
import { BuildError, ROOT, run } from "../build.ts";
import { against, type Bench, childrenCpuSeconds, median, medians, milliseconds, report } from "./harness.ts";

const FOLDER = join(ROOT, "..", "shared", "files");
const FILE = join(FOLDER, "model-industrial-park.xls");
const ROUNDS = { rounds: 5, warmUp: 1 };

/** Each round starts both programs anew, so neither has the file in memory. */
export async function benchReview({ scratch, start }: Bench): Promise<void> {
  if (!existsSync(FILE)) return report("skipped", `${FILE} is absent`);
  if (!await run("soffice", ["--version"]).catch(() => false)) return report("skipped", "soffice is not on the PATH");

  const [ourCpu, theirCpu, peaks]: number[][] = [[], [], []];
  const reviewing = async (): Promise<void> => {
    await using server = await start("source-files,deliverable-review", { LVKE_MCP_IMPORT_ROOTS: FOLDER });
    const { file_id } = await server.call("source_import_local_path", { local_path: FILE });
    const target = { target_type: "finance_xlsx", target_id: file_id };
    const { review_preparation_id } = await server.call("review_prepare", { target });
    // A review that finds a P0 is no success.
    const { structuredContent } = await server.request("tools/call", {
      name: "review_start",
      arguments: { review_preparation_id, mode: "deep" },
    });
    if (!(structuredContent as JsonObject).review_id) throw new BuildError(JSON.stringify(structuredContent));
    ourCpu.push(server.cpuSeconds() * 1000);
    peaks.push(server.peakMegabytes());
  };
  const converting = async (round: number): Promise<void> => {
    const profile = `-env:UserInstallation=${pathToFileURL(join(scratch, "profile"))}`;
    const folder = join(scratch, `converted-${round}`);
    const before = childrenCpuSeconds();
    await run("soffice", [profile, "--headless", "--convert-to", "xlsx", "--outdir", folder, FILE]);
    theirCpu.push((childrenCpuSeconds() - before) * 1000);
    if (!existsSync(folder)) throw new BuildError("LibreOffice wrote no file.");
  };

  const [ours, theirs] = await medians(
    ROUNDS,
    () => milliseconds(reviewing),
    (round) => milliseconds(() => converting(round)),
  );
  const [cpu, baselineCpu] = [ourCpu, theirCpu].map((times) => median(times.slice(ROUNDS.warmUp)));
  report("start, import, deep review of 9,251 formulas", against(ours, theirs, "LibreOffice to XLSX"));
  report("  CPU time", against(cpu, baselineCpu, "LibreOffice"));
  report("  peak memory", `${Math.max(...peaks).toFixed(0)} MB`);
}
