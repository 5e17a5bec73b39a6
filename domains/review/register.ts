// Which review a report last had, so that its author can find the way on after a restart.
import type { Stream, Workspace, WorkspaceReader } from "../../runtime/workspace.ts";
import type { Target } from "./records.ts";

function reviewsOf(line: string): Stream<{ review_id: string }> {
  return { name: `reviews/${line}` };
}

export async function latestReviewOf(workspace: WorkspaceReader, line: string): Promise<string | undefined> {
  return (await workspace.latest(reviewsOf(line))).entry?.value.review_id;
}

export async function noteReview(workspace: Workspace, review_id: string, { components }: Target): Promise<void> {
  for (const { identities: [line] } of components.filter(({ target_type }) => target_type === "report_artifact")) {
    if (await latestReviewOf(workspace, line) !== review_id) await workspace.add(reviewsOf(line), { review_id });
  }
}
