import { Buffer } from "node:buffer";
import { createHash } from "node:crypto";
import type { Loose } from "./session.ts";

export const base64 = (content: string | Uint8Array) => Buffer.from(content).toString("base64");
export const digest = (content: string | Uint8Array) => createHash("sha256").update(content).digest("hex");

/** The arguments of `source_import_content`. */
export function inline(original_filename: string, content: string | Uint8Array, rest: object = {}) {
  return { original_filename, content_base64: base64(content), ...rest };
}

/** Every block of a file, page by page, with the parts of a long one joined. */
export async function allBlocks(call: (name: string, args: object) => Promise<Loose>, file_id: string) {
  const blocks: Loose[] = [];
  let cursor;
  do {
    const reply: Loose = await call("source_file_get", { file_id, cursor });
    for (const block of reply.blocks) {
      if (block.text_offset) blocks.at(-1).text += block.text;
      else blocks.push(block);
    }
    cursor = reply.next_cursor;
  } while (cursor);
  return blocks;
}
