import { resolve } from "node:path";
import { readArguments } from "./arguments.ts";
import type { Command } from "./dispatch.ts";
import { exampleReport } from "./example_report.ts";
import { exampleStudy, type Step } from "./example_study.ts";
import { appraise } from "./model.ts";
import { openSession, printFiles, succeeded } from "./session.ts";
import { print } from "./usage.ts";

export const demo: Command = async (args, config) => {
  const { values: { out = "lvke-demo" } } = readArguments(args, "demo [--out 目录]", [0, 0], {
    out: { type: "string" },
  });
  const dataDir = await Deno.makeTempDir({ prefix: "lvke-demo-" });
  try {
    const scratch = { ...config, dataDir, tempDir: dataDir, outputDir: resolve(String(out)), profile: "core" } as const;
    const call = await openSession(scratch);
    const step: Step = async (tool, input) => succeeded(await call(tool, input));
    const { files, spec_id, evidence_pack_id } = await exampleStudy(step);
    print(
      `已导入 ${
        Object.keys(files).length
      } 份虚构的甲方资料，建立证据包，确认市场、规模、收入、成本、定员和测算依据。\n`,
    );
    const run_id = await appraise({ spec_id }, scratch, ["tables_export_xlsx", "tables_export_html"]);
    const report_revision_id = await exampleReport(step, run_id, evidence_pack_id);
    printFiles(await step("report_export_docx", { report_revision_id, kind: "formal_candidate" }));
  } finally {
    await Deno.remove(dataDir, { recursive: true });
  }
  return 0;
};
