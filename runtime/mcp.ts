// The mounted declarations as an MCP server, the same for every transport and protocol era.
import { Buffer } from "node:buffer";
import {
  acceptedContent,
  CLIENT_CAPABILITIES_META_KEY,
  inputRequired,
  McpServer,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  type Tool as McpTool,
} from "@modelcontextprotocol/server";
import { ACTOR_REQUIRED } from "./actors.ts";
import type { Reply } from "./envelope.ts";
import { type Host, openToRead } from "./host.ts";
import { isObject, valueAt } from "./json.ts";
import { fullInputSchema, listed, type Mount, type MountedTool } from "./mount.ts";
import { nearest } from "./nearest.ts";
import { Refusal } from "./outcome.ts";
import { callTool, reportFault } from "./pipeline.ts";
import { fileOf, headerOf, listResources, objectAt } from "./resources.ts";
import { parseUri } from "./uris.ts";
import { VERSION } from "./version.ts";

const CACHE_HINT = { ttlMs: 30_000, cacheScope: "private" } as const;
const RESOURCE_PAGE = 50;
const JSON_TYPE = "application/json";

export function nameOf({ servers }: Mount): string {
  return servers.length === 1 ? servers[0].name : "lvke-mcp";
}

/** Cheap and stateless: the SDK may ask for one per request. */
export function mcpServer(host: Host, mount: Mount): McpServer {
  const mcp = new McpServer({ name: nameOf(mount), version: VERSION }, {
    capabilities: { tools: { listChanged: false }, resources: { listChanged: false } },
    instructions: mount.servers.map(({ instructions }) => instructions).join("\n\n"),
    cacheHints: { "server/discover": CACHE_HINT, "tools/list": CACHE_HINT, "resources/list": CACHE_HINT },
  });
  serveTools(mcp, host, mount);
  serveResources(mcp, host, mount);
  return mcp;
}

function serveTools({ server }: McpServer, host: Host, mount: Mount): void {
  server.setRequestHandler("tools/list", () => ({ tools: [...mount.tools.values()].map(listed) as McpTool[] }));

  server.setRequestHandler("tools/call", async ({ params }, { mcpReq }) => {
    const mounted = mount.tools.get(params.name);
    if (!mounted) {
      const [closest] = nearest(params.name, [...mount.tools.keys()]);
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `本服务没有这个工具，最接近的是 ${closest}。`);
    }
    const progressToken = mcpReq._meta?.progressToken;
    const answer = acceptedContent(mcpReq.inputResponses, ACTOR_REQUIRED);
    const given = answer ? { ...params.arguments, actor: answer.actor } : params.arguments;
    const reply = await callTool(host, mount, mounted, given, {
      signal: mcpReq.signal,
      onProgress: (progress, total) => {
        if (progressToken === undefined) return;
        // A client that has gone cannot be told; the work learns of it through the signal.
        mcpReq.notify({ method: "notifications/progress", params: { progressToken, progress, total } }).catch(() => {});
      },
    });
    const isFirstAsking = reply.code?.endsWith(`.${ACTOR_REQUIRED}`) && !mcpReq.inputResponses;
    if (isFirstAsking && canBeAsked(mcpReq.envelope)) return askForActor();
    return {
      content: [{ type: "text", text: JSON.stringify(reply) }],
      structuredContent: reply,
      isError: isError(reply),
    };
  });
}

/** Only a modern request has an envelope. */
function canBeAsked(envelope: unknown): boolean {
  const elicitation = valueAt(envelope, [CLIENT_CAPABILITIES_META_KEY, "elicitation"]);
  // An empty capability means forms.
  return isObject(elicitation) && ("form" in elicitation || !("url" in elicitation));
}

function askForActor(): ReturnType<typeof inputRequired> {
  const request = inputRequired.elicit({
    message: "请填写签审或发布人的姓名，它将记入审查记录。",
    requestedSchema: { type: "object", properties: { actor: { type: "string", title: "姓名" } }, required: ["actor"] },
  });
  return inputRequired({ inputRequests: { [ACTOR_REQUIRED]: request } });
}

/** A gate that holds or an input still to come is an answer; a bad call or a fault is an error. */
function isError({ status, field_errors }: Reply): boolean {
  return status === "failed" || status === "upstream_failure" || (status === "blocked" && field_errors !== undefined);
}

function schemaUri({ server, tool }: MountedTool): string {
  return `lvke://schemas/${server.name}/${tool.name}/input`;
}

function serveResources({ server }: McpServer, host: Host, mount: Mount): void {
  const guarded = <T>(work: Promise<T>, refused: (message: string) => Error): Promise<T> =>
    work.catch((error) => {
      if (error instanceof Refusal) throw refused(error.message);
      const { message } = reportFault(host, nameOf(mount), "resources", error);
      throw new ProtocolError(ProtocolErrorCode.InternalError, message);
    });

  server.setRequestHandler("resources/templates/list", () => ({
    resourceTemplates: mount.kinds.map(({ name, label }) => {
      const [domain, segment] = name.split("/");
      const uriTemplate = `lvke://${domain}/workspaces/{workspace_id}/${segment}/{id}`;
      return { name, description: label, uriTemplate, mimeType: JSON_TYPE };
    }),
  }));

  server.setRequestHandler("resources/list", async ({ params }) => {
    const { items, next_cursor } = await guarded(
      listResources(openToRead(host, "default"), mount.kinds, params?.cursor, RESOURCE_PAGE),
      (message) => new ProtocolError(ProtocolErrorCode.InvalidParams, message),
    );
    const schemas = params?.cursor ? [] : [...mount.tools.values()];
    return {
      resources: [
        ...schemas.map((mounted) => ({ uri: schemaUri(mounted), name: `${mounted.tool.name} 的完整参数` })),
        ...items.map(({ uri, id }) => ({ uri, name: id })),
      ].map((resource) => ({ ...resource, mimeType: JSON_TYPE })),
      nextCursor: next_cursor,
    };
  });

  server.setRequestHandler("resources/read", async ({ params: { uri } }) => ({
    contents: [await guarded(readResource(host, mount, uri), (message) => new ResourceNotFoundError(uri, message))],
  }));
}

async function readResource(host: Host, mount: Mount, uri: string): Promise<ReadResourceResult["contents"][number]> {
  const described = [...mount.tools.values()].find((mounted) => schemaUri(mounted) === uri);
  if (described) return { uri, mimeType: JSON_TYPE, text: JSON.stringify(fullInputSchema(described)) };

  const address = parseUri(uri);
  const workspace = openToRead(host, address.workspace);
  const object = await objectAt(workspace, address);
  if (address.file === undefined) {
    const text = JSON.stringify({ ...await headerOf(workspace, object), content: object.content });
    return { uri, mimeType: JSON_TYPE, text };
  }
  const file = fileOf(object, address.file);
  return { uri, mimeType: file.media_type, blob: Buffer.from(await workspace.blob(file.sha256)).toString("base64") };
}
