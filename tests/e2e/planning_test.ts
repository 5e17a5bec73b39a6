import assert from "node:assert/strict";
import { CONTEXT, PATH } from "../servers/project_planning/project.ts";
import { installation } from "../support/process.ts";

Deno.test("a plan is carried on from process to process", async () => {
  await using product = await installation();
  const call = async (tool: string, args: object) =>
    JSON.parse((await product.run(["call", tool, JSON.stringify(args)])).stdout);
  const { project_context_id } = await call("project_context_create", { context: CONTEXT });
  const { next_actions: [next] } = await call("planning_prepare", {
    object_kind: "market_case",
    project_context_id,
    payload: { candidates: [PATH] },
  });
  const confirmed = await call(next.tool, {
    ...next.arguments,
    payload: { selected_candidate_id: "top", selection_reason: "好" },
  });
  assert.deepEqual([confirmed.object_status, confirmed.calculations[0].target_volume], ["confirmed", 2]);
});
