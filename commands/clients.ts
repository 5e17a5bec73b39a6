// How each MCP client is told of a server. All of it is from the clients' documentation.

export interface Entry {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

export interface McpClient {
  /** Where the registration goes. */
  place: string;
  /** How many tools it offers its model, from all its servers together. */
  toolLimit?: number;
  registration(entries: Record<string, Entry>): string;
}

const json = (value: unknown): string => JSON.stringify(value, null, 2);
const mcpServers: McpClient["registration"] = (entries) => json({ mcpServers: entries });

/** A string, or a list of strings, is written in TOML as in JSON. */
function toml(entries: Record<string, Entry>): string {
  const table = (name: string, values: object): string =>
    [`[${name}]`, ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)].join("\n");
  return Object.entries(entries).flatMap(([name, { env, ...start }]) => [
    table(`mcp_servers.${name}`, start),
    ...env ? [table(`mcp_servers.${name}.env`, env)] : [],
  ]).join("\n\n");
}

export const MCP_CLIENTS: Record<string, McpClient> = {
  "claude-code": { place: "项目文件夹中的 .mcp.json", registration: mcpServers },
  "claude-desktop": { place: "claude_desktop_config.json", registration: mcpServers },
  codex: { place: "~/.codex/config.toml", registration: toml },
  // Its releases have taken from 40 to 80.
  cursor: { place: ".cursor/mcp.json", toolLimit: 40, registration: mcpServers },
  vscode: {
    place: ".vscode/mcp.json",
    toolLimit: 128,
    registration: (entries) =>
      json({
        servers: Object.fromEntries(
          Object.entries(entries).map(([name, entry]) => [name, { type: "stdio", ...entry }]),
        ),
      }),
  },
  "cherry-studio": { place: "Cherry Studio 的 MCP 设置（从 JSON 导入）", registration: mcpServers },
};
