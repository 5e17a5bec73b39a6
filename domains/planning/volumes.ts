// What revenue lines sell, against what the market takes and the plant can make.
import type { RevenueLine } from "../finance/spec/revenue.ts";
import { decimalKey, sumOf } from "../quantities/decimal.ts";
import { convert } from "../quantities/units.ts";
import { exactly, inYear } from "./kind.ts";

interface Volume {
  value: number;
  /** The ways to write its unit: a yearly volume is in 吨 or 吨/年. */
  units: string[];
}

/** At full load where a line has no ramp. Lines of given amounts, and toll roads, have no one volume. */
function volumeOf(line: RevenueLine, year: number): Volume | undefined {
  const load = inYear("ramp" in line && line.ramp !== undefined ? line.ramp : 1, year);
  const loaded = (value: number | number[]): number => exactly([inYear(value, year), load]);
  const yearly = (value: number, unit: string): Volume => ({ value, units: [unit, `${unit}/年`] });
  switch (line.model) {
    case "product_sales":
      return yearly(loaded(line.capacity), line.unit);
    case "tourism":
      return yearly(Math.min(loaded(line.visitors), line.max_visitors ?? Infinity), line.unit);
    case "rail_transit":
      return yearly(loaded(line.trips), line.unit);
    case "water_waste":
      return { value: loaded(line.daily_volume), units: [`${line.unit}/日`] };
    case "pv":
    case "wind":
      return { value: line.capacity_mw, units: ["MW"] };
    case "hotel":
      return { value: line.rooms, units: ["间"] };
    case "rental":
      return { value: exactly([inYear(line.area_sqm, year), inYear(line.occupancy, year)]), units: ["平方米"] };
    default:
      return undefined;
  }
}

export interface Excess {
  actual: number;
  /** Ends before the name of the limit. */
  text: string;
}

/** The peak year of all lines whose units convert to the limit's, if it is above the limit. */
export function excessOver(
  limit: { value: number; unit: string },
  lines: readonly RevenueLine[],
  years: number,
): Excess | undefined {
  const inLimit = (line: RevenueLine, year: number): number | undefined => {
    const volume = volumeOf(line, year);
    return volume?.units.map((unit) => convert(volume.value, unit, limit.unit)).find((value) => value !== undefined);
  };
  const counted = lines.filter((line) => inLimit(line, 0) !== undefined);
  const totals = Array.from(
    { length: years },
    (_, year) => decimalKey(sumOf(counted.map((line) => inLimit(line, year)!))),
  );
  const actual = Math.max(...totals);
  if (actual <= decimalKey(limit.value)) return undefined;
  const names = counted.slice(0, 3).map(({ name }) => `“${name}”`).join("") + (counted.length > 3 ? "等" : "");
  const what = counted.length > 1 ? "合计数量" : "数量";
  return {
    actual,
    text: `收入${names}运营期第 ${totals.indexOf(actual) + 1} 年的${what}为 ${actual}${limit.unit}，超过`,
  };
}
