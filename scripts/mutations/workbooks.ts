// The workbook half of the mutation benchmark: one error in each copy of an exported workbook, reviewed as a stranger's.
import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import { inScratch, openSession, succeeded } from "../../commands/session.ts";
import { EXAMPLES } from "../../domains/finance/examples.ts";
import { addressOf, type Area, isOneCell, parseArea } from "../../domains/readers/workbook/address.ts";
import type { Token } from "../../domains/readers/workbook/formula.ts";
import { References } from "../../domains/readers/workbook/references.ts";
import { FINANCE_RULES, FINANCE_SHEET_RULES } from "../../domains/review/finance/rules.ts";
import { financeOfWorkbook } from "../../domains/review/finance/subject.ts";
import { covers, expressionOf, type Formula } from "../../domains/review/workbook/formulas.ts";
import { WORKBOOK_RULES } from "../../domains/review/workbook/rules.ts";
import { openWorkbookSubject, type WorkbookSubject } from "../../domains/review/workbook/subject.ts";
import { blocks, type Issue, runRules } from "../../domains/rules/rule.ts";
import { columnLetters } from "../../domains/xlsx/placement.ts";
import { readConfig } from "../../runtime/config.ts";
import type { DeliveredFile } from "../../runtime/deliver.ts";
import { edited } from "./workbook_edits.ts";

export type Review = (subject: WorkbookSubject) => Issue[];

/** Every rule that a third party's workbook meets. */
export const fullReview: Review = (subject) => [
  ...runRules(WORKBOOK_RULES, subject).issues,
  ...runRules([...FINANCE_RULES, ...FINANCE_SHEET_RULES], financeOfWorkbook(subject.workbook)).issues,
];

export interface Tally {
  planted: number;
  /** By a finding whose cell or range holds the changed cell. */
  found: number;
  /** Of those, by a P0 or a P1. */
  blocking: number;
  missed: string[];
  /** New findings at other places, such as a table that no longer adds up. */
  elsewhere: string[];
}

type Pick = <T>(items: readonly T[]) => T;

interface Mutation {
  fits(formula: Formula, subject: WorkbookSubject): boolean;
  /** A number to type, or a formula. */
  make(formula: Formula, pick: Pick, subject: WorkbookSubject): number | string;
}

const NOT_A_TABLE = /^(输入参数|勾稽检查|来源与口径)$|底稿$/;

type AreaToken = Token & { kind: "area" };

const referencesOf = ({ operands }: Formula): AreaToken[] =>
  operands.map(({ token }) => token).filter((token) => token.kind === "area");
const hasReferences = (formula: Formula): boolean => referencesOf(formula).length > 0;
const hasNumber = ({ cell }: Formula): boolean => typeof cell.value === "number";

function replaced({ cell: { formula = "" } }: Formula, { start, text }: Token, by: string): string {
  return formula.slice(0, start) + by + formula.slice(start + text.length);
}

/** With its sheet and its `$` signs as they were. */
function movedTo({ text }: AreaToken, { top, left, bottom, right }: Area): string {
  const corners = [[left, top], [right, bottom]];
  return text.replace(/(\$?)[A-Z]+(\$?)\d+(?=:|$)/g, (_, beforeColumn, beforeRow) => {
    const [column, row] = corners.shift()!;
    return beforeColumn + columnLetters(column) + beforeRow + row;
  });
}

/** The whole of it by one row or column, or one end of a range. */
function shiftsOf(area: Area): Area[] {
  const sides: (keyof Area)[][] = [["top", "bottom"], ["left", "right"]];
  if (area.top < area.bottom) sides.push(["top"], ["bottom"]);
  if (area.left < area.right) sides.push(["left"], ["right"]);
  return sides
    .flatMap((moved) =>
      [-1, 1].map((by) => ({ ...area, ...Object.fromEntries(moved.map((side) => [side, area[side] + by])) }))
    )
    .filter(({ top, left }) => top > 0 && left > 0);
}

function otherValue({ cell }: Formula, pick: Pick): number {
  const value = Number(cell.value);
  const decimals = Math.abs(value) < 1 ? 4 : 2;
  return Math.abs(value) < 0.005
    ? pick([10, 100, 500])
    : Number((value * pick([0.8, 0.9, 0.95, 1.05, 1.1, 1.2])).toFixed(decimals));
}

const MUTATIONS = {
  typed_same_value: { fits: hasNumber, make: ({ cell }) => Number(cell.value) },
  typed_other_value: { fits: hasNumber, make: otherValue },
  shifted_reference: {
    fits: hasReferences,
    make: (formula, pick) => {
      const token = pick(referencesOf(formula));
      return replaced(formula, token, movedTo(token, pick(shiftsOf(token.area))));
    },
  },
  /** Typed, adjusted by a number, or with an item left out. */
  wrong_total: {
    fits: (formula, { layouts }) => {
      const layout = layouts.get(formula.sheet)!;
      const isTotal = layout.heading(formula.cell)?.text === "合计" || /合计|小计/.test(layout.labelText(formula.cell));
      return isTotal && hasNumber(formula) && /^[\0+]+$|^SUM\(\0\)$/.test(formula.shape);
    },
    make: (formula, pick, subject) => {
      const typed = otherValue(formula, pick);
      const shorter = referencesOf(formula).flatMap((token) => {
        if (isOneCell(token.area)) {
          return formula.operands.length > 1 ? [replaced(formula, token, "0").replace(/^0\+|\+0(?=\+|$)/, "")] : [];
        }
        const end = token.area.left < token.area.right ? "right" : "bottom";
        return [replaced(formula, token, movedTo(token, { ...token.area, [end]: token.area[end] - 1 }))];
      }).filter((text) => Math.abs(Number(resultOf(text, formula, subject)) - Number(formula.cell.value)) > 0.02);
      return pick([
        typed,
        `${formula.cell.formula}+${pick([10, 100, 500])}`,
        ...shorter.length > 0 ? [pick(shorter)] : [],
      ]);
    },
  },
  dangling_reference: {
    fits: hasReferences,
    make: (formula, pick) => replaced(formula, pick(referencesOf(formula)), "#REF!"),
  },
} satisfies Record<string, Mutation>;

export type MutationKind = keyof typeof MUTATIONS;

function resultOf(text: string, { sheet, cell }: Formula, { workbook, evaluator }: WorkbookSubject): unknown {
  return evaluator.result({ sheet, cell, ...expressionOf(text, sheet, new References(workbook)) });
}

/** As `lvke-mcp model` writes it. */
export async function exportedWorkbook(spec: unknown): Promise<Uint8Array> {
  return await inScratch(readConfig(() => undefined), ".", async (config) => {
    const call = await openSession({ ...config, outputDir: config.dataDir }, [
      "lvke-finance-model",
      "lvke-finance-tables",
    ]);
    const { run_id } = succeeded(await call("finance_run_model", { spec }));
    const { files } = succeeded(await call("tables_export_xlsx", { run_id }));
    return await Deno.readFile((files as DeliveredFile[])[0].path);
  });
}

/** Of each kind, `each` errors in every example, at cells drawn evenly from those of its finance tables that fit. */
export async function mutateWorkbooks(
  { seed = 1, each = 4, examples = Object.keys(EXAMPLES), review = fullReview } = {},
): Promise<Record<MutationKind, Tally>> {
  const random = xoroshiro128plus(seed);
  const pick: Pick = (items) => items[uniformInt(random, 0, items.length - 1)];
  const tallies = Object.keys(MUTATIONS).map((
    kind,
  ): [MutationKind, Tally] => [kind as MutationKind, { planted: 0, found: 0, blocking: 0, missed: [], elsewhere: [] }]);
  const placeOf = ({ rule, location: { sheet, cell }, topic }: Issue): string =>
    `${rule} ${cell ? `${sheet}!${cell}` : topic}`;

  for (const example of examples) {
    const bytes = await exportedWorkbook(EXAMPLES[example]);
    const subject = await openWorkbookSubject(bytes, { deep: true });
    const before = new Set(review(subject).map(placeOf));
    const inTables = [...subject.formulas.values()].filter(({ sheet }) => !NOT_A_TABLE.test(sheet.name));
    for (const [kind, tally] of tallies) {
      const { fits, make }: Mutation = MUTATIONS[kind];
      const candidates = inTables.filter((formula) => fits(formula, subject));
      for (let count = 0; count < each; count++) {
        const formula = pick(candidates);
        const { sheet, cell } = formula;
        const content = make(formula, pick, subject);
        const copy = await openWorkbookSubject(edited(bytes, subject.workbook, cell, content), { deep: true });
        const issues = review(copy).filter((issue) => !before.has(placeOf(issue)));
        const here = issues.filter(({ location }) => {
          const area = location.sheet === sheet.name && parseArea(location.cell ?? "");
          return area && covers(area, cell);
        });
        const what = `${example} ${sheet.name}!${addressOf(cell)} =${cell.formula} → ${content}`;
        tally.planted++;
        if (here.length > 0) tally.found++;
        else tally.missed.push(what);
        if (here.some(blocks)) tally.blocking++;
        tally.elsewhere.push(
          ...issues.filter((issue) => !here.includes(issue)).map((issue) =>
            `${issue.severity} ${placeOf(issue)} after ${what}`
          ),
        );
      }
    }
  }
  return Object.fromEntries(tallies) as Record<MutationKind, Tally>;
}
