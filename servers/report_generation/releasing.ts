// Where reports meet their review: the gates of a release.
import type { Gate } from "../../domains/reports/gates.ts";
import { type Artifact, ARTIFACTS, RELEASES } from "../../domains/reports/records.ts";
import { candidateOf, recordRelease, type ReleaseEntry, releaseOf } from "../../domains/reports/releases.ts";
import { latestReviewOf } from "../../domains/review/register.ts";
import { openReview, type State } from "../../domains/review/state.ts";
import { objectId, prose } from "../../runtime/fields.ts";
import { type NextAction, Refusal } from "../../runtime/outcome.ts";
import { staleBecause, staleWarnings } from "../../runtime/staleness.ts";
import { type Context, tool, type WriteContext } from "../../runtime/tool.ts";
import { fileUri } from "../../runtime/uris.ts";
import type { Stored } from "../../runtime/workspace.ts";
import type { Standing } from "./standing.ts";

/** The same bytes imported as someone's file do not count: such a review knows neither authors nor evidence. */
function covers({ preparation }: State, artifactId: string): boolean {
  return preparation.content.target.components.some(({ object_id }) => object_id === artifactId);
}

export interface ReleaseStanding {
  gates: Gate[];
  next: NextAction[];
  artifact_id?: string;
  review_id?: string;
  release_id?: string;
}

async function towardsReview(
  { revision, bindings }: Standing,
  artifactId: string,
  last: State | undefined,
): Promise<NextAction> {
  if (last && covers(last, artifactId)) {
    return { tool: "review_get", arguments: { review_id: last.review.id }, reason: "继续审查" };
  }
  const report = { target_type: "report_artifact", target_id: artifactId };
  const { run_id, package_id } = bindings.preparation.content.finance!;
  const together = (finance: object): object => (
    {
      target_type: "combined_deliverable",
      target_id: revision.content.report_id ?? revision.id,
      components: [report, finance],
    }
  );
  const tables = { target_type: "finance_tables_package", target_id: package_id };
  if (!last || last.released || last.retestedBy) {
    return { tool: "review_prepare", arguments: { target: together(tables) }, reason: "连同报表包一起送审" };
  }
  const earlier = (await import("../../domains/review/targets.ts")).inputOf(last.preparation.content.target);
  const newer: Record<string, string | undefined> = {
    report_artifact: artifactId,
    report_revision: revision.id,
    finance_run: run_id,
    finance_tables_package: package_id,
  };
  const renewed = <T extends { target_type: string; target_id: string }>(part: T): T => ({
    ...part,
    target_id: newer[part.target_type] ?? part.target_id,
  });
  const target = { ...renewed(earlier), components: earlier.components?.map(renewed) };
  return { tool: "review_retest", arguments: { review_id: last.review.id, target }, reason: "复测改正后的报告" };
}

export async function releaseStanding({ workspace, now }: Context, standing: Standing): Promise<ReleaseStanding> {
  const { revision, headId, about } = standing;
  const artifact_id = await candidateOf(workspace, revision.id);
  const lastId = await latestReviewOf(workspace, revision.line!);
  const last = lastId === undefined ? undefined : await openReview(workspace, lastId, now());
  const review = artifact_id && last && covers(last, artifact_id) ? last : undefined;
  const release_id = artifact_id && (await releaseOf(workspace, artifact_id))?.value.release_id;
  const gates = [
    { gate: "formal_artifact", open: artifact_id ? undefined : "尚未导出正式候选稿。" },
    { gate: "review_released", open: review?.released || release_id ? undefined : "审查尚未签审并发布。" },
    { gate: "report_released", open: release_id ? undefined : "报告尚未发布。" },
  ];
  const isCandidate = artifact_id !== undefined && headId === revision.id && standing.gates.every(({ open }) => !open);
  const next = !isCandidate ? about.next : release_id ? [] : [await towardsReview(standing, artifact_id, last)];
  return { gates, next, artifact_id, review_id: review?.review.id, release_id };
}

async function release(
  context: WriteContext,
  artifact: Stored<Artifact>,
  review_id: string,
  note?: string,
): Promise<ReleaseEntry> {
  const { workspace, now } = context;
  const { obstaclesOf, releaseIdOf } = await import("../../domains/review/review.ts");
  const state = await openReview(workspace, review_id, now());
  if (artifact.content.kind === "draft") {
    throw new Refusal("review_target_mismatch", "复核稿不能发布：请导出 formal_candidate，审查后再发布。");
  }
  if (!covers(state, artifact.id)) {
    throw new Refusal(
      "review_target_mismatch",
      `${review_id} 审查的不是这份文件；审查对象须包含 report_artifact ${artifact.id}。`,
    );
  }
  const reviewReleaseId = state.released && await releaseIdOf(workspace, review_id);
  const reasons = [
    ...reviewReleaseId ? [] : ["审查尚未发布（review_release）。"],
    ...(await obstaclesOf(workspace, state, now())).map(({ message }) => message),
  ];
  if (reasons.length > 0) {
    throw new Refusal("review_not_released", `不能发布报告：${reasons.join("")}`, {
      next: [{ tool: "review_get", arguments: { review_id }, reason: "查看还差什么" }],
    });
  }
  const [{ sha256 }] = artifact.content.files;
  // Reading a blob checks its hash.
  await workspace.blob(sha256);
  return recordRelease(workspace, { artifact_id: artifact.id, docx_sha256: sha256, review_id, note }, reviewReleaseId!);
}

export const releaseReport = tool({
  name: "report_release",
  description: "记录这份正式候选稿的内部发布，须有已发布且覆盖它的审查。这不是盖章或法律意义上的签名。",
  effect: "writes",
  signs: true,
  input: { artifact_id: objectId("artifact"), review_id: objectId("review"), note: prose(2000).optional() },
  run: async ({ artifact_id, review_id, note }, context) => {
    const { workspace } = context;
    const artifact = await workspace.get(ARTIFACTS, artifact_id);
    const { value, actor, at } = await releaseOf(workspace, artifact_id) ??
      await release(context, artifact, review_id, note);
    const record = await workspace.get(RELEASES, value.release_id);
    const uri = fileUri(workspace.id, artifact, artifact.content.files[0].name);
    return {
      data: { release_id: record.id, ...record.content, released_by: actor, released_at: at, uri },
      objects: [record],
      warnings: staleWarnings(await staleBecause(workspace, record)),
      evidence: "formal_evidence",
    };
  },
});
