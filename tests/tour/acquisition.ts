import { approvedDeal, DEALS } from "../support/acquisition.ts";
import type { Guide } from "./tour.ts";

export async function acquisition(guide: Guide) {
  const go = (tool: string, args: object = {}) => guide.go(tool, { workspace_id: "收购", ...args });
  await go("acquisition_validate_spec", { spec: DEALS.solar.spec });
  await approvedDeal(go, DEALS.solar);
  await go("acquisition_get_run");
  await go("acquisition_create_scenario_matrix", { dimensions: { "transaction.tenor": [8, 10] } });
  await go("acquisition_render_tables");
  await go("acquisition_export_tables_xlsx");
  await go("acquisition_export_tables_csv");
  const { artifact_id, next_actions: [review] } = await go("acquisition_generate_artifact");
  await go("review_prepare", review.arguments);
  await go("review_start");
  const actor = "签审人";
  await go("review_attest", { actor, verdict: "approve", note: "同意" });
  await go("review_release", { actor });
  await go("acquisition_release_artifact", { actor, artifact_id });
}
