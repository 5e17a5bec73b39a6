// A real process on the real network stack. Every URL here is a loopback server that the test started.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";
import { installation } from "../support/process.ts";
import type { Loose } from "../support/session.ts";
import { loopbackTavily, TAVILY_KEY } from "../support/tavily.ts";
import { article, everythingIn } from "../support/web.ts";

Deno.test("search, collect, fetch and audit work end to end, and the key is nowhere afterwards", async () => {
  const seen: Headers[] = [];
  await using site = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    seen.push(new Headers(headers));
    if (url.endsWith("/old")) {
      return new Response(null, { status: 301, headers: { location: "/new", "set-cookie": "a=1" } });
    }
    if (!url.endsWith("/new")) return new Response(null, { status: 404 });
    return new Response(new Uint8Array(gzipSync(article("统计公报", "总投资1200万元").body)), {
      headers: { "content-encoding": "gzip" },
    });
  });
  const [page, gone] = ["old", "gone"].map((path) => `http://127.0.0.1:${site.addr.port}/${path}`);
  await using tavily = loopbackTavily();
  tavily.search = () => [{ url: page, title: "统计公报", content: TAVILY_KEY }];
  tavily.pages[page] = `正文 ${TAVILY_KEY}`;
  await using product = await installation({
    ...tavily.settings,
    LVKE_MCP_ALLOW_PRIVATE_URLS: "1",
    LVKE_MCP_LOG_LEVEL: "debug",
  });
  const server = product.wire("data-acquisition");
  await server.initialize();
  const replies: Loose[] = [];
  const call = async (name: string, input: object) => {
    replies.push(await server.request("tools/call", { name, arguments: input }));
    return replies.at(-1).result.structuredContent;
  };

  tavily.faults = [new Response(TAVILY_KEY, { status: 429, headers: { "retry-after": "0" } })];
  const [next] = (await call("data_discover", { queries: ["统计公报"], idempotency_key: "a" })).next_actions;
  const [collected] = (await call(next.tool, next.arguments)).results;
  assert.deepEqual([collected.origin, collected.preview], ["direct_http", "总投资1200万元"]);
  assert.deepEqual(tavily.requests.map(({ path }) => path), ["/search", "/search"]);
  assert.equal((await call("data_fetch", { urls: [page], extraction_provider: "tavily" })).status, "ok");
  const audit = await call("data_audit_urls", { urls: [page, gone, `${page}?k=${TAVILY_KEY}`], audit_mode: "live" });
  assert.deepEqual(audit.results.map(({ verdict }: Loose) => verdict), ["LIVE", "DEAD", "BLOCKED"]);
  assert.equal((await call("data_provider_status", {})).tavily.key_accepted, true);
  assert.equal((await call("data_search", { query: TAVILY_KEY })).status, "blocked");
  tavily.faults = [400];
  assert.equal((await call("data_search", { query: "公报" })).status, "failed");

  const { code, stderr } = await server.close();
  const stored = everythingIn(product.dataDir);
  assert.ok(code === 0 && stderr.includes("data_fetch") && stored.includes("总投资1200万元"));
  for (const text of [JSON.stringify(replies), stderr, stored]) assert.ok(!text.includes(TAVILY_KEY));
  assert.ok(seen.length > 0 && seen.every((headers) => !headers.has("cookie") && !headers.has("authorization")));
});

Deno.test("a site and a provider that never answer run into the real timeouts", async () => {
  await using tavily = loopbackTavily();
  tavily.faults = ["silence", "silence"];
  await using product = await installation({ ...tavily.settings, LVKE_MCP_ALLOW_PRIVATE_URLS: "1" });
  const { call } = await product.connect("data-acquisition");
  const [search, audit] = await Promise.all([
    call("data_search", { query: "公报", timeout_seconds: 1 }),
    call("data_audit_urls", { urls: [tavily.baseUrl], audit_mode: "live", timeout_seconds: 1 }),
  ]);
  assert.equal(search.code, "lvke-data-acquisition.provider_unavailable");
  assert.partialDeepStrictEqual(audit.results, [{ verdict: "UNKNOWN", reason: "request_timeout" }]);
});
