import type { Config } from "./config.ts";
import { type Log, stderrLog } from "./log.ts";
import { type Network, systemNetwork } from "./network.ts";
import { fileStore } from "./store/file_store.ts";
import type { Store } from "./store/store.ts";
import type { Channel } from "./tool.ts";
import { WorkspaceReader } from "./workspace.ts";

/** Everything outside the program that a call may touch. Tests pass their own. */
export interface Host {
  config: Config;
  channel: Channel;
  store: Store;
  log: Log;
  network: Network;
  now(): Date;
}

export function localHost(config: Config, channel: Channel): Host {
  return {
    config,
    channel,
    store: fileStore(config.dataDir),
    log: stderrLog(config.logLevel),
    network: systemNetwork,
    now: () => new Date(),
  };
}

export function openToRead({ store }: Host, workspaceId: string): WorkspaceReader {
  return new WorkspaceReader(workspaceId, store.workspace(workspaceId));
}

export async function workspaceHolding({ store }: Host, id: string): Promise<string | undefined> {
  for (const name of await store.workspaces()) if (await store.workspace(name).getObject(id)) return name;
}
