import assert from "node:assert/strict";
import { installation } from "../support/process.ts";
import { BULLETIN } from "../support/research.ts";
import type { Loose } from "../support/session.ts";
import { inline } from "../support/source_files.ts";

const SERVERS = "deep-research,source-files";

Deno.test("killed after every call, research goes on in a new process with nothing lost", async () => {
  await using lvke = await installation();
  async function once(tool: string, args: object): Promise<Loose> {
    const { client, call } = await lvke.connect(SERVERS);
    const reply = await call(tool, args);
    const ended = new Promise((resolve) => client.onclose = resolve);
    Deno.kill(client.transport.pid, "SIGKILL");
    await ended;
    return reply;
  }
  const importer = await lvke.connect(SERVERS);
  const kept = (await importer.ok("source_import_content", inline("公报.md", BULLETIN))).file_id;
  const dropped = (await importer.ok("source_import_content", inline("传闻.md", "传闻。"))).file_id;
  const draft_md = "2023年完成投资13500万元[1]。";

  const { task_id } = await once("dr_start", { topic: "光伏" });
  await once("dr_add_sources", { task_id, sources: [{ object_id: kept, item_ids: ["q2"] }, { object_id: dropped }] });
  await once("dr_remove_sources", { task_id, source_object_ids: [dropped], reason: "不可靠" });
  await once("dr_revise_plan", { task_id, changes: { pending_work: ["核对电价"] } });
  await once("dr_create_checkpoint", { task_id, draft_md });
  const { tasks: [found] } = await once("dr_status", {});
  const resumed = await once("dr_resume", { resume_token: found.checkpoint_id });
  const status = await once("dr_status", { task_id: resumed.task_id });
  assert.deepEqual(
    [
      resumed.draft_md,
      status.pending_work,
      status.sources[0].object_id,
      status.plan_items[1].source_count,
      status.excluded_sources[0].reason,
    ],
    [draft_md, ["核对电价"], kept, 1, "不可靠"],
  );
  const citations = [{ source_id: kept, locator: "完成投资1.35亿元" }];
  const { research_package_id } = await once("dr_submit", {
    task_id: resumed.task_id,
    report_md: resumed.draft_md,
    citations,
  });
  assert.equal((await once("dr_confirm_quality", { research_package_id })).verdict, "passed");
  assert.ok((await importer.ok("dr_get_bundle", { task_id: resumed.task_id })).report_md.startsWith(draft_md));
});

Deno.test("of two processes changing one plan, neither change is lost silently", async () => {
  await using lvke = await installation();
  const [a, b] = await Promise.all([lvke.connect("deep-research"), lvke.connect("deep-research")]);
  const listed = await a.client.listTools();
  assert.ok(new TextEncoder().encode(JSON.stringify(listed)).length <= 16_000);
  const { task_id } = await a.ok("dr_start", { topic: "光伏" });
  for (let round = 0; round < 15; round++) {
    await Promise.all([
      a.ok("dr_revise_plan", { task_id, changes: { research_brief: `说明${round}` } }),
      b.ok("dr_revise_plan", { task_id, changes: { pending_work: [`待办${round}`] } }),
    ]);
    const { research_brief, pending_work, basis_hash } = await a.ok("dr_status", { task_id });
    assert.deepEqual([research_brief, pending_work], [`说明${round}`, [`待办${round}`]]);

    const replies = await Promise.all(
      [a, b].map((each, at) =>
        each.call("dr_revise_plan", { task_id, expected_basis_hash: basis_hash, changes: { research_brief: `${at}` } })
      ),
    );
    const winner = replies.findIndex(({ success }) => success);
    assert.equal(replies[1 - winner].code, "lvke-deep-research.basis_hash_conflict");
    assert.equal((await b.ok("dr_status", { task_id })).research_brief, `${winner}`);
  }
});
