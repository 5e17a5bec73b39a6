import { utf8 } from "../runtime/json.ts";
import { nearest } from "../runtime/nearest.ts";
import { writeAll } from "../runtime/store/files.ts";

/** The command line itself is wrong: exit code 2. */
export class UsageError extends Error {}

export function unknownName(what: string, given: string, names: readonly string[]): UsageError {
  return new UsageError(`没有名为“${given}”的${what}，是否想用 ${nearest(given, names)[0]}？`);
}

export function print(text: string): void {
  try {
    writeAll(Deno.stdout, utf8(`${text}\n`));
  } catch (error) {
    if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
  }
}
