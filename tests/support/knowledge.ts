import { inline } from "./source_files.ts";
import type { Loose } from "./session.ts";

/** Invented. */
export const NOTICE = "示例省契税税率为4%，按成交价格计征。\n\n2023年完成投资1.35亿元。";
export const RULE = "示例省契税税率为4%，按不含增值税的成交价格计征。\n收购测算应把契税计入资产原值。";

type Ok = (name: string, args: object) => Promise<Loose>;

/** Short ways through the life cycle in one workspace, with one imported file as the evidence. */
export async function desk(send: Ok, workspace_id = "default") {
  const ok: Ok = (name, args) => send(name, { workspace_id, ...args });
  const { file_id, resource_uris: [resource_uri] } = await ok("source_import_content", inline("通知.md", NOTICE));
  const binding = { resource_uri, locator: "para:1" };
  const draft = (fields: object = {}) => ({
    workspace_id,
    actor: "Author",
    candidate: { candidate_type: "domain_rule", title: "契税", content: RULE, evidence_bindings: [binding], ...fields },
  });
  const ruling = (candidate_id: string, decision = "accepted", rest: object = {}) => (
    { workspace_id, candidate_id, decision, review_note: "已核对", actor: "复核人", ...rest }
  );
  const publication = (candidate_id: string, actor = "发布人") => ({ workspace_id, candidate_id, actor });
  const submitted = async (fields: object = {}): Promise<string> =>
    (await ok("knowledge_submit_candidate", draft(fields))).candidate_id;
  async function accepted(fields: object = {}): Promise<string> {
    return (await ok("knowledge_review_candidate", ruling(await submitted(fields)))).candidate_id;
  }
  const published = async (fields: object = {}) => ok("knowledge_publish_release", publication(await accepted(fields)));
  const withdraw = (id: string) => ok("knowledge_review_candidate", ruling(id, "withdrawn"));
  const statusOf = async (candidate_id: string): Promise<string> =>
    (await ok("knowledge_list_candidates", { candidate_id })).candidate_status;
  const titles = async (args: object = {}): Promise<string[]> =>
    (await ok("knowledge_search", args)).entries.map(({ title }: Loose) => title);
  return {
    ok,
    file_id,
    binding,
    draft,
    ruling,
    publication,
    submitted,
    accepted,
    published,
    withdraw,
    statusOf,
    titles,
  };
}
