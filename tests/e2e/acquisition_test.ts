// Both example deals, from a spec to a release, by a client that follows next_actions.
import assert from "node:assert/strict";
import { DEALS, evidenced, ranDeal } from "../support/acquisition.ts";
import { installation } from "../support/process.ts";
import type { Loose } from "../support/session.ts";
import { inline } from "../support/source_files.ts";

const APPROVAL = [
  "acquisition_save_spec",
  "acquisition_confirm_spec",
  "acquisition_run_model",
  "acquisition_solve_max_price",
  "acquisition_review_reference",
  "acquisition_review_business",
  "acquisition_approve_run",
  "acquisition_generate_artifact",
];
const RELEASE = ["review_attest", "review_release", "acquisition_release_artifact"];

Deno.test("an acquisition goes from its spec to a release", async (test) => {
  await using lvke = await installation();
  const { call } = await lvke.connect("all");
  const imported = async (name: string, text: string) =>
    (await call("source_import_content", inline(name, text))).file_id;

  /** Each reply by its tool, in the order of the calls. */
  async function follow(name: string): Promise<Record<string, Loose>> {
    const spec = evidenced(DEALS[name].spec, await imported("尽职调查资料.md", DEALS[name].diligence));
    const replies: Record<string, Loose> = {};
    const content: Record<string, () => Loose> = {
      async acquisition_review_reference() {
        const { indicators } = replies.acquisition_run_model;
        const diffs = ["total_investment", "project_irr", "project_npv"]
          .map((metric) => ({ metric, reference_value: Number(indicators[metric].toPrecision(4)) }));
        const table = ["指标,数值", ...diffs.map((row) => Object.values(row).join())].join("\n");
        return { actor: "复核人甲", status: "approved", diffs, reference_hash: await imported("独立测算.csv", table) };
      },
      acquisition_review_business: () => ({ actor: "复核人乙", status: "approved" }),
      acquisition_approve_run: () => ({ actor: "批准人" }),
      review_attest: () => ({ actor: "签审人", verdict: "approve", note: "同意" }),
      review_release: () => ({ actor: "签审人" }),
      acquisition_release_artifact: () => ({ actor: "签审人" }),
    };
    let next: Loose = { tool: "acquisition_save_spec", arguments: { spec, actor: "编制人" } };
    while (next) {
      const { tool, arguments: given, required_inputs = [] } = next;
      assert.ok(!(tool in replies), `${tool} again`);
      const supplied = await content[tool]?.();
      const asked = Object.fromEntries(required_inputs.map((name: string) => [name, supplied[name]]));
      const reply = replies[tool] = await call(tool, { ...given, ...asked });
      assert.ok(reply.success, JSON.stringify(reply));
      [next] = reply.next_actions;
    }
    return replies;
  }

  const released: Record<string, Loose> = {};
  for (const name of Object.keys(DEALS)) {
    await test.step(name, async () => {
      const replies = released[name] = await follow(name);
      assert.deepEqual(Object.keys(replies), [...APPROVAL, "review_prepare", "review_start", ...RELEASE]);
      const { review_prepare, review_start: { finding_counts: { P0, P1 }, coverage } } = replies;
      assert.deepEqual([P0, P1, coverage.not_run], [0, 0, 0]);
      assert.ok(review_prepare.rule_pack_ids.includes(`${name}-acquisition`));
      const { artifact_id, release_id } = replies.acquisition_release_artifact;
      assert.equal(artifact_id, replies.acquisition_generate_artifact.artifact_id);
      const { run_id } = replies.acquisition_run_model;
      const governance = await call("acquisition_get_run", { run_id, view: "governance" });
      assert.ok(JSON.stringify(governance).includes(release_id));
      assert.deepEqual(governance.next_actions, []);
    });
  }

  await test.step("an estimate is reviewed, and is refused release", async () => {
    const { spec } = DEALS.solar;
    const { run_id } = await ranDeal(call, { ...spec, transaction: { ...spec.transaction, exit_year: 1 } });
    const { artifact_id, kind } = await call("acquisition_generate_artifact", { run_id });
    assert.equal(kind, "draft");
    const target = { target_type: "acquisition_run", target_id: run_id };
    const { review_preparation_id } = await call("review_prepare", { target });
    const { review_id, verdict } = await call("review_start", { review_preparation_id });
    assert.equal(verdict, "fail");
    const { release_blockers } = await call("review_release", { review_id, actor: "签审人" });
    assert.ok(release_blockers.some(({ code }: Loose) => code === "evidence_not_formal"));
    for (const id of [review_id, released.solar.review_start.review_id]) {
      const { status, code } = await call("acquisition_release_artifact", {
        artifact_id,
        review_id: id,
        actor: "签审人",
      });
      assert.deepEqual([status, code], ["blocked", "lvke-asset-acquisition.run_not_approved"]);
    }
  });
});
