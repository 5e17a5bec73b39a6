import { Paragraph, Table, TableCell, TableRow } from "docx";
import { indentOf, sum } from "../columns.ts";
import type { Row, TablePiece } from "../pieces.ts";
import { type Style, twips } from "../style.ts";
import { runsOf } from "./runs.ts";
import { cellStyleId, tableStyleId } from "./styles.ts";

const HEADING_SHADE = { type: "clear", color: "auto", fill: "F2F2F2" } as const;

export function tableOf(
  { columns, heading, rows, widths, label, style: cell, rowHeight }: TablePiece,
  style: Style,
): Table {
  function rowOf(row: Row): TableRow {
    const isHeading = row === heading;
    const indent = twips(indentOf(row) * style.paragraphs[cell].size);
    const children = row.cells.map((content, index) =>
      new TableCell({
        verticalAlign: "center",
        shading: isHeading ? HEADING_SHADE : undefined,
        children: [
          new Paragraph({
            style: cellStyleId(cell, isHeading ? "center" : columns[index].align),
            keepNext: row.keepNext || undefined,
            indent: index === label && indent > 0 ? { left: indent } : undefined,
            children: runsOf(content, row.strong),
          }),
        ],
      })
    );
    return new TableRow({
      children,
      cantSplit: !row.splits || undefined,
      tableHeader: isHeading && !row.splits || undefined,
      height: rowHeight ? { value: twips(rowHeight), rule: "atLeast" } : undefined,
    });
  }

  const columnWidths = widths.map(twips);
  return new Table({
    style: tableStyleId(cell),
    layout: "fixed",
    alignment: "center",
    width: { size: sum(columnWidths), type: "dxa" },
    columnWidths,
    rows: [heading, ...rows].map(rowOf),
  });
}
