import { parseArgs } from "node:util";
import { UsageError } from "./usage.ts";

export interface Arguments {
  positionals: string[];
  values: Record<string, string | boolean | (string | boolean)[] | undefined>;
}

/** `usage` is shown for any mistake. */
export function readArguments(
  args: string[],
  usage: string,
  [least, most]: [number, number],
  options: Record<string, { type: "string" | "boolean"; multiple?: boolean }> = {},
): Arguments {
  try {
    const parsed = parseArgs({ args, options, allowPositionals: true });
    if (parsed.positionals.length >= least && parsed.positionals.length <= most) return parsed;
  } catch {
    // The library's message is in English; the usage line says as much.
  }
  throw new UsageError(`用法：lvke-mcp ${usage}`);
}
