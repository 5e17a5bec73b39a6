// Formulas that were filled across a row or down a column, and the cells that break them.
import type { Area, Position } from "../../readers/workbook/address.ts";
import type { Cell } from "../../readers/workbook/model.ts";
import { stretches } from "./faults.ts";
import { type Formula, hasBrokenReference } from "./formulas.ts";
import { isWords, type Layout } from "./layout.ts";

export type Direction = "across" | "down";

/** Neighbours that are one formula, or typed numbers, or neither. */
export interface Run {
  cells: Cell[];
  kind: "formula" | "typed" | "other";
  /** Equal for formulas that filling turns into one another. */
  fill: string;
  /** Equal for formulas that differ only in the cells that they point at. */
  shape: string;
}

/** A total column is empty beside headings and unit prices. */
const WIDEST_GAP: Record<Direction, number> = { across: 1, down: 5 };

/** The stretches of a sheet's rows or columns, each as its runs. */
export function runsIn(layout: Layout, formulas: ReadonlyMap<Cell, Formula>, direction: Direction): Run[][] {
  const along = ({ row, column }: Position): number => direction === "across" ? column : row;
  const runOf = (cell: Cell): Run => {
    const formula = formulas.get(cell);
    if (formula && !formula.array && !hasBrokenReference(formula)) {
      return { cells: [cell], kind: "formula", fill: fillOf(formula, direction), shape: shapeOf(formula) };
    }
    const kind = !formula && cell.type === "number" && !layout.isPeriod(cell) ? "typed" : "other";
    return { cells: [cell], kind, fill: kind, shape: kind };
  };
  return [...(direction === "across" ? layout.rows : layout.columns).values()]
    .filter((line) => line.some(({ formula }) => formula))
    .flatMap((line) =>
      stretches(
        line.filter((cell) => cell.formula || cell.type !== "text" || isWords(cell) || direction === "across"),
        (a, b) => along(b) - along(a) <= WIDEST_GAP[direction],
      )
    )
    .map((cells) =>
      stretches(cells.map(runOf), (a, b) => a.fill === b.fill && a.shape === b.shape)
        .map((alike) => ({ ...alike[0], cells: alike.map(({ cells }) => cells[0]) }))
    );
}

function shapeOf({ shape, operands, sheet }: Formula): string {
  for (const { token } of operands) {
    shape += token.kind === "area"
      ? `|${token.qualifier === sheet.name ? "" : token.qualifier ?? ""}`
      : `|${token.text}`;
  }
  return shape;
}

const CORNERS: Record<Direction, RegExp> = { across: /\$?[A-Z]+/gi, down: /\$?\d+/g };

/** A `$` matters only in the direction of filling. */
function fillOf({ operands, cell }: Formula, direction: Direction): string {
  let fill = "";
  for (const { token } of operands) {
    if (token.kind !== "area") continue;
    const { top, left, bottom, right } = token.area;
    const corners = token.text.slice(token.text.lastIndexOf("!") + 1).match(CORNERS[direction]) ?? ["$"];
    const [first, last, own, fixed] = direction === "across"
      ? [left, right, cell.column, `${top},${bottom}`]
      : [top, bottom, cell.row, `${left},${right}`];
    const end = (corner: string, at: number): string => corner[0] === "$" ? `$${at}` : String(at - own);
    fill += `${fixed},${end(corners[0], first)},${end(corners.at(-1)!, last)};`;
  }
  return fill;
}

export function areasOf({ operands }: Pick<Formula, "operands">): Area[] {
  return operands.flatMap(({ token }) => token.kind === "area" ? [token.area] : []);
}
