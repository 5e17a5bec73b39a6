import assert from "node:assert/strict";
import { installation } from "../support/process.ts";

Deno.test("a site is located, and its air and energy rated, from the embedded tables alone", async () => {
  await using lvke = await installation();
  await Deno.writeTextFile(`${lvke.cwd}/场址.csv`, "名称,类型,经度,纬度\n厂址,场址,114.305438,30.597584\n");
  await Deno.writeTextFile(
    `${lvke.cwd}/空气.csv`,
    "城市,年份,项目,条件,数值,单位\n武汉市,2026,PM2.5,年平均,33,μg/m3\n",
  );
  const { ok } = await lvke.connect("map-geo,environmental-data");
  const data = async (tool: string, args: object) => (await ok(tool, args)).data;

  await ok("import_pois", { local_path: "场址.csv", datum: "gcj02" });
  const { rows } = await data("distance_matrix", { origins: ["厂址"], destinations: [{ lat: 31.6, lng: 114.3 }] });
  assert.deepEqual(rows[0].straight_km, [111.195]);
  assert.equal((await data("geocode", { address: "孝感云梦" })).code, "420923");
  assert.equal((await data("nearby_pois", { lat: 30.6, lng: 114.3, type: "机场", radius_km: 30 })).pois[0].iata, "WUH");

  await ok("import_monitoring_data", { local_path: "空气.csv" });
  const [reading] = (await data("query_air_quality", { city: "武汉" })).samples[0].readings;
  assert.deepEqual([reading.verdict, reading.limit.max, reading.exceedance], ["fail", 30, 0.1]);
  const consumption = [{ item: "电力", amount: 100, unit: "万kWh" }];
  assert.equal((await data("calc_energy_and_carbon", { consumption })).total.co2.tonnes, 530.6);
});
