// From whatever a caller sent to a FinanceSpec, or to all that is wrong with it.
import { isObject, toPointer } from "../../../runtime/json.ts";
import { type Fault, parse, type Parsed } from "../../../runtime/validation.ts";
import { crossCheck } from "./cross_checks.ts";
import { type FinanceSpec, financeSpec, SECTION_NAMES, type SectionName, SECTIONS } from "./spec.ts";

export function readSpec(given: unknown): Parsed<FinanceSpec> {
  const whole = parse(financeSpec, given);
  const sections = whole.ok ? SECTION_NAMES.map((name) => [name, whole.value[name]]) : soundSections(given);
  const faults = [...whole.ok ? [] : whole.faults, ...crossCheck(Object.fromEntries(sections))];
  return faults.length > 0 ? { ok: false, faults: faults.map(explained) } : whole;
}

/** The sections that are right in themselves, so that a fault in one does not hide a conflict between two others. */
function soundSections(given: unknown): [SectionName, unknown][] {
  if (!isObject(given)) return [];
  return SECTION_NAMES.flatMap((name): [SectionName, unknown][] => {
    const parsed = parse<unknown>(SECTIONS[name], given[name]);
    return parsed.ok ? [[name, parsed.value]] : [];
  });
}

const WHEN_ABSENT = new Map(
  Object.entries({
    revenue: "非经营性项目填 []",
    costs: '没有经营成本则填 {"items": []}',
    working_capital: '不占用流动资金则填 {"method": "none"}',
    financing: '全部自有资金则填 {"loans": []}',
  }).map(([section, hint]) => [toPointer([section]), hint]),
);

function explained(fault: Fault): Fault {
  const hint = fault.missing ? WHEN_ABSENT.get(fault.pointer) : undefined;
  return hint ? { ...fault, message: `${fault.message}；${hint}` } : fault;
}
