// The baseline over HTTP: the SDK with one tool that does nothing, and no token.
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";

const handler = createMcpHandler(() => {
  const server = new McpServer({ name: "empty", version: "1" });
  server.registerTool("nothing", {}, () => ({ content: [], structuredContent: { success: true } }));
  return server;
});
Deno.serve(
  { hostname: "127.0.0.1", port: 0, onListen: ({ port }) => console.error(`http://127.0.0.1:${port}`) },
  (request) => handler.fetch(request),
);
