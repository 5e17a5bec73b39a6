import type { JsonObject } from "../../runtime/json.ts";
import { converted, type Datum, type Point, printed } from "./coordinates.ts";

export type Precision = "poi" | "county_seat" | "prefecture_seat" | "province_seat";

export interface Place {
  name: string;
  point: Point;
  precision: Precision;
  /** The rest of what a reply says of it, with its `origin`, `source` and `as_of`. */
  details: JsonObject;
  /** Why the point is not quite that of the place asked for. */
  caveat?: string;
  /** The code of the division that it is in, where that is known. */
  code?: string;
  /** The division whose seat stands in for a place that has no point of its own. */
  standIn?: { code: string };
  /** The point may be hundreds of kilometres off, so no distance is measured from it. */
  remote?: boolean;
}

export function shown({ name, code, point, precision, details }: Place, datum: Datum): JsonObject {
  return { name, code, ...printed(converted(point, "wgs84", datum)), datum, precision, ...details };
}
