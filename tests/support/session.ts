import { readConfig } from "../../runtime/config.ts";
import { localHost } from "../../runtime/host.ts";
import { mount } from "../../runtime/mount.ts";
import { callTool } from "../../runtime/pipeline.ts";
import type { ServerDeclaration } from "../../runtime/tool.ts";
import { loadServers } from "../../servers/catalogue.ts";

// deno-lint-ignore no-explicit-any
export type Loose = any;

export async function scratchFolder() {
  const path = await Deno.makeTempDir({ prefix: "lvke-test-" });
  return { path, [Symbol.asyncDispose]: () => Deno.remove(path, { recursive: true }) };
}

/** Every tool through the real pipeline, in this process, on a scratch data directory. Use with `await using`. */
export async function session(
  { settings = {}, servers }: { settings?: Record<string, string>; servers?: ServerDeclaration[] } = {},
) {
  const folder = await scratchFolder();
  const variables: Record<string, string> = { LVKE_MCP_DATA_DIR: folder.path, ...settings };
  const logged: string[] = [];
  const host = localHost(readConfig((name) => variables[name]), "stdio");
  host.log = (level, _server, message) => level === "error" && logged.push(message);
  const mounted = mount(servers ?? await loadServers());

  const call = (name: string, args: unknown = {}, caller = {}): Promise<Loose> =>
    callTool(host, mounted, mounted.tools.get(name)!, args, caller);
  /** Fails, with the reply and any logged fault, unless the call succeeds. */
  const ok = async (name: string, args: unknown = {}): Promise<Loose> => {
    const reply = await call(name, args);
    if (!reply.success) throw new Error(`${name}: ${JSON.stringify(reply)}\n${logged.join("\n")}`);
    return reply;
  };
  return { ...folder, host, logged, call, ok };
}
