// From an address to the places that it may be: none, one, or several to choose from.
import type { Context } from "../../runtime/tool.ts";
import { compact } from "../quantities/characters.ts";
import { type Address, find, readAddress } from "../regions/gazetteer.ts";
import { fullName, type Region } from "../regions/region.ts";
import { amapGeocode } from "./amap.ts";
import { AIRPORTS, seatOf, SEATS_SOURCE } from "./embedded.ts";
import type { Place, Precision } from "./place.ts";
import { importedPlaces } from "./pois.ts";

export type Provider = "offline" | "amap";

export async function locator(provider: Provider, context: Context): Promise<(address: string) => Promise<Place[]>> {
  const imported = Map.groupBy(await importedPlaces(context.firm), ({ name }) => compact(name));
  return async (address) =>
    imported.get(compact(address)) ?? (provider === "amap" ? await amapGeocode(context, address) : offline(address));
}

function offline(address: string): Place[] {
  const typed = compact(address);
  const airports = AIRPORTS.filter(({ name, details }) =>
    [name, details.iata ?? ""].some((each) => compact(String(each)) === typed)
  );
  if (airports.length > 0) return airports;
  const match = find(address);
  const read = match.kind === "found" ? { candidates: [match.region], rest: "", short: false } : readAddress(address);
  return read.candidates.filter(({ level }) => level !== "nation").map((region) => seatFor(address, region, read));
}

function seatFor(address: string, region: Region, { rest, short }: Address): Place {
  const { of, point, place } = seatOf(region);
  const isOwn = of.code === region.code;
  const causes = [
    ...short && rest ? [`只凭简称认作${region.name}，请核对`] : [],
    ...rest ? [`“${rest}”未能定位`] : [],
    ...isOwn ? [] : [`没有${region.name}的坐标`],
  ];
  return {
    name: fullName(region),
    point,
    precision: `${of.level}_seat` as Precision,
    code: region.code,
    standIn: causes.length > 0 ? of : undefined,
    details: { seat_of: of.name, seat_place: place, unmatched: rest || undefined, ...SEATS_SOURCE },
    caveat: causes.length > 0
      ? `${address}：${causes.join("；")}，所给的是${of.name}驻地，不是该地点本身。`
      : undefined,
    remote: of.level === "province" && causes.length > 0 && !/(市|特别行政区)$/.test(of.name),
  };
}
