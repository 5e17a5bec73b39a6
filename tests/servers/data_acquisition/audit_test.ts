import assert from "node:assert/strict";
import type { Loose } from "../../support/session.ts";
import { article, everythingIn, type FakePage, redirectTo, webSession } from "../../support/web.ts";

const SITE = "https://example.com/";
const verdicts = ({ results }: Loose) => results.map(({ verdict }: Loose) => verdict);

Deno.test("a safety audit uses no network", async () => {
  await using s = await webSession();
  const reply = await s.ok("data_audit_urls", { urls: [SITE, "ftp://example.com/", `${SITE}?password=hunter2`] });
  assert.deepEqual([verdicts(reply), s.web.lookups, s.web.connections], [["SAFE", "BLOCKED", "BLOCKED"], [], []]);
  assert.ok(!everythingIn(s.path).includes("hunter2"));
});

Deno.test("a live audit gives each answer its verdict, and a timeout is never dead", async () => {
  await using s = await webSession();
  const refusingHead = (head: FakePage) => (method: string) => method === "HEAD" ? head : article("页面正文");
  const rows: [Loose, string][] = [
    [article("页面正文"), "LIVE"],
    [redirectTo("/0"), "LIVE"],
    [refusingHead({ status: 405 }), "LIVE"],
    [refusingHead({ status: 404 }), "LIVE"],
    [refusingHead({ fault: "broken" }), "LIVE"],
    ...[400, 404, 410].map((status): [Loose, string] => [{ status }, "DEAD"]),
    ...[401, 403, 451].map((status): [Loose, string] => [{ status }, "RESTRICTED"]),
    ...[{ status: 429 }, { status: 503 }, { fault: "timeout" }].map((page): [Loose, string] => [page, "UNKNOWN"]),
    [redirectTo("ftp://example.com/"), "BLOCKED"],
  ];
  rows.forEach(([page], index) => s.web.pages[SITE + index] = page);
  const reply = await s.call("data_audit_urls", { urls: rows.map((_, index) => SITE + index), audit_mode: "live" });
  assert.deepEqual([reply.status, verdicts(reply)], ["partial", rows.map(([, verdict]) => verdict)]);
  assert.equal(reply.results[1].final_url, `${SITE}0`);
  assert.ok(s.web.connections.every(({ url, method }) => url !== `${SITE}0` || method === "HEAD"));
  assert.ok(!everythingIn(s.path).includes("页面正文"));
});

Deno.test("a hundred links are checked four at a time, with progress, and the rest can be read", async () => {
  await using s = await webSession();
  const urls = Array.from({ length: 100 }, (_, index) => `${SITE}${index}${"x".repeat(1000)}`);
  let [running, most, done] = [0, 0, 0];
  for (const url of urls) {
    s.web.pages[url] = async () => {
      most = Math.max(most, ++running);
      await new Promise((resolve) => setTimeout(resolve));
      running--;
      return {};
    };
  }
  const reply = await s.call("data_audit_urls", { urls, audit_mode: "live" }, { onProgress: (n: number) => done = n });
  assert.deepEqual([reply.verdicts, most, done], [{ LIVE: 100 }, 4, 100]);
  const [{ tool, arguments: rest }] = reply.next_actions;
  assert.equal((await s.ok(tool, rest)).content[0].url, urls[reply.results.length]);
});
