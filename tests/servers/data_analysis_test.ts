import assert from "node:assert/strict";
import { assertClose } from "../support/assert.ts";
import { analysis } from "../support/evidence.ts";
import type { Loose } from "../support/session.ts";
import { xlsx } from "../support/workbooks.ts";

const UNKNOWN = `file_${"0".repeat(24)}`;
const seen = (value: number | undefined, more = {}) => ({ source_id: "s", metric: "m", value, ...more });
const pluck = (list: Loose[], ...keys: string[]) => list.map((item) => keys.map((key) => item[key]));

Deno.test("a task is the same in any order, and names the sources it could not use", async () => {
  await using s = await analysis();
  const [a, b] = [await s.file("a.txt", "客运量稳步增长"), await s.file("b.txt", "票价不变")];
  assert.equal(await s.task(a, b), await s.task(b, a, b));
  const some = await s.call("analysis_ingest", { file_ids: [a, UNKNOWN] });
  assert.deepEqual([some.status, some.sources[0].characters, some.failures[0].source_id], ["partial", 7, UNKNOWN]);
  assert.equal(
    (await s.call("analysis_ingest", { file_ids: [UNKNOWN] })).code,
    "lvke-data-analysis.no_sources_ingested",
  );
});

Deno.test("a query finds pieces of Chinese, the longer and rarer first, each at its own place", async () => {
  await using s = await analysis();
  const long = `${"本段与主题无关。".repeat(300)}EBITDA为1,200万元。${"其余从略。".repeat(300)}`;
  const text = ["城市面貌改善。", "全年客运量3.2亿人次。", "城市绿化良好。", long].join("\n\n");
  const analysis_task_id = await s.task(await s.file("a.md", text));
  const ask = (query: string) => s.ok("analysis_query", { analysis_task_id, query });
  assert.deepEqual(pluck((await ask("城市轨道交通客运量与票价")).hits, "locator").flat(), [
    "para:2",
    "para:1",
    "para:3",
  ]);
  for (const query of ["ebitda", "1200"]) {
    const [{ snippet }] = (await ask(query)).hits;
    assert.ok(snippet.includes("EBITDA为1,200万元") && snippet.length <= 640);
  }
  const none = await ask("EBIT 光伏");
  assert.deepEqual([none.status, none.searched_characters], ["empty", text.length - 6]);
});

Deno.test("a profile gives each sheet's header, unit and counts", async () => {
  await using s = await analysis();
  const cells = { A1: "估算表 单位：万元", A2: "项目", B2: "金额", A3: "土建", B3: 5, A4: "合计" };
  const book = await s.file(
    "a.xlsx",
    xlsx({ "估算": { ...cells, B4: ["=B3", 5], C4: { xml: 't="e"><v>#REF!</v>' } } }),
  );
  const note = await s.file("a.txt", "没有表格");
  const analysis_task_id = await s.task(book, note);
  const reply = await s.call("analysis_profile_tabular", { analysis_task_id });
  assert.deepEqual([reply.status, reply.sources_without_tables], ["partial", [note]]);
  assert.deepEqual(reply.tables, [{
    ...{ source_id: book, sheet: "估算", rows: 4, columns: 3, header_row: 2, headers: ["项目", "金额"], unit: "万元" },
    ...{ number_cells: 2, text_cells: 5, formula_cells: 1, error_cells: 1, uncalculated_cells: 0 },
  }]);
  const refused = await s.call("analysis_profile_tabular", { analysis_task_id, file_ids: [note] });
  assert.equal(refused.code, "lvke-data-analysis.unsupported_input_kind");
});

Deno.test("comparison lists every value and converts nothing", async () => {
  await using s = await analysis();
  const compare = (...observations: object[]) => s.whole("analysis_compare", { observations });
  const same = await compare(
    seen(100, { period: 2024, unit: "平方米" }),
    seen(100.0, { period: "FY2024", unit: "㎡" }),
  );
  assert.deepEqual([same.status, pluck(same.consistent, "value", "period")], ["ok", [[100, "2024"]]]);
  const units = await compare(seen(1.35, { unit: "亿元" }), seen(13500, { unit: "万元" }));
  const times = await compare(seen(1, { period: "2024" }), seen(2, { period: "2024Q1" }));
  assert.deepEqual([units, times].map((reply) => reply.unable_to_compare[0].reason), [
    "unit_mismatch",
    "mixed_period_granularity",
  ]);
  assert.equal((await compare(seen(undefined))).missing.length, 1);
  const many = await compare(...Array.from({ length: 500 }, (_, at) => seen(at, { source_id: "来源".repeat(40) })));
  assert.deepEqual([many.status, many.conflicts.flatMap(({ values }: Loose) => values).length], ["partial", 500]);
});

Deno.test("peers are lined up, and segments get shares unless one is in conflict", async () => {
  await using s = await analysis();
  const compare = (comparison_mode: string, ...observations: object[]) =>
    s.call("analysis_compare", { observations, comparison_mode });
  const peers = await compare(
    "peer",
    seen(1, { entity: "甲" }),
    seen(2, { entity: "乙" }),
    seen(3, { entity: "甲", metric: "n" }),
  );
  assert.deepEqual(peers.peer_rows.map(({ entities }: Loose) => pluck(entities, "value").flat()), [[1, 2], [3, null]]);
  assert.deepEqual(peers.missing, [{ metric: "n", entity: "乙" }]);
  const parts = [seen(30, { segment: "客房" }), seen(10, { dimension: "餐饮" }), seen(40, { segment: "合计" })];
  const [whole] = (await compare("segment", ...parts)).segment_summaries;
  assert.deepEqual([whole.total, pluck(whole.segments, "share").flat()], [40, [0.75, 0.25]]);
  assert.equal((await compare("segment", ...parts, seen(11, { segment: "餐饮" }))).segment_summaries[0].total, null);
});

Deno.test("normalising uses the caller's rules first, and the dictionary only when asked", async () => {
  await using s = await analysis();
  const money = [seen(1.35, { unit: "亿元" }), seen(13500, { unit: "万元" })];
  const normalize = (observations: object[], more = {}) =>
    s.call("analysis_normalize_compare", { observations, use_controlled_unit_dictionary: true, ...more });
  assert.equal((await normalize(money, { use_controlled_unit_dictionary: false })).status, "partial");
  const simple = await normalize(money);
  assert.deepEqual([simple.status, pluck(simple.consistent, "value", "unit")], ["ok", [[13500, "万元"]]]);
  assert.deepEqual(pluck(simple.normalized_observations, "original_value", "rule"), [[1.35, {
    origin: "dictionary",
    factor: 1e4,
  }], [13500, undefined]]);
  const composite = await normalize([
    seen(350, { unit: "万元/MW" }),
    seen(3.5, { unit: "元/W" }),
    seen(3500, { unit: "元/kW" }),
  ]);
  assert.deepEqual(pluck(composite.consistent, "value", "unit"), [[350, "万元/MW"]]);
  const rule = { source_unit: "亿元", target_unit: "万元", factor: 1000, conversion_basis: "误写" };
  const mistaken = await normalize(money, { conversion_rules: [rule] });
  assert.deepEqual(pluck(mistaken.conflicts[0].values, "value").flat(), [1350, 13500]);
  assert.match(mistaken.warnings[0], /单位字典中是 10000/);
  const { composite_examples } = await s.ok("analysis_list_unit_rules");
  assert.deepEqual(pluck(composite_examples, "factor").flat(), [100, 0.1, 15]);
});

Deno.test("each benchmark on the same basis gives its own deviation", async () => {
  await using s = await analysis();
  const figure = (value: number, more = {}) =>
    seen(value, { unit: "元/m²", period: "2024", tax_basis: "含税", ...more });
  const benchmarks = [
    figure(100),
    figure(110, { period: "2024年" }),
    figure(-100),
    figure(0),
    figure(90, { tax_basis: "不含税" }),
  ];
  const reply = await s.call("analysis_compare_benchmark", { subject: figure(115), benchmarks });
  assert.deepEqual(pluck(reply.comparisons, "deviation_pct", "severity"), [[15, "attention"], [
    4.55,
    "within_threshold",
  ], [215, "material"]]);
  assert.deepEqual(pluck(reply.unable_to_compare, "reason", "differing_fields"), [["zero_benchmark", []], [
    "basis_differs",
    ["tax_basis"],
  ]]);
  const crossed = await s.call("analysis_compare_benchmark", {
    subject: figure(1),
    benchmarks,
    attention_threshold_pct: 30,
  });
  assert.equal(crossed.status, "blocked");
});

Deno.test("trends give growth from the right base, and an issue where there is none", async () => {
  await using s = await analysis();
  const run = (methods: string[], series: Record<string, number>, ...more: object[]) => {
    const observations = [...Object.entries(series).map(([period, value]) => seen(value, { period })), ...more];
    return s.call("analysis_financial_trends", { observations, methods });
  };
  const loss = await run(["yoy"], { "2022A": -100, "2023年": 50, "2024E": 55 });
  assert.deepEqual([loss.status, pluck(loss.results, "result").flat()], ["ok", [1.5, 0.1]]);
  const gap = await run(["yoy", "cagr"], { 2020: 100, 2022: 121 });
  assertClose(gap.results[0].result, 0.1, 1e-12);
  assert.deepEqual([gap.status, gap.issues[0].reason], ["partial", "missing_base_period"]);
  const quarters = await run(["qoq"], { "2023Q4": 100, "2024年第一季度": 90 });
  assert.deepEqual([quarters.results[0].result, quarters.results[0].base.period], [-0.1, "2023Q4"]);
  const faults = await run(["yoy", "cagr"], { 2021: 0, 2022: 5, 2023: 6, FY2023: 7, "去年": 1 });
  assert.deepEqual(pluck(faults.issues, "reason").flat(), [
    "unknown_financial_period",
    "duplicate_period",
    "zero_base",
    "cagr_undefined",
  ]);
  const line = (metric: string, value: number, unit: string) =>
    seen(value, { metric, unit, period: "2024", statement: "income_statement" });
  const shares = await run(["common_size"], {}, line("revenue", 2, "亿元"), line("cost", 5000, "万元"));
  assert.deepEqual(pluck(shares.results, "metric", "result"), [["revenue", 1], ["cost", 0.25]]);
});
