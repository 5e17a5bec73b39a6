// The records here are made up.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { installation } from "../support/process.ts";
import type { Loose } from "../support/session.ts";

const EIGHT = "archive,clients,experts,policy-search,statistics-cn,industry-research,environmental-data,map-geo";

Deno.test("each of the eight reference servers imports and answers", async () => {
  await using lvke = await installation();
  const { ok } = await lvke.connect(EIGHT);
  const data = async (tool: string, args: object): Promise<Loose> => (await ok(tool, args)).data;
  async function load(tool: string, local_path: string, text: string, args = {}) {
    await Deno.writeTextFile(join(lvke.cwd, local_path), text);
    return (await data(tool, { local_path, ...args })).ids[0];
  }

  const report_id = await load("import_archive", "报告.md", "# 第一章 总论\n\n示例甲公司建光伏电站，总投资2亿元。");
  assert.equal((await data("search_archive", { query: "光伏" })).passages[0].report_id, report_id);
  assert.equal((await data("find_similar_projects", { brief: "一座光伏电站" })).reports[0].report_id, report_id);
  assert.equal((await data("compare_cases", { report_ids: [report_id] })).rows[0].values[0].value, 20000);
  await load("import_clients", "客户.csv", "客户名称,简称\n示例甲公司,甲司\n");
  assert.equal((await data("list_history_projects", { name: "甲司" })).archive_reports[0].report_id, report_id);
  const expert = await load("import_experts", "专家.csv", "姓名,工作单位\n专家一,示例甲公司\n");
  assert.equal((await data("check_expert_conflicts", { expert_ids: [expert], parties: ["甲司"] })).counts.conflict, 1);

  const policy_id = await load("import_policies", "细则.md", "渔光互补不得占用河道。", { region: "孝感" });
  assert.equal((await data("search_policy", { keyword: "渔光互补" })).policies[0].policy_id, policy_id);
  assert.equal((await data("verify_policy_active", { citation: "环境保护法", on_date: "2026-08-15" })).active, false);
  const table = "指标：GDP(亿元)\n地区,2021年,2023年\n云梦县,100,121\n";
  await load("import_statistics", "年鉴.csv", table, { source: "示例年鉴" });
  assert.equal((await data("analyze_series", { name: "GDP", region: "云梦" })).cagr, 0.1);
  assert.equal((await data("query_indicator", { name: "GDP", region: "湖北", year: 2024 })).series[0].value, 59644.3);
  const id = await load("import_industry_reports", "年报.md", "产量为120万吨。", { publisher: "示例协会", year: 2024 });
  assert.equal((await data("get_report_summary", { report_id: id })).sentences[0].text, "产量为120万吨。");
  assert.equal((await data("lookup_industry_code", { query: "4416" })).industries[0].section.code, "D");

  const consumption = [{ item: "电力", amount: 100, unit: "万kWh" }];
  assert.equal((await data("calc_energy_and_carbon", { consumption })).total.co2.tonnes, 530.6);
  assert.equal((await data("geocode", { address: "孝感云梦" })).code, "420923");
});

/** A folder of reports, each of which has 光伏 in one passage. */
async function writeReports(cwd: string, name: string, count: number, paragraphs = 1) {
  await Deno.mkdir(join(cwd, name));
  for (let at = 0; at < count; at++) {
    const filler = `${name}第${at}份报告说明建设条件和工程方案。`.repeat(20) + "\n\n";
    await Deno.writeTextFile(join(cwd, name, `${at}.md`), `# 总论\n\n光伏\n\n# 方案\n\n${filler.repeat(paragraphs)}`);
  }
}

/** How many reports are listed and how many are found. */
async function holdings({ ok }: Loose) {
  const [listed, found] = [await ok("search_archive", {}), await ok("search_archive", { query: "光伏", limit: 200 })];
  return [listed.data.total, found.data.passages.length];
}

Deno.test("killed while it stores texts or writes the index, the archive restarts whole or without the import", async () => {
  const REPORTS = 24;
  await using lvke = await installation();
  await writeReports(lvke.cwd, "reports", REPORTS, 30);
  await writeReports(lvke.cwd, "earlier", 1);
  let server = await lvke.connect("archive");
  await server.ok("import_archive", { local_path: "earlier" });
  async function killWhen(isTime: () => boolean) {
    let outcome;
    const importing = server.call("import_archive", { local_path: "reports" })
      .then(() => outcome = "done", () => outcome = "killed");
    while (!outcome && !isTime()) await new Promise((wake) => setTimeout(wake, 1));
    Deno.kill(server.client.transport.pid, "SIGKILL");
    assert.equal(await importing, "killed");
    server = await lvke.connect("archive");
  }
  await killWhen(() => readdirSync(join(lvke.dataDir, "workspaces", "_firm", "mcp_objects", "doc")).length > 2);
  assert.deepEqual(await holdings(server), [1, 1]);
  await killWhen(() => existsSync(join(lvke.dataDir, "indexes", "archive-1.sqlite-journal")));
  assert.deepEqual(await holdings(server), [1 + REPORTS, 1 + REPORTS]);
  assert.equal((await server.ok("import_archive", { local_path: "reports" })).data.unchanged, REPORTS);
});

Deno.test("two processes import and search at once, and each report goes in once", async () => {
  const [ROUNDS, REPORTS] = [3, 3];
  await using lvke = await installation();
  const servers = await Promise.all([lvke.connect("archive"), lvke.connect("archive")]);
  for (let round = 0; round < ROUNDS; round++) {
    for (const owner of ["0", "1", "both"]) await writeReports(lvke.cwd, `${round}-${owner}`, REPORTS);
    const added = await Promise.all(servers.map(async ({ ok }, at) => {
      const [shared, own, { data: { passages } }] = await Promise.all([
        ok("import_archive", { local_path: `${round}-both` }),
        ok("import_archive", { local_path: `${round}-${at}` }),
        ok("search_archive", { query: "光伏", limit: 200 }),
      ]);
      assert.ok(passages.length % REPORTS === 0 && passages.length >= 3 * REPORTS * round, "half an import was seen");
      return shared.data.added + own.data.added;
    }));
    assert.equal(added[0] + added[1], 3 * REPORTS);
  }
  for (const server of servers) assert.deepEqual(await holdings(server), Array(2).fill(3 * REPORTS * ROUNDS));
});
