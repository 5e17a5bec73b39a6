// What the finance rules read, from one of our runs or from anyone's workbook.
import type { WorkspaceReader } from "../../../runtime/workspace.ts";
import type { TablesPackage } from "../../finance/records.ts";
import type { Run } from "../../finance/run.ts";
import { openPackage } from "../../finance/tables/package.ts";
import type { Workbook } from "../../readers/workbook/model.ts";

export interface FinanceSubject {
  run?: Run;
  workbook?: Workbook;
}

export async function financeOfRun(workspace: WorkspaceReader, tables: TablesPackage): Promise<FinanceSubject> {
  return { run: (await openPackage(workspace, tables)).run.content };
}

export function financeOfWorkbook(workbook: Workbook): FinanceSubject {
  return { workbook };
}
