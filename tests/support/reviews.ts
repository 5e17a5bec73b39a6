import { Buffer } from "node:buffer";
import { exampleReport } from "../../commands/example_report.ts";
import { preparedStudy } from "./reports.ts";
import type { Loose } from "./session.ts";

/** The example report, written by 张三, with the calls that take it through a review. */
export async function writtenReport() {
  const s = await preparedStudy({ settings: { LVKE_MCP_ACTOR: "张三" } });
  const first = await exampleReport(s.ok, s.run_id, s.evidence_pack_id);
  s.host.config.actor = undefined;
  let head = first;
  const original = await s.read(first, "strategy", false);

  /** A new head whose section 2.2 ends with `text`, exported as a formal candidate. */
  async function candidate(text: string, more = {}): Promise<Loose> {
    head = (await s.write(head, "strategy", `${original}\n\n${text}`, more)).report_revision_id;
    const exported = await s.call("report_export_docx", { report_revision_id: head, kind: "formal_candidate" });
    const { artifact_id } = exported;
    return {
      ...exported,
      report_revision_id: head,
      target: { target_type: "report_artifact", target_id: artifact_id },
    };
  }
  async function review(target: object, { mode, ...more }: Loose = {}): Promise<Loose> {
    const { review_preparation_id } = await s.ok("review_prepare", { target, ...more });
    return s.call("review_start", { review_preparation_id, mode });
  }
  const attest = (review_id: string, actor = "李四", more = {}) =>
    s.call("review_attest", { review_id, actor, verdict: "approve", note: "同意", ...more });
  const release = (review_id: string) => s.call("review_release", { review_id, actor: "李四" });
  const imported = async (original_filename: string, bytes: Uint8Array | string): Promise<string> =>
    (await s.call("source_import_content", {
      original_filename,
      content_base64: Buffer.from(bytes).toString("base64"),
    })).file_id;
  return { ...s, first, candidate, review, attest, release, imported };
}
