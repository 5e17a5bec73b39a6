import { readArguments } from "./arguments.ts";
import type { Command } from "./dispatch.ts";
import { exampleReport } from "./example_report.ts";
import { exampleStudy, type Step } from "./example_study.ts";
import { appraise } from "./model.ts";
import { inScratch, openSession, printFiles, succeeded } from "./session.ts";
import { print } from "./usage.ts";

export const demo: Command = async (args, config) => {
  const { values: { out = "lvke-demo" } } = readArguments(args, "demo [--out 目录]", [0, 0], {
    out: { type: "string" },
  });
  await inScratch(config, String(out), async (scratch) => {
    const call = await openSession(scratch);
    const step: Step = async (tool, input) => succeeded(await call(tool, input));
    const { files, spec_id, evidence_pack_id } = await exampleStudy(step);
    const count = Object.keys(files).length;
    print(`已导入 ${count} 份虚构的甲方资料，建立证据包，确认市场、规模、收入、成本、定员和测算依据。\n`);
    const run_id = await appraise({ spec_id }, scratch, ["tables_export_xlsx", "tables_export_html"]);
    const report_revision_id = await exampleReport(step, run_id, evidence_pack_id);
    printFiles(await step("report_export_docx", { report_revision_id, kind: "formal_candidate" }));
  });
  return 0;
};
