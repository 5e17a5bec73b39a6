// A text composed and put through the report rules. Every tool that speaks of issues takes them from here.
import type { WorkspaceReader } from "../../runtime/workspace.ts";
import type { StyleName } from "../docx/numbering.ts";
import { type Issue, type RuleOutcome, runRules } from "../rules/rule.ts";
import type { Bindings } from "./bindings.ts";
import { compose, type Printout } from "./printing/compose.ts";
import type { Section } from "./records.ts";
import { REPORT_RULES } from "./rules/catalogue.ts";
import type { Subject } from "./rules/subject.ts";

export interface Validated {
  sections: readonly Section[];
  bindings: Bindings;
  printout: Printout;
  subject: Subject;
  outcomes: RuleOutcome[];
  issues: Issue[];
}

/** `today` is YYYY-MM-DD. */
export function subjectOf({ manuscript, sources }: Printout, bindings: Bindings, today: string): Subject {
  const { preparation: { content: { outline, project } }, appraisal, packs, research } = bindings;
  return { manuscript, today, outline, project, figures: appraisal?.figures, packs, research, sources };
}

export async function validate(
  workspace: WorkspaceReader,
  sections: readonly Section[],
  bindings: Bindings,
  today: string,
  style?: StyleName,
): Promise<Validated> {
  const printout = await compose(workspace, sections, bindings, style);
  const subject = subjectOf(printout, bindings, today);
  return { sections, bindings, printout, subject, ...runRules(REPORT_RULES, subject) };
}
