// The example plant's report, from its run to a first revision.
import content from "../examples/report.md" with { type: "text" };
import type { Step } from "./example_study.ts";

export const EXAMPLE_PROJECT = {
  owner: "示例汽车部件有限公司（虚构）",
  location: "湖北省示例市经济技术开发区（虚构）",
  consultancy: "示例工程咨询有限公司（虚构）",
  date: "2026-12",
  base_date: "2026-11-30",
};

export async function prepareExample(step: Step, run_id: string, evidence_pack_id: string): Promise<string> {
  const { finance_tables_package_id: package_id } = await step("tables_render", { run_id });
  const prepared = await step("report_prepare", {
    evidence_pack_ids: [evidence_pack_id],
    finance_binding: { run_id, package_id },
    template_version: "ent-2023",
    project_metadata: EXAMPLE_PROJECT,
  });
  return String(prepared.report_preparation_id);
}

/** Returns the id of the revision. */
export async function exampleReport(step: Step, run_id: string, evidence_pack_id: string): Promise<string> {
  const report_preparation_id = await prepareExample(step, run_id, evidence_pack_id);
  return String(
    (await step("report_start", { report_preparation_id, document_snapshot: { content } })).report_revision_id,
  );
}
