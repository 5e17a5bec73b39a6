// The files that a package becomes.
import type { NewFile } from "../../../runtime/deliver.ts";
import { utf8 } from "../../../runtime/json.ts";
import type { Stored } from "../../../runtime/workspace.ts";
import { indexRows } from "../../graph/model.ts";
import { SCAN_AXIS, TIME_AXIS } from "../../schedules/returns.ts";
import { fullTitle, type TableLayout } from "../../tables/layout.ts";
import { toCsv } from "../../tables/text_formats.ts";
import { workings, type WorkingsSheet } from "../../xlsx/placement.ts";
import { writeWorkbook, XLSX_TYPE } from "../../xlsx/workbook.ts";
import { YEAR_AXIS } from "../model/study.ts";
import { markOf, type Run } from "../run.ts";
import { type Package, renderPackage } from "./package.ts";
import { inputsTable, lineageTable } from "./provenance.ts";

/** The start of the run's id keeps the files of two runs of one project apart. */
export function fileStem({ id, content }: Stored<Run>, what: string): string {
  return [content.project.name, what, markOf(content), id.slice(4, 10)].filter(Boolean).join("_");
}

const WORKINGS: WorkingsSheet[] = [
  { id: "workings", title: "计算底稿", axis: YEAR_AXIS },
  { id: "return-workings", title: "收益率与回收期底稿", axis: TIME_AXIS },
  { id: "irr-scan", title: "内部收益率求根底稿", axis: SCAN_AXIS, transposed: true },
];

function labelledIfValues(table: TableLayout): TableLayout {
  if (!table.lines.some(({ cells }) => cells?.some((cell) => cell && "value" in cell))) return table;
  return { ...table, notes: [...table.notes ?? [], "本表是数值，不是公式：修改输入参数后不会更新，须重新运行模型。"] };
}

/** The package's tables with its inputs, workings and lineage, in the order of the sheets. */
export function workbookLayouts(tablesPackage: Package): TableLayout[] {
  const { run: { content: run }, layouts } = tablesPackage;
  const shown = layouts.map(labelledIfValues).toSpliced(1, 0, inputsTable(run));
  return [
    ...shown.toSpliced(-1, 0, ...workings(run.model, indexRows(run.model), shown, WORKINGS)),
    lineageTable(tablesPackage),
  ];
}

export async function workbookFile(tablesPackage: Package): Promise<NewFile> {
  const { run } = tablesPackage;
  const { model, project, indicators } = run.content;
  const bytes = await writeWorkbook({
    title: project.name,
    mark: markOf(run.content),
    model,
    tables: workbookLayouts(tablesPackage),
    names: Object.keys(indicators),
  });
  return { name: `${fileStem(run, "财务模型")}.xlsx`, mediaType: XLSX_TYPE, bytes };
}

/** With a byte order mark, without which Excel reads UTF-8 as the system's code page. */
export function csvFiles(tablesPackage: Package): Promise<NewFile[]> {
  const tables = renderPackage({ ...tablesPackage, layouts: [...tablesPackage.layouts, lineageTable(tablesPackage)] });
  return Promise.all(tables.map(async (table) => ({
    name: `${fullTitle(table)}.csv`,
    mediaType: "text/csv",
    bytes: utf8(`\uFEFF${await toCsv(table)}`),
  })));
}
