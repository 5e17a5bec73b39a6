import assert from "node:assert/strict";
import project from "../../deno.json" with { type: "json" };
import { SERVERS } from "../../servers/catalogue.ts";
import { assertClose } from "../support/assert.ts";
import { CLIENTS, installation, MODERN_VERSION } from "../support/process.ts";
import type { Loose } from "../support/session.ts";

const MIB = 1024 * 1024;
const IRR_CALL = { name: "calc_irr", arguments: { cashflows: [-100, 110] } };

function modern(version = MODERN_VERSION) {
  return {
    _meta: { "io.modelcontextprotocol/protocolVersion": version, "io.modelcontextprotocol/clientCapabilities": {} },
  };
}

async function assertStillServing(server: Loose) {
  const { result } = await server.request("tools/call", IRR_CALL);
  assertClose(result.structuredContent.data.irr, 0.1, 1e-9);
}

for (const kind of CLIENTS) {
  Deno.test(`the ${kind} client lists, calls, is refused and reads resources`, async () => {
    await using lvke = await installation();
    const { client, call } = await lvke.connect("all", kind);
    const names = (await client.listTools()).tools.map(({ name }: Loose) => name);
    assert.equal(new Set(names).size, names.length);
    assert.ok(names.includes("calc_irr") && names.includes("lvke_read_resource"));

    const answer = await client.callTool(IRR_CALL);
    assert.equal(answer.isError, false);
    assertClose(answer.structuredContent.data.irr, 0.1, 1e-9);
    assert.deepEqual(JSON.parse(answer.content[0].text), answer.structuredContent);

    const refusal = await client.callTool({ name: "calc_npv", arguments: { cashflows: [-100, 110], rate: 13 } });
    assert.equal(refusal.isError, true);
    assert.equal(refusal.structuredContent.code, "finance-calc.invalid_argument");
    assert.match(refusal.structuredContent.field_errors[0].message, /0\.13/);
    await assert.rejects(client.callTool({ name: "calc_ir", arguments: {} }), /calc_irr/);
    assert.equal((await call("lvke_list_resources")).status, "empty");

    const uri = "lvke://schemas/finance-calc/calc_irr/input";
    assert.ok((await client.listResources()).resources.some((resource: Loose) => resource.uri === uri));
    assert.deepEqual(JSON.parse((await client.readResource({ uri })).contents[0].text).required, ["cashflows"]);
    await assert.rejects(client.readResource({ uri: "lvke://finance-model/workspaces/default/runs/../x" }), /地址无效/);
  });
}

for (const name of Object.keys(SERVERS)) {
  Deno.test(`${name} starts alone in both eras, and ends when its client hangs up`, async () => {
    await using lvke = await installation();
    assert.ok((await lvke.wire(name).request("tools/list", modern())).result.tools.length > 0);
    const server = lvke.wire(name.replace(/^lvke-/, ""));
    const { result } = await server.initialize();
    assert.deepEqual(result.serverInfo, { name, version: project.version });
    assert.ok(result.instructions.length > 0);
    assert.ok((await server.request("tools/list")).result.tools.length > 0);
    assert.deepEqual(await server.close(), { code: 0, unread: [], stderr: "" });
  });
}

const NEGOTIATED = {
  "2024-11-05": "2024-11-05",
  "2025-03-26": "2025-03-26",
  "2025-06-18": "2025-06-18",
  "2025-11-25": "2025-11-25",
  "2023-01-01": "2025-11-25",
};
for (const [asked, agreed] of Object.entries(NEGOTIATED)) {
  Deno.test(`a client that asks for ${asked} is served ${agreed}`, async () => {
    await using lvke = await installation();
    const server = lvke.wire("finance-calc");
    assert.equal((await server.initialize(asked)).result.protocolVersion, agreed);
    assert.equal((await server.request("tools/list")).result.cacheScope, undefined);
    await assertStillServing(server);
  });
}

Deno.test("a modern client discovers the server, and may cache its lists privately", async () => {
  await using lvke = await installation();
  const server = lvke.wire("finance-calc");
  const { result } = await server.request("server/discover", modern());
  assert.deepEqual(result.supportedVersions, [MODERN_VERSION]);
  assert.equal(result.capabilities.tools.listChanged, false);
  for (const method of ["server/discover", "tools/list", "resources/list"]) {
    const { ttlMs, cacheScope } = (await server.request(method, modern())).result;
    assert.deepEqual({ method, ttlMs, cacheScope }, { method, ttlMs: 30_000, cacheScope: "private" });
  }
  const answer = await server.request("tools/call", { ...IRR_CALL, ...modern() });
  assertClose(answer.result.structuredContent.data.irr, 0.1, 1e-9);
});

Deno.test("an unknown modern version is refused, and the client may then initialize", async () => {
  await using lvke = await installation();
  const server = lvke.wire("finance-calc");
  assert.equal((await server.request("server/discover", modern("2099-01-01"))).error.code, -32022);
  await server.initialize();
  await assertStillServing(server);
});

Deno.test("each bad line gets one answer, and the server lives on", async (test) => {
  await using lvke = await installation();
  const server = lvke.wire("finance-calc");
  await server.initialize();
  const ascii = (text: string) => [...new TextEncoder().encode(text)];
  const gbk = [...ascii('{"jsonrpc":"2.0","id":71,"method":"ping","params":{"x":"'), 0xcd, 0xf2, ...ascii('"}}\n')];
  const padded = (id: number, bytes: number) => `${`{"jsonrpc":"2.0","id":${id},"method":"ping"`.padEnd(bytes - 1)}}\n`;

  const cases: [string, string | Uint8Array, number | null, number, RegExp][] = [
    ["broken JSON", '{"jsonrpc":"2.0","id":70,"method":\n', null, -32700, /JSON/],
    ["invalid UTF-8", Uint8Array.from(gbk), 71, -32700, /UTF-8/],
    ["JSON that is no request", '{"id":72,"hello":true}\n', 72, -32600, /JSON-RPC/],
    ["a bare value", "42\n", null, -32600, /JSON-RPC/],
    ["one byte over 32 MiB", padded(73, 32 * MIB + 1), 73, -32600, /32 MiB/],
  ];
  for (const [name, line, id, code, wording] of cases) {
    await test.step(name, async () => {
      await server.send(line);
      const answer = await server.receive();
      assert.deepEqual([answer.id, answer.error.code], [id, code]);
      assert.match(answer.error.message, wording);
      await assertStillServing(server);
    });
  }
  await test.step("exactly 32 MiB, blank lines and CRLF are fine", async () => {
    await server.send(padded(74, 32 * MIB));
    assert.deepEqual(await server.receive(), { jsonrpc: "2.0", id: 74, result: {} });
    await server.send('\n\r\n{"jsonrpc":"2.0","id":75,"method":"ping"}\r\n');
    assert.deepEqual(await server.receive(), { jsonrpc: "2.0", id: 75, result: {} });
  });
  const { code, unread } = await server.close();
  assert.deepEqual({ code, unread }, { code: 0, unread: [] });
});

Deno.test("stdout holds only protocol, and the log holds no input or output", async () => {
  await using lvke = await installation({ LVKE_MCP_LOG_LEVEL: "debug" });
  const server = lvke.wire("finance-calc");
  await server.initialize();
  const cashflows = [-1234567, 7654321];
  await server.send({ id: 9, method: "tools/call", params: { name: "calc_npv", arguments: { cashflows, rate: 0 } } });
  // Hanging up at once also shows that a call in flight is still answered.
  const { unread, stderr } = await server.close();
  assert.deepEqual(unread.map((line) => JSON.parse(line).result.structuredContent.data.npv), [6419754]);
  assert.match(stderr, /calc_npv ok/);
  for (const line of stderr.trimEnd().split("\n")) assert.match(line, /^\[mcp-finance-calc\] /);
  assert.doesNotMatch(stderr, /1234567|7654321|6419754/);
});
