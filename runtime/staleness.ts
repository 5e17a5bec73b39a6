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
