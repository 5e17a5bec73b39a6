import assert from "node:assert/strict";
import { assertClose } from "../../support/assert.ts";
import { referenceServer } from "../../support/reference.ts";
import type { Loose } from "../../support/session.ts";

async function open() {
  const server = await referenceServer("environmental-data");
  type Row = [item: string, value: number | string, unit?: string, condition?: string];
  const rate = (medium: string, rows: Row[], more: object = {}) =>
    server.call("rate_measurement", {
      medium,
      measurements: rows.map(([item, value, unit, condition]) => ({ item, value, unit, condition })),
      ...more,
    });
  return { ...server, rate };
}

const column = ({ data }: Loose, key: string) => data.ratings.map((rating: Loose) => rating[key]);

Deno.test("a yearly PM2.5 of 33 passes 二级 in 2025 (35) and fails from 2026-03-01 (30, then 25 from 2031)", async () => {
  await using env = await open();
  const cases = [
    [2025, 35, "pass"],
    ["2026-02-28", 35, "pass"],
    ["2026-03-01", 30, "fail"],
    ["2026", 30, "fail"],
    ["2030-12-31", 30, "fail"],
    ["2031-01-01", 25, "fail"],
  ] as const;
  for (const [on_date, max, verdict] of cases) {
    const { data, warnings } = await env.rate("air", [["PM2.5", 33, "μg/m³", "year"]], { on_date });
    const [rating] = data.ratings;
    assert.deepEqual([rating.limit.max, rating.verdict], [max, verdict], String(on_date));
    assertClose(rating.ratio, 33 / max);
    assertClose(rating.exceedance ?? 0, verdict === "fail" ? 33 / max - 1 : 0);
    assert.match(warnings[0], /不是区域达标/);
  }
  assert.match((await env.rate("air", [["PM2.5", 33, "μg/m³", "year"]])).warnings.at(-1), /on_date/);
});

Deno.test("a value equal to the limit passes, in any unit and spelling", async () => {
  await using env = await open();
  const reply = await env.rate("air", [
    ["细颗粒物", 0.035, "mg/m3", "年平均"],
    ["SO₂", "150", "微克/立方米", "24小时平均第98百分位数"],
    ["co", 4000, "ug/m3", "日均值"],
    ["O3-8h(μg/m³)", 160, undefined, "日最大8小时平均"],
    ["苯并[a]芘", 2.5, "ng/m3", "24h"],
  ], { on_date: "2025-06-01" });
  assert.deepEqual(column(reply, "verdict"), Array(5).fill("pass"));
  assert.deepEqual(column(reply, "ratio"), Array(5).fill(1));
});

Deno.test("an unknown unit, a wrong one or a missing condition is refused, all in one reply", async () => {
  await using env = await open();
  const faults = async (...args: Parameters<typeof env.rate>) =>
    (await env.rate(...args)).field_errors.map(({ pointer }: Loose) => pointer.replace("/measurements/", ""));
  assert.deepEqual(
    await faults("air", [
      ["SO2", 1, "ppm", "1h"],
      ["SO2", 1, "mg/L", "1h"],
      ["SO2", 1, "μg/m3"],
      ["SO2", -1, "μg/m3", "1h"],
      ["SO2(mg/m3)", 1, "μg/m3", "1h"],
      ["CO", 1.2, "μg/m3", "24h"],
    ]),
    ["0/unit", "1/unit", "2/condition", "3/value", "4/unit", "5/unit"],
  );
  assert.deepEqual(await faults("water", [["总磷", 0.1, "mg/L"], ["pH", 72]]), ["0/condition", "1/value"]);
  assert.deepEqual(await faults("noise", [["Leq", 50, "dB"]]), ["0/condition"]);
});

Deno.test("what has no limit is not covered, never a pass", async () => {
  await using env = await open();
  const replies = [
    await env.rate("air", [["非甲烷总烃", 0, "mg/m3", "1h"]]),
    await env.rate("air", [["PM2.5", 0, "μg/m3", "1h"]]),
    await env.rate("air", [["PM2.5", 0, "μg/m3", "year"]], { on_date: 2010 }),
    await env.rate("water", [["总氮", 0, "mg/L", "river"]]),
  ];
  assert.deepEqual(replies.flatMap((reply) => column(reply, "verdict")), Array(4).fill("not_covered"));
  assert.equal(replies[3].data.water_class, null);
});

Deno.test("water takes its worst item's class, the best where limits tie, and 劣Ⅴ类 beyond Ⅴ", async () => {
  await using env = await open();
  const cases: [Parameters<typeof env.rate>[1], string, string[]][] = [
    [[["COD", 15, "mg/L"]], "Ⅰ类", ["化学需氧量"]],
    [[["铜", 1000, "μg/L"]], "Ⅱ类", ["铜"]],
    [[["总磷(以P计)", 0.1, "mg/L", "河流"]], "Ⅱ类", ["总磷"]],
    [[["TP", 0.1, "mg/L", "水库"], ["总氮", 1.5, "mg/L", "lake"], ["pH", 6]], "Ⅳ类", ["总磷", "总氮"]],
    [[["DO", 2.5, "mg/L"], ["氨氮", 1.2, "mg/L"]], "Ⅴ类", ["溶解氧"]],
    [[["NH3-N", 2.01, "mg/L"], ["DO", 8, "mg/L"]], "劣Ⅴ类", ["氨氮"]],
    [[["pH", 9.1]], "劣Ⅴ类", ["pH值"]],
  ];
  for (const [rows, ...expected] of cases) {
    const { data } = await env.rate("water", rows);
    assert.deepEqual([data.water_class, data.deciding_items], expected);
  }
});

Deno.test("a result below a detection limit passes only if the method can see the limit", async () => {
  await using env = await open();
  const reply = await env.rate("water", [["氨氮", "0.025L", "mg/L"], ["汞", "<0.001", "mg/L"]]);
  assert.deepEqual(column(reply, "verdict"), ["pass", "undetermined"]);
  assert.deepEqual([reply.data.water_class, reply.data.undetermined_items], ["Ⅰ类", ["汞"]]);
});

Deno.test("pH, dissolved oxygen and noise get a verdict and no ratio", async () => {
  await using env = await open();
  const water = await env.rate("water", [["pH", 5.9], ["溶解氧", 5, "mg/L"]], { target_grade: "III" });
  const noise = await env.rate("noise", [["Leq", 56, "dB(A)", "昼间"], ["噪声", 56, "分贝", "night"]], {
    target_grade: 3,
  });
  assert.deepEqual([column(water, "verdict"), column(noise, "verdict")], [["fail", "pass"], ["pass", "fail"]]);
  const figures = [water, noise].flatMap((reply) => [...column(reply, "ratio"), ...column(reply, "exceedance")]);
  assert.deepEqual(figures, Array(8).fill(null));
});

Deno.test("all 275 limits come out, each with its source, dates and check mark", async () => {
  await using env = await open();
  const asked = [["air", 2025], ["air", 2026], ["air", 2031], ["water", 2025], ["noise", 2025]];
  let count = 0;
  for (const [medium, on_date] of asked) {
    for (const each of (await env.data("get_environment_limits", { medium, on_date })).limits) {
      assert.match(
        `${each.origin} ${each.source} ${each.valid_from} ${each.as_of}`,
        /^embedded GB 3.*( [\d-]{10}){2}$/,
      );
      for (const { min, max, check } of each.bounds) {
        assert.match(check, /^(one_copy|two_copies)$/);
        count += Number(min !== undefined) + Number(max !== undefined);
      }
    }
  }
  assert.equal(count, 275);
  const unknown = await env.data("get_environment_limits", { medium: "air", item: "苯" });
  assert.equal(unknown.no_data.reason, "not_covered");
});

const POWER = { item: "电", amount: 100, unit: "万kW·h/a" };
const GAS = { item: "天然气", amount: 10, unit: "万Nm³" };

Deno.test("energy and carbon are amount times factor, with each factor's source", async () => {
  await using env = await open();
  const consumption = [POWER, { item: "柴油", amount: 2000, unit: "kg" }, { item: "热力", amount: 100, unit: "GJ" }];
  const { total, lines } = await env.data("calc_energy_and_carbon", { consumption });
  assertClose(total.standard_coal.tonnes, 1000 * 0.1229 + 2 * 1.4571 + 100 * 0.03412);
  assertClose(total.co2.tonnes, 1000 * 0.5306 + 2 * 3.096 + 100 * 0.11);
  const { source, as_of, check, year } = lines[0].co2.factors[0];
  assert.deepEqual([source, as_of, check, year], [
    "生态环境部、国家统计局公告2025年第47号",
    "2025-12-31",
    "two_copies",
    2023,
  ]);
  for (const [region, tonnes] of [["湖北", 404.4], ["武汉市", 404.4], ["华中电网", 527.1]] as const) {
    assertClose((await env.data("calc_energy_and_carbon", { consumption: [POWER], region })).total.co2.tonnes, tonnes);
  }
});

Deno.test("natural gas is a range of coal unless factors fixes it", async () => {
  await using env = await open();
  const { total } = await env.data("calc_energy_and_carbon", { consumption: [GAS] });
  assert.deepEqual([total.standard_coal.tonnes, total.standard_coal.range, total.co2.tonnes], [
    null,
    [110, 133],
    216.22,
  ]);
  const factors = [{ item: "天然气", value: 12.143, unit: "tce/万m3" }];
  const fixed = await env.data("calc_energy_and_carbon", { consumption: [GAS], factors });
  assert.deepEqual(fixed.total.standard_coal, { tonnes: 121.43, left_out: [] });
});

Deno.test("西藏, an unpublished year and raw coal have no CO2 factor, and are named; steam in tonnes is refused", async () => {
  await using env = await open();
  const consumption = [POWER, GAS, { item: "原煤", amount: 10, unit: "吨" }];
  for (const grid of [{ region: "西藏" }, { factor_year: 2024 }]) {
    const { status, data } = await env.call("calc_energy_and_carbon", { consumption, ...grid });
    assert.deepEqual([status, data.total.co2], ["partial", { tonnes: 216.22, left_out: ["电", "原煤"] }]);
  }
  const steam = await env.call("calc_energy_and_carbon", { consumption: [{ item: "蒸汽", amount: 1, unit: "t" }] });
  assert.equal(steam.field_errors[0].pointer, "/consumption/0/unit");
});
