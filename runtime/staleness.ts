import type { ObjectRef } from "./outcome.ts";
import type { Stored, WorkspaceReader } from "./workspace.ts";

export interface Supersession {
  id: string;
  superseded_by: string;
}

/** Why an object is stale: itself or what it rests on, at any depth, that has been superseded. Empty if it is not. */
export async function staleBecause(workspace: WorkspaceReader, object: Stored): Promise<Supersession[]> {
  const causes: Supersession[] = [];
  const seen = new Set([object.id]);
  const queue = [object];
  for (const { id, line, parents } of queue) {
    const current = line === undefined ? undefined : await workspace.current(line);
    if (current !== undefined && current !== id) causes.push({ id, superseded_by: current });
    for (const parent of parents.filter((parent) => !seen.has(parent))) {
      seen.add(parent);
      queue.push(await workspace.getAny(parent));
    }
  }
  return causes;
}

export function staleWarnings(causes: readonly Supersession[]): string[] {
  return causes.map(({ id, superseded_by }) => `已过期：${id} 已被 ${superseded_by} 取代。`);
}

/** All that rests on an object, in any server, each after everything of it that it rests on: the order to rebuild in. */
export async function restingOn(workspace: WorkspaceReader, id: string): Promise<ObjectRef[]> {
  const objects = new Map((await workspace.lineage()).map((object) => [object.id, object]));
  const distances = new Map([[id, 0]]);
  const distanceOf = (id: string): number => {
    if (!distances.has(id)) {
      distances.set(
        id,
        1 + (objects.get(id)?.parents ?? []).reduce((far, parent) => Math.max(far, distanceOf(parent)), -Infinity),
      );
    }
    return distances.get(id)!;
  };
  return [...objects.values()].filter((object) => distanceOf(object.id) > 0).sort((a, b) =>
    distanceOf(a.id) - distanceOf(b.id)
  );
}
