import { basename } from "node:path";
import { VERDICTS } from "../domains/review/exports/wording.ts";
import { placeOf } from "../domains/review/findings.ts";
import { isActive, openReview, type State } from "../domains/review/state.ts";
import { WORKBOOK_TYPES } from "../domains/review/targets.ts";
import { historyOf } from "../domains/sources/records.ts";
import { countBySeverity } from "../domains/rules/rule.ts";
import type { Config } from "../runtime/config.ts";
import { localHost, openToRead } from "../runtime/host.ts";
import type { JsonObject } from "../runtime/json.ts";
import { Refusal } from "../runtime/outcome.ts";
import { readArguments } from "./arguments.ts";
import type { Command } from "./dispatch.ts";
import { inScratch, openSession, printFiles, succeeded, yielding } from "./session.ts";
import { print } from "./usage.ts";

const FINDINGS_PRINTED = 40;

/** A file's own words could otherwise move a terminal's cursor. */
function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ");
}

export function summaryOf({ preparation, verdict, findings, outcomes }: State): string {
  const counts = Object.entries(countBySeverity(findings.filter(isActive))).filter(([, count]) => count > 0);
  const notRun = outcomes.filter(({ result }) => result === "not_run").map(({ rule }) => rule);
  return [
    `${preparation.content.target.components.map(({ title }) => title).join("、")}：${VERDICTS[verdict]}，${
      counts.map(([severity, count]) => `${severity} ${count} 项`).join("，") || "未发现问题"
    }`,
    ...findings.slice(0, FINDINGS_PRINTED).flatMap(({ severity, rule, component, location, message }) => [
      `  ${severity} ${rule} ${[component, placeOf(location)].filter(Boolean).join(" ")}`,
      `     ${message}`,
    ]),
    ...findings.length > FINDINGS_PRINTED ? [`  另有 ${findings.length - FINDINGS_PRINTED} 项见审查报告。`] : [],
    ...notRun.length > 0 ? [`  未能检查：${notRun.join("、")}，原因见审查报告。`] : [],
  ].map(oneLine).join("\n");
}

/** Returns whether every file could be reviewed. One that cannot does not stop the others. */
async function reviewFiles(paths: readonly string[], together: boolean, config: Config): Promise<boolean> {
  const call = await openSession(config, ["lvke-source-files", "lvke-deliverable-review"]);
  const workspace = openToRead(localHost(config, "cli"), "default");

  async function imported(local_path: string): Promise<JsonObject> {
    const source_file_id = yielding("file_id", await call("source_import_local_path", { local_path }));
    const { type } = await historyOf(workspace, source_file_id);
    return {
      target_type: WORKBOOK_TYPES.includes(type) ? "finance_xlsx" : "report_docx",
      target_id: source_file_id,
      source_file_id,
    };
  }

  let allReviewed = true;
  for (const set of together ? [paths] : paths.map((path) => [path])) {
    try {
      const components: JsonObject[] = [];
      for (const path of set) components.push(await imported(path));
      const target = together
        ? { target_type: "combined_deliverable", target_id: "成套文件", components }
        : components[0];
      const { review_preparation_id } = succeeded(await call("review_prepare", { target }));
      const review_id = yielding("review_id", await call("review_start", { review_preparation_id }));
      print(summaryOf(await openReview(workspace, review_id, new Date())));
      printFiles(succeeded(await call("review_export", { review_id, formats: ["docx", "xlsx"] })));
      print("");
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      console.error(`${set.map((path) => basename(path)).join("、")} 未能审查：${error.message}`);
      allReviewed = false;
    }
  }
  return allReviewed;
}

export const review: Command = async (args, config) => {
  const { positionals, values } = readArguments(args, "review <文件>... [--together] [--out 目录]", [1, Infinity], {
    out: { type: "string" },
    together: { type: "boolean" },
  });
  const out = String(values.out ?? config.outputDir);
  return await inScratch(config, out, (scratch) => reviewFiles(positionals, values.together === true, scratch)) ? 0 : 1;
};
