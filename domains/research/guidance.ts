// Published knowledge, as research sees it. It is kept by a higher domain, so the server supplies the way to open it.
import type { WorkspaceReader } from "../../runtime/workspace.ts";
import type { EvidenceTrack } from "../evidence/policy.ts";
import type { Source } from "../sources/source.ts";

export const KNOWLEDGE = "reviewed_knowledge";

export interface Guidance {
  source: Source;
  resource_uri: string;
  evidence_track: EvidenceTrack;
  /** Why it can no longer be cited. */
  lapse?: string;
}

/** Where a task's sources come from. */
export interface Library<W extends WorkspaceReader = WorkspaceReader> {
  workspace: W;
  /** Undefined unless the id is of a release that the workspace can see. */
  guidance(id: string): Promise<Guidance | undefined>;
}

/** Knowledge guides an author. It is no evidence of a fact about this project, so it counts in no metric. */
export function isEvidence({ source_type }: { source_type: string }): boolean {
  return source_type !== KNOWLEDGE;
}
