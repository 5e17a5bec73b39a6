// The readings here are made up.
import assert from "node:assert/strict";
import { referenceServer } from "../../support/reference.ts";
import type { Loose } from "../../support/session.ts";

async function open() {
  const server = await referenceServer("environmental-data");
  const load = (table: string | Uint8Array, file?: string) => server.load("import_monitoring_data", table, {}, file);
  return { ...server, load };
}

const TABLE = `地点,流域,时期,项目,条件,数值,单位
武汉市,,2025,PM2.5,年平均,33,μg/m3
武汉市,,2026,PM2.5,年平均,33,μg/m3
长沙县,,2025,PM10,年平均,50,μg/m3
甲断面,汉江,2025-07-15,氨氮,,1.2,mg/L
甲断面,汉江,2025-07-15,总磷,河流,0.15,mg/L
甲断面,汉江,2025-07-15,pH,,7.5,
甲断面,汉江,2025-07-15,石油类,,0.01L,mg/L
`;

const readings = ({ samples }: Loose, ...keys: string[]) =>
  samples.flatMap((sample: Loose) => sample.readings.map((each: Loose) => keys.map((key) => each[key] ?? sample[key])));

Deno.test("with nothing imported, each query says so and names the import tool", async () => {
  await using env = await open();
  const queries = {
    query_air_quality: { city: "武汉" },
    query_water_quality: { section_or_basin: "长江" },
    list_monitored_locations: {},
  };
  for (const [tool, args] of Object.entries(queries)) {
    const { status, data: { no_data }, next_actions } = await env.ok(tool, args);
    assert.deepEqual(
      [status, no_data.reason, no_data.import_tool, next_actions[0].tool],
      ["empty", "store_empty", "import_monitoring_data", "import_monitoring_data"],
    );
  }
});

Deno.test("air is rated by the standard of its own year, and no other year or place is passed off", async () => {
  await using env = await open();
  await env.load(TABLE);
  assert.deepEqual(readings(await env.data("query_air_quality", { city: "420100" }), "on_date", "verdict", "file"), [
    ["2026-12-31", "fail", "table.csv"],
    ["2025-12-31", "pass", "table.csv"],
  ]);
  const misses = [{ city: "武汉", year: 2024 }, { city: "湖北" }, { city: "洪山区" }, { city: "长沙" }, {
    city: `" OR *`,
  }];
  for (const args of misses) {
    assert.equal((await env.data("query_air_quality", args)).no_data?.reason, "no_match", args.city);
  }
  assert.equal((await env.call("query_air_quality", { city: "朝阳区" })).code, "environmental-data.region_ambiguous");
});

Deno.test("water gives the class and what decides it; a repeat changes nothing and removal empties the store", async () => {
  await using env = await open();
  const { import_id } = (await env.load(TABLE)).data;
  const { samples: [sample] } = await env.data("query_water_quality", { section_or_basin: "汉江", year: 2025 });
  assert.deepEqual([sample.place, sample.water_class, sample.deciding_items], ["甲断面", "Ⅳ类", ["氨氮"]]);
  const { locations } = await env.data("list_monitored_locations");
  assert.deepEqual(locations.map(({ place, years }: Loose) => `${place} ${years}`), [
    "武汉市 2025,2026",
    "长沙县 2025",
    "甲断面 2025",
  ]);
  const { added, updated, unchanged } = (await env.load(TABLE)).data;
  assert.deepEqual([added, updated, unchanged], [0, 0, 7]);
  await env.ok("remove_monitoring_data", { import_id });
  assert.equal((await env.data("list_monitored_locations")).no_data.reason, "store_empty");
});

Deno.test("the table saved in other ways holds the same readings", async () => {
  await using env = await open();
  await env.load(TABLE);
  const saved = [
    `\ufeff监测结果一览表\r\n\r\n${TABLE.replaceAll("\n", "\r\n")}\r\n注：L 表示低于检出限。\r\n`,
    TABLE.replaceAll(",", ";").replace(/(?<=;\d)\.(?=\d+;)/g, ","),
    TABLE.replaceAll(",", "\t").replaceAll("2025-07-15", "2025/7/15 0:00").replaceAll("μg/m3", "UG/M³"),
    TABLE.replace(/.*/, "Place,Basin,Period,Item,Condition,Value,Unit").replaceAll("2025-07-15", "2025年7月15日"),
    TABLE.replace("氨氮,,1.2,mg/L", "氨氮(NH₃-N),河流,1200,μg/L").replace("0.01L", "＜0.01").replace("2026", "2026年"),
  ];
  for (const table of saved) {
    const { unchanged, rejections } = (await env.load(table)).data;
    assert.deepEqual([unchanged, rejections], [7, []], table);
  }
});

Deno.test("a bad row is reported by its number, and the rest go in", async () => {
  await using env = await open();
  const bad = [
    ["甲,,2025,PM2.5,,33,μg/m3", /平均时间/],
    ["甲,,2025,SO2,年平均,3,ppb", /ppb/],
    ["甲,,2025,PM10,年平均,3,mg/L", /不符/],
    ["甲,,2025-03,NO2,年平均,3,μg/m3", /只写年份/],
    ["甲,,03/04/2025,氨氮,,1,mg/L", /分不清/],
    ["甲,,2025,汞,,ND,mg/L", /检出限/],
    ["武汉市,,2025,PM2.5,年平均,34,μg/m3", /第 2 行/],
  ] as const;
  const { status, data } = await env.load(TABLE + bad.map(([line]) => line).join("\n"));
  assert.deepEqual([status, data.added], ["partial", 7]);
  assert.deepEqual(data.rejections.map(({ row }: Loose) => row), [9, 10, 11, 12, 13, 14, 15]);
  bad.forEach(([, reason], index) => assert.match(data.rejections[index].reason, reason));
});

Deno.test("a unit in an item's name outranks the header's", async () => {
  await using env = await open();
  const { data } = await env.load(`城市,年份,污染物,年评价指标,现状浓度/(μg/m³)
甲市,2025,NO2,年平均,28
甲市,2025,CO(mg/m³),日平均第95百分位数,1.2
甲市,2025,氟化物,1h,2
乙市,2025,CO,日平均第95百分位数,1.2
乙市,2025,SO2(ppb),年平均,3
`);
  assert.deepEqual(data.rejections.map(({ row }: Loose) => row), [5, 6]);
  assert.deepEqual(readings(await env.data("query_air_quality", { city: "甲市" }), "item", "ratio", "verdict"), [
    ["NO2", 0.7, "pass"],
    ["CO", 0.3, "pass"],
    ["氟化物", undefined, "not_covered"],
  ]);
});

Deno.test("the hours of one day are separate readings, however the hour is given", async () => {
  await using env = await open();
  const rest = "项目,条件,数值,单位\n厂址,";
  await env.load(`点位,监测时间,${rest}2025-07-15 02:00:00,SO2,1h,600,μg/m3`);
  await env.load(`点位,监测日期,时段,${rest}2025-07-15,8:00-9:00,SO2,1h,20,μg/m3`);
  assert.deepEqual(readings(await env.data("query_air_quality", { city: "厂址" }), "time", "verdict"), [
    ["02:00", "fail"],
    ["08:00", "pass"],
  ]);
});

Deno.test("a sample too large for one reply comes whole, in pages", async () => {
  await using env = await open();
  const rows = Array.from({ length: 150 }, (_, index) => `甲,2025,物质${index},1,mg/L`);
  await env.load(["地点,时期,项目,数值,单位", ...rows].join("\n"));
  let [count, cursor] = [0, undefined];
  do {
    const page: Loose = await env.data("query_water_quality", { section_or_basin: "甲", cursor });
    [count, cursor] = [count + readings(page).length, page.next_cursor];
  } while (cursor);
  assert.equal(count, 150);
});
