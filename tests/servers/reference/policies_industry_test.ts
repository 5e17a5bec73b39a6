// The local documents and industry reports here are made up.
import assert from "node:assert/strict";
import { pdfOf, shown } from "../../support/documents.ts";
import { countsOf, referenceServer, rejectedRows, SYNTAX, valuesOf } from "../../support/reference.ts";
import type { Loose } from "../../support/session.ts";
import { inline } from "../../support/source_files.ts";

const POLICIES = `文件名称,文号,发布日期,效力状态,废止日期,地区
示例省光伏管理办法,鄂示例规〔2022〕3号,2022-03-15,已废止,2025-01-02,湖北省
示例市光伏用地指引,孝示例发〔2024〕12号,2024-05-06,现行有效,,孝感市
示例市光伏补贴细则,长示例发〔2024〕1号,2024-05-06,现行有效,,长沙市
`;
const CATALOGUE =
  "报告名称,发布机构,年份,行业,摘要\n示例光伏年报,示例协会,2024,光伏,装机增长\n示例水务报告,示例研究院,2022,水务,\n";

async function open(others = "") {
  const s = await referenceServer(`policy-search,industry-research${others}`);
  s.setToday("2026-10-01");
  const verify = (citation: string, on_date?: string) => s.data("verify_policy_active", { citation, on_date });
  return { ...s, verify };
}

Deno.test("环境影响评价法 is active on 2026-08-14 and repealed on 2026-08-15", async () => {
  await using s = await open();
  const [before, after] = [
    await s.verify("环境影响评价法", "2026-08-14"),
    await s.verify("环境影响评价法", "2026-08-15"),
  ];
  assert.deepEqual([before.active, before.status, after.active, after.status], [true, "active", false, "repealed"]);
  assert.deepEqual([after.successor.policy_id, after.checked, after.as_of], ["ECO-CODE", true, "2026-12-25"]);
});

Deno.test("环境噪声污染防治法 leads through 噪声污染防治法 to 生态环境法典, and no text is offered", async () => {
  await using s = await open();
  const { successors, policy: { policy_id } } = await s.verify("环境噪声污染防治法");
  assert.deepEqual(valuesOf(successors, "title"), ["中华人民共和国噪声污染防治法", "中华人民共和国生态环境法典"]);
  const { data, warnings } = await s.ok("get_policy_full", { policy_id: "ECO-CODE" });
  assert.ok(valuesOf(data.predecessors, "policy_id").includes(policy_id));
  assert.deepEqual([data.full_text_available, data.markdown], [false, undefined]);
  assert.match(warnings[0], /不能当作引文/);
  assert.equal((await s.call("get_policy_full", { policy_id: "x" })).code, "policy-search.not_found");
});

Deno.test("each citation of a text has its place and verdict, and an unknown one is neither valid nor not", async () => {
  await using s = await open();
  const text = "依据《环境保护法》、GB 50016-2014、《某县总体规划》和鄂示例规〔2022〕3号。";
  const { citations, counts } = await s.data("check_policy_citations", { text });
  assert.deepEqual(citations.map(({ start, end, active }: Loose) => [text.slice(start, end), active]), [
    ["《环境保护法》", false],
    ["GB 50016-2014", true],
    ["《某县总体规划》", null],
    ["鄂示例规〔2022〕3号", null],
  ]);
  assert.deepEqual(counts, { repealed: 1, active: 1, not_in_index: 2 });
});

Deno.test("a region has its own documents and those above it, the ones in force first", async () => {
  await using s = await open();
  assert.equal((await s.data("search_policy", { level: "省级" })).no_data.reason, "not_covered");
  assert.deepEqual(countsOf(await s.load("import_policies", POLICIES)), [3, 0, 0, 0]);
  const titles = async (args: object) => valuesOf((await s.data("search_policy", args)).policies, "title");
  assert.deepEqual(await titles({ keyword: "示例", region: "云梦县" }), ["示例市光伏用地指引", "示例省光伏管理办法"]);
  assert.deepEqual(await titles({ keyword: "示例", region: "湖北" }), ["示例省光伏管理办法"]);
  assert.deepEqual(await titles({ level: "省级", year: 2022 }), ["示例省光伏管理办法"]);
  assert.ok((await titles({ topic: "光伏", region: "孝感" })).includes("分布式光伏发电开发建设管理办法"));
  assert.deepEqual(await titles({ keyword: "国能发新能规[2025]7号" }), ["分布式光伏发电开发建设管理办法"]);
  const on = async (date: string) => (await s.verify("鄂示例规(2022)3号", date)).status;
  assert.deepEqual([await on("2025-01-01"), await on("2025-01-02")], ["active", "repealed"]);
});

Deno.test("the tables saved in other ways hold the same records, and bad rows are named", async () => {
  await using s = await open();
  for (
    const [tool, table, rows] of [["import_policies", POLICIES, 3], ["import_industry_reports", CATALOGUE, 2]] as const
  ) {
    await s.load(tool, table);
    const saved = [
      `\ufeff目录\r\n\r\n${table.replaceAll("\n", "\r\n")}\r\n注：内部整理。\r\n`,
      table.replaceAll(",", "\t").replace(/(\d{4})-0?(\d+)-0?(\d+)/g, "$1年$2月$3日").replace("\t2024\t", "\t2024年\t"),
      "```\n" + table + "```\n",
    ];
    for (const each of saved) assert.deepEqual(countsOf(await s.load(tool, each)), [0, 0, rows, 0], each);
  }
  const bad = "甲办法,,2024-13-01,,,\n乙办法,,,大概有效,,\n,,2024-01-01,,,\n丙办法,,2024-01-01,已废止,2020-01-01,\n";
  assert.deepEqual(rejectedRows(await s.load("import_policies", POLICIES + bad)), [5, 6, 7, 8]);
});

Deno.test("an import corrects an embedded status, shown beside it, until it is taken back", async () => {
  await using s = await open();
  const title = "建设工程安全生产管理条例";
  const { data } = await s.load("import_policies", `文件名称,效力状态,废止日期\n${title},已废止,2026-09-01\n`);
  const { active, must_verify, policy } = await s.verify(title);
  assert.deepEqual([active, must_verify, policy.origin, policy.embedded.status], [false, true, "imported", "active"]);
  assert.equal((await s.call("remove_policies", { ids: ["ECO-CODE"] })).code, "policy-search.not_found");
  await s.ok("remove_policies", { import_id: data.import_id });
  assert.equal((await s.verify(title)).active, true);
});

Deno.test("an imported text is searched and read, and is not in force unless the firm says so", async () => {
  await using s = await open();
  const text = "第一条 渔光互补项目不得占用河道。";
  const { data: { ids: [policy_id] } } = await s.load("import_policies", text, { region: "孝感" }, "示例细则.md");
  const { policies: [found] } = await s.data("search_policy", { keyword: "渔光互补" });
  assert.deepEqual([found.policy_id, found.level, found.passage.text], [policy_id, "市级", text]);
  assert.match((await s.data("get_policy_full", { policy_id })).markdown, /不得占用河道/);
  assert.equal((await s.verify("《示例细则》")).active, null);
  for (const keyword of SYNTAX) {
    assert.ok(!valuesOf((await s.data("search_policy", { keyword })).policies, "match").includes("exact"), keyword);
  }
});

Deno.test("review rule R10 sees what the firm imports", async () => {
  await using s = await open(",lvke-source-files,lvke-deliverable-review");
  const report = "# 第一章 总论\n\n本项目依据《示例省光伏管理办法》（鄂示例规〔2022〕3号）建设。\n";
  const { file_id } = await s.ok("source_import_content", inline("报告.md", report));
  async function findings() {
    const target = { target_type: "report_docx", target_id: "报告", source_file_id: file_id };
    const { review_preparation_id } = await s.ok("review_prepare", { target });
    const { review_id } = await s.call("review_start", { review_preparation_id });
    const { findings } = await s.ok("review_list_findings", { review_id });
    return findings.filter(({ finding_id }: Loose) => finding_id.startsWith("R10"));
  }
  assert.deepEqual(await findings(), []);
  await s.load("import_policies", POLICIES);
  assert.match(JSON.stringify(await findings()), /示例省光伏管理办法/);
});

Deno.test("an industry code gives its division and section, and says what is not covered", async () => {
  await using s = await open();
  const codes = async (query: unknown) =>
    valuesOf((await s.data("lookup_industry_code", { query })).industries, "code");
  const { data: { industries: [power] }, warnings } = await s.ok("lookup_industry_code", { query: "D4416" });
  assert.deepEqual([power.code, power.name, power.section.code], ["44", "电力、热力生产和供应业", "D"]);
  assert.match(warnings[0], /中类、小类未收录/);
  assert.deepEqual([await codes(1), await codes("住宿业"), await codes("C44"), await codes("98")], [
    ["01"],
    ["61"],
    [],
    [],
  ]);
  const sections = await Promise.all(
    [..."ABCDEFGHIJKLMNOPQRST"].map((query) => s.data("lookup_industry_code", { query })),
  );
  assert.equal(sections.flatMap(({ industries }) => industries[0].divisions).length, 97);
});

Deno.test("the shelf starts empty; a document joins its catalogue entry, and its figures are quoted by page", async () => {
  await using s = await open();
  const { data: { no_data }, next_actions } = await s.ok("search_report", { keyword: "光伏" });
  assert.deepEqual([no_data.reason, ...valuesOf(next_actions, "tool")], [
    "store_empty",
    "import_industry_reports",
    "data_search",
  ]);
  await s.load("import_industry_reports", CATALOGUE);
  const pdf = pdfOf([shown("行业发展平稳。", 72, 700), shown("前景看好。组件产量为120万千瓦。", 72, 700)]);
  const load = (args: object) => s.load("import_industry_reports", pdf, args, "示例光伏年报.pdf");
  assert.equal((await load({})).status, "missing_inputs");
  assert.deepEqual(countsOf(await load({ publisher: "示例协会", year: 2024 })), [0, 1, 0, 0]);

  const { reports: [{ report_id, passages }, ...others] } = await s.data("search_report", { keyword: "组件产量" });
  assert.deepEqual([passages.length, others], [1, []]);
  const { summary, sentences } = await s.data("get_report_summary", { report_id });
  assert.deepEqual([summary, sentences.map(({ text, page }: Loose) => [text, page])], ["装机增长", [[
    "组件产量为120万千瓦。",
    2,
  ]]]);
  const { reports: [water] } = await s.data("search_report", { publisher: "研究院", year: 2022, industry: "水务" });
  assert.equal((await s.data("get_report_summary", { report_id: water.report_id })).summary, null);
  for (const keyword of SYNTAX) await s.ok("search_report", { keyword });
});

Deno.test("research cites an archive chapter, a policy and an industry report, and checks figures in them", async () => {
  await using s = await open(",lvke-archive,lvke-deep-research");
  const idOf = async (tool: string, text: string, args = {}) => (await s.load(tool, text, args, "文.md")).data.ids[0];
  const ids = [
    await idOf("import_archive", "# 总论\n\n同类项目采用固定支架。"),
    await idOf("import_policies", "补贴标准为0.05元/千瓦时。", { title: "示例细则", region: "孝感", status: "active" }),
    await idOf("import_industry_reports", "2024年组件产量为120万千瓦。", { publisher: "示例协会", year: 2024 }),
  ];
  const { task_id } = await s.ok("dr_start", { topic: "光伏" });
  const { sources } = await s.ok("dr_add_sources", { task_id, sources: ids.map((object_id) => ({ object_id })) });
  assert.deepEqual(valuesOf(sources, "source_type"), ["archive_chapter", "policy_record", "industry_record"]);
  const citations = ["固定支架", "补贴标准", "组件产量"].map((locator, at) => ({ source_id: ids[at], locator }));
  const faults = async (output: number) => {
    const report_md = `同类项目采用固定支架[1]。补贴标准为0.05元/千瓦时[2]。2024年组件产量为${output}万千瓦[3]。`;
    return valuesOf((await s.call("dr_submit", { task_id, report_md, citations })).findings, "code");
  };
  assert.deepEqual([await faults(210), await faults(120)], [["claim_number_not_in_source"], []]);
});
