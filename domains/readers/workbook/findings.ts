// What a person should know before trusting a workbook's figures.
import { addressOf } from "./address.ts";
import type { Cell, Workbook } from "./model.ts";

export function findingsIn(book: Workbook): string[] {
  const tally = (type: Cell["type"], what: string): string | false => {
    const sheets = book.sheets.map(({ name, cells }) => ({ name, cells: cells.filter((cell) => cell.type === type) }));
    const first = sheets.find(({ cells }) => cells.length > 0);
    const count = sheets.reduce((sum, { cells }) => sum + cells.length, 0);
    return first !== undefined && `${count} 个单元格（如 ${first.name}!${addressOf(first.cells[0])}）${what}`;
  };
  return [
    book.hasMacros && "工作簿含有宏，未运行。",
    book.externalLinks && "工作簿有指向其他工作簿的外部链接，未打开；相关单元格给出的是保存时的值，无法核对。",
    book.externalLinks === "unmarked" &&
    "XLS 的公式中看不出哪些工作表属于外部工作簿，同名的会被当作本工作簿的；另存为 XLSX 可以区分。",
    tally("not_calculated", "有公式但没有保存计算结果，其值未知，不是 0；用 Excel 或 WPS 打开并保存后即有结果。"),
    tally("error", "是错误值。"),
  ].filter((finding) => typeof finding === "string");
}

export function damageIn({ sheets }: Workbook): string | undefined {
  const names = sheets.filter(({ damaged }) => damaged).map(({ name }) => `“${name}”`);
  return names.length > 0 ? `工作表${names.slice(0, 10).join("、")}已损坏，未能读取。` : undefined;
}
