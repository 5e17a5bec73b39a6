import { readFile } from "node:fs/promises";
import ExcelJS from "exceljs";
import plant from "../../examples/plant.json" with { type: "json" };
import type { DeliveredFile } from "../../runtime/deliver.ts";
import { jsonBytes, type JsonObject } from "../../runtime/json.ts";
import { against, type Bench, medians, milliseconds, report } from "./harness.ts";

/** Recorded on a like machine, not measured here. */
const PYTHON_EDITION_RUN_MS = 112;

export async function benchFinance({ start }: Bench): Promise<void> {
  await using server = await start("finance-model,finance-tables");
  const runs: JsonObject[] = [];
  const [run] = await medians({ rounds: 100, warmUp: 20 }, (round) => {
    // A new price each time, so that each spec and run is really written.
    const spec = { ...plant, revenue: [{ ...plant.revenue[0], unit_price_yuan: 985 + round / 100 }] };
    return milliseconds(async () => runs.push(await server.call("finance_run_model", { spec })));
  });
  const faster = `${
    (PYTHON_EDITION_RUN_MS / run).toFixed(1)
  } times faster than the Python edition (${PYTHON_EDITION_RUN_MS} ms, recorded)`;
  report("warm finance_run_model, stored", `${run.toFixed(1)} ms, ${faster}; reply of ${jsonBytes(runs[0])} bytes`);

  const { files } = await server.call("tables_export_xlsx", { run_id: runs.at(-1)!.run_id });
  const sheets = await cellsIn((files as DeliveredFile[])[0].path!);
  const [ours, baseline] = await medians(
    { rounds: 21, warmUp: 5 },
    (round) =>
      milliseconds(async () => {
        await server.call("tables_render", { run_id: runs[round].run_id });
        await server.call("tables_export_xlsx", { run_id: runs[round].run_id });
      }),
    () => milliseconds(() => writePlainly(sheets)),
  );
  report(
    "warm render and XLSX export",
    against(ours, baseline, `exceljs alone on the same ${sheets.flat().length} cells, unstyled`),
  );
}

type PlacedValue = [row: number, column: number, value: ExcelJS.CellValue];

/** Every cell that the file holds, also the empty ones of a table's grid. */
async function cellsIn(path: string): Promise<PlacedValue[][]> {
  const book = await new ExcelJS.Workbook().xlsx.load(new Uint8Array(await readFile(path)).buffer);
  return book.worksheets.map((sheet) => {
    const cells: PlacedValue[] = [];
    sheet.eachRow((row, rowNumber) =>
      row.eachCell({ includeEmpty: true }, (cell, column) => {
        if (cell.master === cell && (cell.value !== null || cell.border)) {
          cells.push([rowNumber, column, cell.formula ? { formula: cell.formula, result: cell.result } : cell.value]);
        }
      })
    );
    return cells;
  });
}

async function writePlainly(sheets: PlacedValue[][]): Promise<void> {
  const book = new ExcelJS.Workbook();
  for (const [index, cells] of sheets.entries()) {
    const sheet = book.addWorksheet(String(index));
    for (const [row, column, value] of cells) sheet.getCell(row, column).value = value;
  }
  await book.xlsx.writeBuffer();
}
