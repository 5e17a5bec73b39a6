// A table as HTML, to be styled by table.css.
import { fullTitle } from "./layout.ts";
import { type Markup, markup } from "./markup.ts";
import { cellText } from "./numbers.ts";
import { type Cell, type Column, type Table, type TableRow, withPeriods } from "./render.ts";

/** As many columns of figures as fit across a landscape A4 page. */
const PRINTED_COLUMNS = 13;
const DEEPEST_INDENT = 4;

export function anchorOf({ id }: Table): string {
  return `table-${id}`;
}

export function toHtml(table: Table): Markup {
  const { unit, notes } = table;
  const title = fullTitle(table);
  const parts = printedParts(table);
  return markup`<section class="sheet${parts.length > 0 && " split"}" id="${anchorOf(table)}">
    <header><h3>${title}</h3>${unit && markup`<span>单位：${unit}</span>`}</header>
    <div class="scroll" tabindex="0" role="region" aria-label="${title}">${grid(table)}</div>
    ${
    parts.map((part, index) =>
      markup`<div class="printed">${
        index > 0 && markup`<header><h4>${title}（续）</h4>${unit && markup`<span>单位：${unit}</span>`}</header>`
      }${grid(part)}</div>`
    )
  }
    ${notes.map((note) => markup`<p class="note">注：${note}</p>`)}
  </section>`;
}

/** Paper does not scroll and CSS cannot fold a table, so one that is too wide is repeated in parts for print. */
function printedParts(table: Table): Table[] {
  const periods = table.columns.flatMap(({ period }) => period ?? []);
  if (table.columns.length <= PRINTED_COLUMNS || periods.length === 0) return [];
  const count = Math.ceil(periods.length / Math.max(1, PRINTED_COLUMNS - (table.columns.length - periods.length)));
  const partOf = (period: number): number => Math.floor((period - periods[0]) * count / periods.length);
  return Array.from({ length: count }, (_, part) => withPeriods(table, (period) => partOf(period) === part));
}

function grid({ subject, columns, rows }: Table): Markup {
  const heading = ({ label, period }: Column, index: number): Markup =>
    period !== undefined
      ? markup`<th>${label.split(" ").map((line) => markup`<div>${line}</div>`)}</th>`
      : rows.some(({ cells }) => typeof cells[index].value === "string")
      ? markup`<th class="text">${label}</th>`
      : markup`<th>${label}</th>`;
  return markup`<table>
    <thead><tr><th class="no">序号</th><th class="label">${subject}</th>${columns.map(heading)}</tr></thead>
    <tbody>${rows.map(line)}</tbody>
  </table>`;
}

function line({ no, label, depth, strong, cells }: TableRow): Markup {
  const indent = Math.min(depth, DEEPEST_INDENT);
  const head = markup`<td class="no">${no}</td><th scope="row" class="label depth-${indent}">${label}</th>`;
  return markup`<tr${strong && markup` class="strong"`}>${head}${cells.map(figure)}</tr>\n`;
}

function figure(cell: Cell): Markup {
  const text = cellText(cell);
  if (typeof cell.value === "string") return markup`<td class="text">${text}</td>`;
  const isAdverse = text.startsWith("-") || (cell.format === "verdict" && cell.value === 0);
  return isAdverse ? markup`<td class="adverse">${text}</td>` : markup`<td>${text}</td>`;
}
