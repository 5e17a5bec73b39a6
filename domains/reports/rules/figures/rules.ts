import type { Location } from "../../../rules/rule.ts";
import type { ReportRule, Subject } from "../subject.ts";

export const FIGURE_RULES: readonly ReportRule[] = [
  { id: "R04", severity: "P0" as const, title: "手写的财务数字与测算结果一致" },
  { id: "R05", severity: "P1" as const, title: "重要数据注明来源，且与证据一致" },
  { id: "R06", severity: "P0" as const, title: "同一指标前后一致" },
  { id: "R07", severity: "P1" as const, title: "分项与合计、占比相符" },
].map((rule) => ({ ...rule, check: () => ({ result: "not_run", reason: "此项检查尚未提供。" }) }));

export function placeholderSuggestions(
  _subject: Subject,
): { location: Location; typed: string; placeholder: string }[] {
  return [];
}
