// W03 and W04: cells that are not what their neighbours imply.
import { areaText } from "../../readers/workbook/address.ts";
import { FormulaReader } from "../../readers/workbook/formula.ts";
import type { Cell } from "../../readers/workbook/model.ts";
import { References } from "../../readers/workbook/references.ts";
import { type Scalar, Unknown } from "./calculation/values.ts";
import { expressionOf, type Formula, type Place, reads } from "./formulas.ts";
import type { Layout } from "./layout.ts";
import { areasOf, type Direction, type Run, runsIn } from "./runs.ts";
import type { WorkbookSubject } from "./subject.ts";
import { agree } from "./tolerance.ts";

export interface Break extends Place {
  /** The neighbour whose formula it would have. */
  model: Cell;
  direction: Direction;
  implied: string;
  value: Scalar | Unknown;
  /** Undefined if either value is not known. */
  changesValue: boolean | undefined;
  /** False where a modeller may well have meant it. */
  isSure: boolean;
}

/** Where an odd run stands to the run that it would continue. */
interface Suspicion {
  odd: Run;
  model: Cell;
  /** `inside`: the formula goes on beyond it. */
  stands: "inside" | "before" | "after";
  /** How many cells have the formula, on the shorter side and in all. */
  least: number;
  support: number;
}

function suspicionsIn(runs: Run[]): Suspicion[] {
  return runs.flatMap((odd, index): Suspicion[] => {
    const [before, after] = [runs[index - 1], runs[index + 1]].map((run) =>
      run?.kind === "formula" && (odd.kind === "typed" || run.shape === odd.shape) ? run : undefined
    );
    const [left, right] = [before?.cells.length ?? 0, after?.cells.length ?? 0];
    if (before && after && before.fill === after.fill && before.shape === after.shape) {
      return [{
        odd,
        model: before.cells.at(-1)!,
        stands: "inside",
        least: Math.min(left, right),
        support: left + right,
      }];
    }
    const ends: Suspicion[] = [];
    if (before) ends.push({ odd, model: before.cells.at(-1)!, stands: "after", least: 0, support: left });
    if (after) ends.push({ odd, model: after.cells[0], stands: "before", least: 0, support: right });
    return ends.sort((a, b) => b.support - a.support);
  });
}

/** `filled` are the formulas that run across with a neighbour. */
export function breaksIn(subject: WorkbookSubject): { breaks: Break[]; filled: ReadonlySet<Cell> } {
  const finder = new Finder(subject);
  return { breaks: [...subject.layouts.values()].flatMap((layout) => finder.breaksIn(layout)), filled: finder.filled };
}

class Finder {
  readonly filled = new Set<Cell>();
  readonly #reader: FormulaReader;
  readonly #references: References;

  constructor(private readonly subject: WorkbookSubject) {
    this.#reader = new FormulaReader(subject.workbook.sheets.map(({ name }) => name));
    this.#references = new References(subject.workbook);
  }

  breaksIn(layout: Layout): Break[] {
    const { formulas } = this.subject;
    const [across, down] = (["across", "down"] as const).map((direction) => runsIn(layout, formulas, direction));
    for (const { kind, cells } of across.flat()) {
      if (kind === "formula" && cells.length > 1) cells.forEach((cell) => this.filled.add(cell));
    }
    const found = new Map<Cell, Break>();
    const add = (breaks: Break[]): void =>
      breaks.forEach((each) =>
        (!found.has(each.cell) || each.isSure && !found.get(each.cell)!.isSure) && found.set(each.cell, each)
      );

    for (const runs of across) {
      const claimed = new Set<Cell>();
      const suspicions = suspicionsIn(runs);
      // What stands beside an interruption is not itself at the end of anything.
      for (const suspicion of suspicions.filter(({ stands }) => stands === "inside")) {
        const breaks = this.#inRow(layout, suspicion);
        const at = runs.indexOf(suspicion.odd);
        if (breaks.length > 0) [runs[at - 1], runs[at + 1]].forEach(({ cells }) => claimed.add(cells[0]));
        add(breaks);
      }
      for (const suspicion of suspicions) {
        if (suspicion.stands === "inside" || claimed.has(suspicion.odd.cells[0]) || found.has(suspicion.model)) {
          continue;
        }
        add(this.#inRow(layout, suspicion));
      }
    }
    for (const suspicion of down.flatMap(suspicionsIn)) {
      const [cell] = suspicion.odd.cells;
      if (!this.filled.has(cell) && !found.has(suspicion.model)) add(this.#inColumn(layout, suspicion));
    }
    return [...found.values()];
  }

  #inRow(layout: Layout, { odd, model, stands, least, support }: Suspicion): Break[] {
    const { cells, kind } = odd;
    const isInside = stands === "inside";
    const inPeriods = [cells[0], cells.at(-1)!, model].every((cell) => layout.isUnderPeriod(cell));
    const pattern = this.subject.formulas.get(model)!;
    if (pattern.operands.length === 0) return [];
    if (
      isInside
        ? support <= cells.length || support < (inPeriods ? 2 : 3)
        : !inPeriods && (support < 3 || kind === "formula")
    ) return [];
    if (!isInside && cells.length > 1 && (kind === "typed" || stands === "before")) return [];
    // The first value of a balance or of a growing series is typed.
    if (kind === "typed" && stands === "before" && reads(pattern, { sheet: layout.sheet, cell: cells[0] })) return [];

    return cells.flatMap((cell): Break[] => {
      const found = this.#implied(layout, cell, model, "across");
      if (!found) return [];
      const { changesValue, implied } = found;
      if (kind === "typed") {
        const isCopy = changesValue === false && cell.value !== 0;
        const isAlike = cell.numberFormat === model.numberFormat || model.recalculated === true;
        if (!isCopy && !(isAlike && (isInside || inPeriods && support > 1))) return [];
        const isSure = isCopy
          ? support > 1
          : isInside
          ? least > 1 || changesValue === true
          : stands === "after" && support > 2 && changesValue === true;
        return [{ ...found.break, isSure }];
      }
      const [own, expected] = [areasOf(this.subject.formulas.get(cell)!), areasOf(implied)];
      const keepsRows = own.every((area, index) =>
        area.top === expected[index]?.top && area.bottom === expected[index].bottom
      );
      // Construction and operation often read different rows, but a row's years do not jump.
      if (!isInside && cells.length > 1 && !(keepsRows && support > 2)) return [];
      return [{ ...found.break, isSure: isInside ? support > 2 : support > 2 && (keepsRows || changesValue === true) }];
    });
  }

  /** Rows mean different things, so only a formula that works on each row's own figures says what the next should be. */
  #inColumn(layout: Layout, { odd, model, stands, least, support }: Suspicion): Break[] {
    const pattern = this.subject.formulas.get(model)!;
    const isOwnRow = ({ top, bottom }: { top: number; bottom: number }): boolean =>
      top === model.row && bottom === model.row;
    const isRowWise = pattern.operands.some(({ token }) =>
      token.kind === "area" && !token.qualifier && isOwnRow(token.area)
    );
    if (!isRowWise || this.filled.has(model) || odd.cells.length > 1 || support < 2) return [];
    const [cell] = odd.cells;
    const found = layout.heading(cell) === layout.heading(model) && this.#implied(layout, cell, model, "down");
    if (!found) return [];
    const { changesValue, break: { value } } = found;
    const isInside = stands === "inside";
    if (odd.kind === "typed") {
      const isCopy = changesValue === false && cell.value !== 0;
      const hasInputs = typeof value === "number" && value !== 0;
      if (!isCopy && !(isInside && hasInputs && cell.numberFormat === model.numberFormat)) return [];
      return [{ ...found.break, isSure: isCopy || least > 1 }];
    }
    return [{ ...found.break, isSure: isInside && support > 2 && changesValue === true }];
  }

  /** Undefined if the cell's own formula points at the same cells, only with other `$` signs. */
  #implied(
    { sheet }: Layout,
    cell: Cell,
    model: Cell,
    direction: Direction,
  ): { break: Omit<Break, "isSure">; implied: Formula; changesValue: boolean | undefined } | undefined {
    const text = this.#reader.filler(model.formula!)(cell.row - model.row, cell.column - model.column);
    const implied = { sheet, cell, ...expressionOf(text, sheet, this.#references) };
    const own = this.subject.formulas.get(cell);
    if (text.includes("#REF!") || reads(implied, { sheet, cell })) return undefined;
    if (own && areasOf(own).map(areaText).join() === areasOf(implied).map(areaText).join()) return undefined;
    const value = this.subject.evaluator.result(implied);
    const changesValue = value instanceof Unknown || cell.value === null
      ? undefined
      : typeof value === "number" && typeof cell.value === "number"
      ? !agree(cell, value, cell.value)
      : value !== cell.value;
    return { break: { sheet, cell, model, direction, implied: text, value, changesValue }, implied, changesValue };
  }
}
