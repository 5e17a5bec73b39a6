// The package is an address picker's list: beside the divisions of GB/T 2260 it has zones, townships and placeholders.

export interface Division {
  code: string;
  name: string;
}

type Names = Record<string, string>;
export type AreaList = Record<"province_list" | "city_list" | "county_list", Names>;

const MUNICIPALITY = /^(11|12|31|50)/;
/** GB/T 2260 gives no codes below 台湾, 香港 and 澳门. */
const isMainland = (code: string): boolean => code < "710000";
/** 东莞, 中山, 儋州 and 嘉峪关 have no counties. */
const TOWNSHIP = /^(4419|4420|4604|6202)/;
/** Statistical and postal codes of development zones. */
const ZONE = /^\d{4}[79]\d$/;
const OTHER_ZONES = ["江北新区", "镇江新区", "大柴旦行政委员会"];

export function divisionsOf({ province_list, city_list, county_list }: AreaList): Division[] {
  const listed = (names: Names): Division[] => Object.entries(names).map(([code, name]) => ({ code, name }));
  const prefectures = listed(city_list)
    .filter(({ code }) => isMainland(code) && !MUNICIPALITY.test(code) && !code.endsWith("9000"));
  const counties = listed(county_list)
    .filter(({ code, name }) =>
      isMainland(code) && !TOWNSHIP.test(code) && !ZONE.test(code) && !OTHER_ZONES.includes(name)
    );
  return [...listed(province_list), ...prefectures, ...counties].sort((a, b) => a.code.localeCompare(b.code));
}
