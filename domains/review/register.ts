// Which review a report last had, so that its author can find the way on after a restart.
import type { Stream, Workspace, WorkspaceReader } from "../../runtime/workspace.ts";
import type { Target } from "./records.ts";

/** By one of its identities. */
function reviewsOf(identity: string): Stream<{ review_id: string }> {
  return { name: `reviews/${identity}` };
}

/** Under the first of these identities that has had one. */
export async function latestReviewOf(workspace: WorkspaceReader, ...identities: string[]): Promise<string | undefined> {
  for (const identity of identities) {
    const { entry } = await workspace.latest(reviewsOf(identity));
    if (entry) return entry.value.review_id;
  }
}

export async function noteReview(workspace: Workspace, review_id: string, { components }: Target): Promise<void> {
  const artifacts = components.filter(({ target_type }) => target_type === "report_artifact");
  for (const each of artifacts.flatMap(({ identities }) => identities)) {
    if (await latestReviewOf(workspace, each) !== review_id) await workspace.add(reviewsOf(each), { review_id });
  }
}
