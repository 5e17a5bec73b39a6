import { openEntry } from "../../domains/knowledge/entries.ts";
import { RELEASES } from "../../domains/knowledge/records.ts";
import type { Library } from "../../domains/research/guidance.ts";
import type { WriteContext } from "../../runtime/tool.ts";
import type { Workspace } from "../../runtime/workspace.ts";

/** The call's workspace, joined to the knowledge that it can see. */
export function libraryOf(context: WriteContext): Library<Workspace> {
  return {
    workspace: context.workspace,
    guidance: async (id) => id.startsWith(`${RELEASES.prefix}_`) ? await openEntry(context, id) : undefined,
  };
}
