// Blocks as bytes. An ordinary workbook cell is written as a short row: as an object it takes four times the space,
// and storing a large workbook would cost half as much again as reading it.
import { utf8 } from "../../runtime/json.ts";
import type { Block } from "../readers/reading.ts";
import { addressOf } from "../readers/workbook/address.ts";

type CellRow = [
  sheet: number,
  row: number,
  column: number,
  text: string,
  value: Block["value"],
  valueType: Block["valueType"],
  numberFormat?: string,
  formula?: string,
];

interface Piece {
  sheets: string[];
  rows: (Block | CellRow)[];
}

const FIELDS_OF_A_ROW = new Set(["locator", "text", "cell", "value", "valueType", "numberFormat", "formula"]);

function fitsRow(block: Block): boolean {
  for (const field in block) if (!FIELDS_OF_A_ROW.has(field)) return false;
  return block.locator.startsWith("cell:") && block.value !== undefined && block.valueType !== undefined;
}

export function encodePiece(blocks: readonly Block[]): Uint8Array<ArrayBuffer> {
  const sheets: string[] = [];
  const rows = blocks.map((block): Block | CellRow => {
    const { cell, text, value, valueType, numberFormat, formula } = block;
    if (!cell || cell.rowSpan || cell.columnSpan || !fitsRow(block)) return block;
    if (sheets.at(-1) !== cell.table) sheets.push(cell.table);
    const row: CellRow = [sheets.length - 1, cell.row, cell.column, text, value, valueType];
    if (numberFormat || formula) row.push(numberFormat ?? "", formula ?? "");
    return row;
  });
  return utf8(JSON.stringify({ sheets, rows } satisfies Piece));
}

export function decodePiece(bytes: Uint8Array): Block[] {
  const { sheets, rows }: Piece = JSON.parse(new TextDecoder().decode(bytes));
  return rows.map((stored) => {
    if (!Array.isArray(stored)) return stored;
    const [sheet, row, column, text, value, valueType, numberFormat, formula] = stored;
    const cell = { table: sheets[sheet], row, column };
    const block: Block = { locator: `cell:${cell.table}!${addressOf(cell)}`, text, cell, value, valueType };
    if (numberFormat) block.numberFormat = numberFormat;
    if (formula) block.formula = formula;
    return block;
  });
}
