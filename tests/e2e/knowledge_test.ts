import assert from "node:assert/strict";
import { desk } from "../support/knowledge.ts";
import { installation } from "../support/process.ts";
import type { Loose } from "../support/session.ts";

const ROUNDS = 8;

Deno.test("two processes racing on a candidate or a conflict key leave one record", async () => {
  await using lvke = await installation();
  const clients = await Promise.all([1, 2].map(() => lvke.connect("knowledge-governance,source-files")));
  const [a, b] = [await desk(clients[0].ok, "a"), await desk(clients[1].ok, "b")];
  const race = (tool: string, ...requests: object[]) =>
    Promise.all(requests.map((request, at) => clients[at].call(`knowledge_${tool}`, request)));
  const outcomes = (replies: Loose[]) => replies.map(({ code }) => code?.split(".")[1] ?? "ok").sort();

  for (let round = 0; round < ROUNDS; round++) {
    const disputed = await a.submitted({ title: `争议${round}` });
    const reviews = await race("review_candidate", a.ruling(disputed), a.ruling(disputed, "rejected"));
    assert.deepEqual(outcomes(reviews), ["knowledge_candidate_already_reviewed", "ok"]);
    assert.equal(await a.statusOf(disputed), reviews.find(({ success }) => success).decision);

    const agreed = await a.accepted({ title: `一致${round}` });
    const [one, other] = await race("publish_release", a.publication(agreed, "甲"), a.publication(agreed, "乙"));
    assert.deepEqual([one.success, one], [true, other]);

    const keyed = { scope: "global", conflict_key: `问题${round}` };
    const rivals = await Promise.all([a, b].map(async (each) => each.publication(await each.accepted(keyed))));
    assert.deepEqual(outcomes(await race("publish_release", ...rivals)), ["knowledge_conflict", "ok"]);
  }
  const count = async (kind: string) => (await a.ok("lvke_list_resources", { kind })).resources.length;
  assert.deepEqual([await count("kreview"), await count("krelease")], [3 * ROUNDS, ROUNDS]);
  assert.equal((await b.titles()).length, ROUNDS);
  assert.equal([...Deno.readDirSync(`${lvke.dataDir}/workspaces/_firm/mcp_objects/krelease`)].length, ROUNDS);
});
