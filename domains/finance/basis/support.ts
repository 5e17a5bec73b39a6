// Whether cited places really hold an input's numbers.
import { canonicalJson, fromPointer, type JsonObject, valueAt } from "../../../runtime/json.ts";
import type { Resolved } from "../../evidence/binding.ts";
import { GRADES } from "../../evidence/grades.ts";
import { type Claim, findValues } from "../../evidence/holds.ts";
import { wordingAt } from "../../evidence/wording.ts";
import type { Row } from "../../graph/model.ts";
import type { BasisEntry, Citation } from "./grounds.ts";

export function isUnder(pointer: string, parent: string): boolean {
  return pointer === parent || pointer.startsWith(`${parent}/`);
}

/** Whether the input is still what it was when the entry was made, and still belongs to the item of that name. */
export function speaksFor({ pointer, value }: BasisEntry, { key }: Row, spec: JsonObject): boolean {
  const unchanged = (place: string): boolean =>
    canonicalJson(valueAt(value, fromPointer(place.slice(pointer.length))) ?? null) ===
      canonicalJson(valueAt(spec, fromPointer(place)) ?? null);
  const owner = /^.*\/\d+(?=\/)/.exec(key)?.[0];
  const named = owner !== undefined && isUnder(owner, pointer)
    ? ["name", "unit"].map((field) => `${owner}/${field}`)
    : [];
  return isUnder(key, pointer) && [key, ...named].every(unchanged);
}

/** The highest number that any entry recorded for the input, whether or not the input has changed since. */
export function highestRecorded(entries: readonly BasisEntry[], { key }: Row): number {
  return entries.filter(({ pointer }) => isUnder(key, pointer))
    .flatMap(({ pointer, value }) => valueAt(value, fromPointer(key.slice(pointer.length))))
    .reduce((highest: number, value) => typeof value === "number" ? Math.max(highest, value) : highest, -Infinity);
}

/** Each different number of an input, with the units in which a source may state it. */
export function claimsOf({ key, values, unit }: Row): Claim[][] {
  // Capacities and costs are for a year, and a wage for a person, whether or not the source says so.
  const per = key.endsWith("/annual_wage_yuan") ? ["", "/年", "/人", "/人·年"] : ["", "/年"];
  return [...new Set(values as number[])].filter((value) => value !== 0).map((value) =>
    unit.format === "percent"
      ? [{ value: Number((value * 100).toPrecision(12)), unit: "%" }]
      : unit.name === ""
      ? [{ value }]
      : per.map((suffix) => ({ value, unit: unit.name + suffix }))
  );
}

/** The best place for each claim, or nothing unless all are held. A claim is held in any one of its wordings. */
export function citationsFor(claims: readonly Claim[][], places: readonly Resolved[]): Citation[] {
  const best = places.toSorted((a, b) => GRADES.indexOf(a.grade) - GRADES.indexOf(b.grade));
  const found = claims.map((wordings) =>
    best.flatMap(({ source, block, grade }): Citation[] => {
      const held = wordings.map((claim) => findValues(source, block, claim)[0]).find(Boolean);
      if (!held) return [];
      const unit_unconfirmed = (wordings[0].unit !== undefined && held.unit === undefined) || undefined;
      const wording = wordingAt(source, block, held.start);
      return [{ source_id: source.id, title: source.title, locator: block.locator, wording, grade, unit_unconfirmed }];
    })[0]
  );
  if (found.some((citation) => citation === undefined)) return [];
  return [...new Map(found.map((citation) => [`${citation.source_id} ${citation.locator}`, citation])).values()];
}
