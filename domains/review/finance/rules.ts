import type { Rule } from "../../rules/rule.ts";
import type { FinanceSubject } from "./subject.ts";

export const FINANCE_RULES: readonly Rule<FinanceSubject>[] = [];

/** For workbooks only. */
export const FINANCE_SHEET_RULES: readonly Rule<FinanceSubject>[] = [];
