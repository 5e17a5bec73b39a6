// A file that is being imported, read in the parsing thread.
import type { Context } from "../../runtime/tool.ts";
import type { FileReading } from "../readers/read.ts";
import type { FileType } from "../readers/reading.ts";
import type { GivenFile } from "../sources/local.ts";
import { readInThread, screenInThread } from "../sources/parse_thread.ts";
import { decodePiece } from "../sources/pieces.ts";

export function isSpreadsheet(type: FileType): boolean {
  return ["xlsx", "xlsm", "xls", "csv"].includes(type);
}

/** Where a table is expected, plain text is one too: a spreadsheet's "Unicode text" is named .txt. */
export async function readGiven(
  { name, bytes }: GivenFile,
  context: Pick<Context, "config" | "checkpoint">,
  expected?: "table",
): Promise<FileReading> {
  const detected = await screenInThread(bytes, name, context);
  const type = expected && detected === "text" ? "csv" : detected;
  const { summary, pieces } = await readInThread(bytes, type, {}, context);
  return { ...summary, blocks: pieces.flatMap(decodePiece) };
}
