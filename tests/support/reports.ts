import { prepareExample } from "../../commands/example_report.ts";
import { exampleStudy } from "../../commands/example_study.ts";
import { type Loose, session } from "./session.ts";

/** The example study up to a prepared report, with the calls that tests of reports keep making. */
export async function preparedStudy(options = {}) {
  const s = await session(options);
  const study = await exampleStudy(s.ok);
  const { run_id } = await s.ok("finance_run_model", { spec_id: study.spec_id });
  const report_preparation_id = await prepareExample(s.ok, run_id, study.evidence_pack_id);

  const start = async (args = {}): Promise<string> =>
    (await s.call("report_start", { report_preparation_id, ...args })).report_revision_id;
  const propose = (report_revision_id: string, section_id: string, proposed_content: string, more = {}) =>
    s.call("report_propose_section", { report_revision_id, section_id, summary: "改写", proposed_content, ...more });
  const write = async (revision: string, section: string, content: string, more = {}): Promise<Loose> => {
    const proposal = await propose(revision, section, content, more);
    if (!proposal.success) throw new Error(JSON.stringify(proposal));
    return s.ok("report_apply", { proposal_id: proposal.proposal_id, ...more });
  };
  const read = async (report_revision_id: string, section_id: string, resolved = true): Promise<string> =>
    (await s.ok("report_get_section", { report_revision_id, section_id, resolved })).content;
  return { ...s, ...study, run_id, report_preparation_id, start, propose, write, read };
}
