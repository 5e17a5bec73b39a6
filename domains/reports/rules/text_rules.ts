// The report rules that read words and structure, not figures.
import type { ReportRule } from "./subject.ts";

export const TEXT_RULES: readonly ReportRule[] = [];
