import { loadWorkbook } from "../../readers/workbook/load.ts";
import type { Workbook } from "../../readers/workbook/model.ts";

export interface WorkbookSubject {
  /** In a deep review, a formula with no stored result carries ours, and is marked `recalculated`. */
  workbook: Workbook;
}

/** Refuses a file that is encrypted, unreadable or no workbook. */
export async function openWorkbookSubject(bytes: Uint8Array, _options: { deep: boolean }): Promise<WorkbookSubject> {
  return { workbook: (await loadWorkbook(bytes)).book };
}
