// F04 and F05: the returns, from the monthly cash flows.
import type { Fault } from "../../rules/rule.ts";
import { percent, RATE, YEARS } from "../finance/audit.ts";
import { type Flow, paybackOf, presentValue, ratesOfReturn } from "../finance/discounting.ts";
import { type Books, monthly, MONTHS } from "./books.ts";
import type { Deal } from "./subject.ts";

/** The method seeks no monthly rate below this a year: there a deposit paid back at the very end makes a second root. */
const LOWEST_RATE = -0.6;

export function monthlyFlow(books: Books, key: string): Flow {
  return [0, ...books.months].map((month) => [month, books.at(monthly(key), month)]);
}

export function perMonth(rate: number): number {
  return (1 + rate) ** (1 / MONTHS) - 1;
}

function rootsOf(books: Books): [key: string, roots: number[]][] {
  const byMonth = (key: string): number[] =>
    ratesOfReturn(monthlyFlow(books, key), MONTHS).filter((rate) => rate > LOWEST_RATE);
  const yearEnds: Flow = [0, ...books.years].map((year) => [year, books.at("project_flow", year)]);
  return [
    ["project_irr", byMonth("project_flow")],
    ["project_irr_pre_tax", byMonth("project_flow_pre_tax")],
    ["equity_irr", byMonth("equity_flow")],
    ["project_irr_year_end", ratesOfReturn(yearEnds, 1)],
  ];
}

const ROOTS = new WeakMap<Books, ReturnType<typeof rootsOf>>();

function rootsIn(books: Books): ReturnType<typeof rootsOf> {
  if (!ROOTS.has(books)) ROOTS.set(books, rootsOf(books));
  return ROOTS.get(books)!;
}

/** Beyond this the search ends, as an equity return does where next to nothing is put in. */
const HIGHEST_RATE = 10;

export function checkReturns({ books }: Deal): Fault[] {
  const fault = "与现金流量不符";
  const rate = perMonth(books.at("/discount_rate"));
  const project = monthlyFlow(books, "project_flow");
  const values = {
    project_npv: "project_flow",
    project_npv_pre_tax: "project_flow_pre_tax",
    equity_npv: "equity_flow",
  };
  return [
    ...rootsIn(books).flatMap(([key, roots]) => {
      const shown = books.at(key);
      if (shown > HIGHEST_RATE && roots.length === 0 || Number.isNaN(shown) && roots.length > 1) return [];
      const [nearest = NaN] = roots.toSorted((a, b) => Math.abs(a - shown) - Math.abs(b - shown));
      return books.expectOne(key, nearest, { fault, measure: RATE });
    }),
    ...Object.entries(values).flatMap(([key, flow]) =>
      books.expectOne(key, presentValue(monthlyFlow(books, flow), rate), { fault })
    ),
    ...Object.entries({ payback_years: 0, dynamic_payback_years: rate }).flatMap(([key, at]) =>
      books.expectOne(key, (paybackOf(project, at) ?? NaN) / MONTHS, { fault, measure: YEARS })
    ),
  ];
}

/** Monthly flows change sign whenever a slow month meets an instalment, so only a second root is a risk. */
export function checkSeveralRates({ books }: Deal): Fault[] {
  return rootsIn(books).filter(([key, roots]) => roots.length > 1 && !Number.isNaN(books.at(key))).map((
    [key, roots],
  ) => ({
    location: books.placeOf(key),
    topic: key,
    message: `${books.entry(key).label}有 ${roots.length} 个解（${roots.map(percent).join("、")}），表中只列了一个。`,
    actual: percent(books.at(key)),
    fix: "说明内部收益率不唯一，改以净现值判断。",
  }));
}
