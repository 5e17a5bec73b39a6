import { parseArgs } from "node:util";
import { utf8 } from "../runtime/json.ts";
import { nearest } from "../runtime/nearest.ts";
import { writeAll } from "../runtime/store/files.ts";

/** The command line itself is wrong: exit code 2. */
export class UsageError extends Error {}

export function unknownName(what: string, given: string, names: readonly string[]): UsageError {
  return new UsageError(`没有名为“${given}”的${what}，是否想用 ${nearest(given, names)[0]}？`);
}

export interface Arguments {
  positionals: string[];
  values: Record<string, string | boolean | undefined>;
}

/** `usage` is shown for any mistake. */
export function readArguments(
  args: string[],
  usage: string,
  [least, most]: [number, number],
  options: Record<string, { type: "string" | "boolean" }> = {},
): Arguments {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    if (parsed.positionals.length >= least && parsed.positionals.length <= most) return parsed;
  } catch {
    // The library's message is in English; the usage line says as much.
  }
  throw new UsageError(`用法：lvke-mcp ${usage}`);
}

export function print(text: string): void {
  try {
    writeAll(Deno.stdout, utf8(`${text}\n`));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
