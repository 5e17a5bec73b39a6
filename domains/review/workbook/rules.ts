import type { Rule } from "../../rules/rule.ts";
import type { WorkbookSubject } from "./subject.ts";

export const WORKBOOK_RULES: readonly Rule<WorkbookSubject>[] = [];
