import { openEntry } from "../../domains/knowledge/entries.ts";
import { RELEASES } from "../../domains/knowledge/records.ts";
import type { Library } from "../../domains/research/guidance.ts";
import { OBJECT_ID } from "../../runtime/fields.ts";
import type { WriteContext } from "../../runtime/tool.ts";
import type { Workspace } from "../../runtime/workspace.ts";

/** The call's workspace, joined to the knowledge that it can see and to the firm's records. */
export function libraryOf(context: WriteContext): Library<Workspace> {
  return {
    workspace: context.workspace,
    guidance: async (id) => {
      if (id.startsWith(`${RELEASES.prefix}_`)) return openEntry(context, id);
      return OBJECT_ID.test(id)
        ? undefined
        : (await import("../../domains/research/holdings.ts")).openHolding(context, id);
    },
  };
}
