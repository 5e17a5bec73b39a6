// The one path of every call, from any transport: parse, run, catch, wrap.
import { actorRequired } from "./actors.ts";
import { envelope, type Reply } from "./envelope.ts";
import { type Host, openToRead, workspaceHolding } from "./host.ts";
import { once } from "./idempotency.ts";
import { jsonBytes } from "./json.ts";
import type { CommonArguments, Mount, MountedTool } from "./mount.ts";
import { cancelled, invalidArguments, type Outcome, Refusal, type Shortfall } from "./outcome.ts";
import { MAX_REPLY_BYTES } from "./paging.ts";
import type { Context } from "./tool.ts";
import { parse } from "./validation.ts";
import { FIRM_WORKSPACE, NotFound, Workspace, type WorkspaceReader } from "./workspace.ts";

export interface Caller {
  signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** Never throws: whatever goes wrong becomes a reply. */
export async function callTool(
  host: Host,
  mount: Mount,
  mounted: MountedTool,
  rawArguments: unknown,
  { signal = new AbortController().signal, onProgress }: Caller = {},
): Promise<Reply> {
  const { server, tool } = mounted;
  const started = performance.now();
  let workspaceId: string | undefined;
  const wrap = (outcome: Outcome): Reply => {
    const reply = envelope(mounted, workspaceId, outcome);
    if (jsonBytes(reply) > MAX_REPLY_BYTES) throw new Error(`the reply is over ${MAX_REPLY_BYTES} bytes`);
    host.log("debug", server.name, `${tool.name} ${reply.status} ${Math.round(performance.now() - started)} ms`);
    return reply;
  };

  async function attempt(): Promise<Reply> {
    const parsed = parse(mounted.input, rawArguments ?? {});
    if (!parsed.ok) throw invalidArguments(parsed.faults);
    const { actor = host.config.actor, idempotency_key, ...input } = parsed.value as CommonArguments;
    if (server.role === "formal") {
      workspaceId = input.workspace_id ?? "default";
      delete input.workspace_id;
    }
    if (tool.signs && actor === undefined) throw actorRequired();
    const home = workspaceId ?? FIRM_WORKSPACE;

    const contextIn = <W extends WorkspaceReader>(enter: (id: string) => W): Context<W> => ({
      workspace: enter(home),
      firm: enter(FIRM_WORKSPACE),
      open: (id) => openToRead(host, id),
      kinds: mount.kinds,
      config: host.config,
      channel: host.channel,
      actor,
      network: host.network,
      now: host.now,
      signal,
      checkpoint: async (done, total) => {
        onProgress?.(done, total);
        // Only a timer lets the transport read the next message, which may be the cancellation.
        await new Promise((resolve) => setTimeout(resolve));
        if (signal.aborted) throw cancelled();
      },
    });
    if (tool.effect === "reads") return wrap(await tool.run(input, contextIn((id) => openToRead(host, id))));

    const context = contextIn((id) =>
      new Workspace(id, host.store.workspace(id), () => ({ at: host.now().toISOString(), actor }))
    );
    const work = async (): Promise<Reply> => wrap(await tool.run(input, context));
    return idempotency_key === undefined
      ? await work()
      : await once(context.workspace, idempotency_key, [tool.name, input], work);
  }

  return await attempt()
    .catch(async (error) => {
      throw error instanceof NotFound && server.locatesIds ? await located(host, error) : error;
    })
    .catch((error) => error instanceof Refusal ? wrap(error.shortfall) : Promise.reject(error))
    .catch((error) => wrap(reportFault(host, server.name, tool.name, error)));
}

async function located(host: Host, missing: NotFound): Promise<Refusal> {
  const home = await workspaceHolding(host, missing.id);
  if (home === undefined) return missing;
  return new Refusal(
    "wrong_workspace",
    `${missing.id} 属于工作区 ${home}，对象不能跨工作区使用，请核对 workspace_id。`,
  );
}

const STORAGE_FAULTS: Record<string, string> = {
  EACCES: "没有读写权限",
  EPERM: "没有读写权限",
  EROFS: "所在磁盘只读",
  ENOSPC: "磁盘已满",
  EDQUOT: "磁盘配额已满",
  ENOTDIR: "路径中有一级不是文件夹",
  EEXIST: "路径中有一级不是文件夹",
};

/** The detail goes to the log; the caller gets a trace id, and no path or stack. */
export function reportFault(host: Host, server: string, during: string, error: unknown): Shortfall {
  const traceId = `mcp_${crypto.randomUUID().replaceAll("-", "")}`;
  host.log("error", server, `${during} ${traceId} ${error instanceof Error ? error.stack : error}`);
  const cause = error instanceof Error && "code" in error ? STORAGE_FAULTS[String(error.code)] : undefined;
  return {
    status: "failed",
    code: cause ? "storage_unavailable" : "internal_error",
    message: cause
      ? `无法使用数据目录或输出目录：${cause}。请检查 LVKE_MCP_DATA_DIR 和 LVKE_MCP_OUTPUT_DIR（${traceId}）。`
      : `程序内部错误，未给出结果。请把追踪号 ${traceId} 和标准错误日志交给维护人员。`,
    data: { trace_id: traceId },
  };
}
