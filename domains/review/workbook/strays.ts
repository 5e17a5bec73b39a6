// What W03 and W04 can tell of a cell that stands in no run.
import { addressOf, isOneCell, type Position } from "../../readers/workbook/address.ts";
import { type Cell, cellAt } from "../../readers/workbook/model.ts";
import { type Formula, type Place, regionsRead, SLOT } from "./formulas.ts";
import { isFigure, type Layout } from "./layout.ts";
import type { WorkbookSubject } from "./subject.ts";

const FEWEST_FORMULAS = 6;

/** The only typed figure of a sheet whose other figures are all calculated. */
export function loneNumbers({ layouts }: WorkbookSubject): (Place & { formulas: number })[] {
  return [...layouts.values()].flatMap((layout) => {
    const figures = layout.sheet.cells.filter((cell) =>
      (cell.formula || isFigure(cell)) && !cell.covered && !layout.isPeriod(cell) && layout.label(cell)
    );
    const typed = figures.filter(({ formula }) => !formula);
    const isLone = typed.length === 1 && figures.length > FEWEST_FORMULAS;
    return isLone ? [{ sheet: layout.sheet, cell: typed[0], formulas: figures.length - 1 }] : [];
  });
}

export interface StrayLink extends Place {
  target: string;
  /** The cell beside the target that fits the link's own label. */
  meant: string;
  meantCell: Cell;
}

/** A link that misses by one: to an empty cell beside a figure, or to the row next to the one that has its own label. */
export function strayLinks({ formulas, layouts }: WorkbookSubject, isInRun: (cell: Cell) => boolean): StrayLink[] {
  const strayOf = (formula: Formula): StrayLink[] => {
    const [region] = regionsRead(formula);
    if (formula.shape !== SLOT || !region || !isOneCell(region.area) || isInRun(formula.cell)) return [];
    const { sheet, area: { top: row, left: column } } = region;
    const [own, theirs]: Layout[] = [layouts.get(formula.sheet)!, layouts.get(sheet)!];
    const label = own.labelText(formula.cell);
    const fits = (position: Position): boolean => {
      const cell = cellAt(sheet, position);
      return cell !== undefined && cell !== formula.cell && isFigure(cell) && theirs.labelText(position) === label;
    };
    const target = cellAt(sheet, { row, column });
    if (
      label === "" ||
      target &&
        (theirs.labelText(target) === label ||
          !isFigure(target) && theirs.label({ row, column: column + 1 }) !== target)
    ) return [];
    const beside = own.isUnderPeriod(formula.cell) ? [] : [[0, -1], [0, 1]];
    const meant = [[-1, 0], [1, 0], ...beside].map(([down, across]) => ({ row: row + down, column: column + across }))
      .find(fits);
    const name = (position: Position): string => `${sheet.name}!${addressOf(position)}`;
    return meant
      ? [{ ...formula, target: name({ row, column }), meant: name(meant), meantCell: cellAt(sheet, meant)! }]
      : [];
  };
  return [...formulas.values()].flatMap(strayOf);
}
