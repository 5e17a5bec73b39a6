import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { MCP_CLIENTS } from "../../commands/clients.ts";
import { connect, installation } from "../support/process.ts";

const KEY = "tvly-dev-0123456789madeUpForTests";

Deno.test("what config prints starts the servers, with the settings and without the keys", async () => {
  await using lvke = await installation({ LVKE_MCP_TAVILY_API_KEY: KEY });
  const { code, stdout, stderr } = await lvke.run(["config", "Claude Desktop", "finance-model", "finance-tables"]);
  assert.deepEqual([code, stdout.includes(KEY)], [0, false]);
  assert.match(stderr, /LVKE_MCP_TAVILY_API_KEY 含密钥/);
  const { command, args, env } = JSON.parse(stdout).mcpServers.lvke;
  assert.deepEqual(env, { LVKE_MCP_DATA_DIR: lvke.dataDir });
  const { ok, close } = await connect({ command, args, env: { ...lvke.launch([]).env, ...env }, cwd: lvke.cwd });
  await ok("finance_spec_guide").finally(close);
});

Deno.test("config warns a client that would be given too many tools, and no other", async () => {
  await using lvke = await installation();
  for (const [client, { toolLimit }] of Object.entries(MCP_CLIENTS)) {
    const { stdout, stderr } = await lvke.run(["config", client]);
    assert.match(stdout, client === "codex" ? /^\[mcp_servers\.lvke\]\ncommand = "/ : /^\{\n {2}"(mcpS|s)ervers"/);
    assert.equal(/个工具/.test(stderr), toolLimit !== undefined, client);
  }
  assert.doesNotMatch((await lvke.run(["config", "cursor", "finance-model"])).stderr, /个工具/);
  assert.match((await lvke.run(["config", "cursr"])).stderr, /是否想用 cursor/);
});

Deno.test("doctor masks keys, leaves nothing behind, and names a folder that cannot be used", async () => {
  await using sound = await installation({ LVKE_MCP_TAVILY_API_KEY: KEY });
  const { code, stdout } = await sound.run(["doctor"]);
  assert.deepEqual([code, stdout.includes(KEY), existsSync(sound.dataDir)], [0, false, false]);
  assert.match(stdout, /LVKE_MCP_TAVILY_API_KEY +tvly-…ests/);

  const file = join(sound.cwd, "文件");
  await Deno.writeTextFile(file, "");
  await using faulty = await installation({ LVKE_MCP_OUTPUT_DIR: join(file, "成果") });
  const ill = await faulty.run(["doctor"]);
  assert.equal(ill.code, 1);
  assert.match(ill.stdout, /问题：LVKE_MCP_OUTPUT_DIR 不可用：.*不是文件夹/);
});
