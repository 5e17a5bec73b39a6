// What a bound run gives a report: its figures, tables and charts.
import { Refusal } from "../../runtime/outcome.ts";
import type { Stored, WorkspaceReader } from "../../runtime/workspace.ts";
import type { Chart } from "../charts/chart.ts";
import { chartsOf } from "../finance/charts.ts";
import { type Figures, figuresOf } from "../finance/figures.ts";
import { PACKAGES } from "../finance/records.ts";
import type { Run } from "../finance/run.ts";
import { openPackage } from "../finance/tables/package.ts";
import type { TableLayout } from "../tables/layout.ts";
import { renderTable, type Table } from "../tables/render.ts";
import { indexRows } from "../graph/model.ts";
import type { FinanceBinding } from "./records.ts";

export interface Appraisal {
  kind: FinanceBinding["kind"];
  run: Stored<Run>;
  figures: Figures;
  layouts: TableLayout[];
  /** The 附表, each with its number. */
  appendix: TableLayout[];
  charts: Chart[];
  render(layout: TableLayout): Table;
}

/** The statements that have no number of their own follow the thirteen tables. */
function numberedAppendix(tables: readonly TableLayout[]): TableLayout[] {
  let last = 0;
  return tables.filter(({ id }) => id !== "key-indicators" && id !== "checks").map((table) => {
    last = table.number ? parseInt(table.number.slice(2)) : last + 1;
    return { ...table, number: table.number ?? `附表${last}` };
  });
}

export async function openAppraisal(
  workspace: WorkspaceReader,
  { run_id, package_id }: Omit<FinanceBinding, "kind">,
): Promise<Appraisal> {
  const tables = package_id ? (await workspace.get(PACKAGES, package_id)).content : { run_id, analysis_ids: [] };
  if (tables.run_id !== run_id) {
    await workspace.getAny(run_id);
    throw new Refusal("finance_binding_mismatch", `报表包 ${package_id} 出自 ${tables.run_id}，不是 ${run_id}。`, {
      next: [{ tool: "tables_render", arguments: { run_id }, reason: "为这次测算生成报表包" }],
    });
  }
  const { run, analyses, layouts } = await openPackage(workspace, tables);
  const { model } = run.content;
  const rows = indexRows(model);
  return {
    kind: "generic_feasibility",
    run,
    figures: figuresOf(run.content),
    layouts,
    appendix: numberedAppendix(run.content.tables),
    charts: chartsOf(run.content, analyses.map(({ content }) => content)),
    render: (layout) => renderTable(layout, model, rows),
  };
}
