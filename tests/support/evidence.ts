import { Buffer } from "node:buffer";
import { loadServers } from "../../servers/catalogue.ts";
import { type Loose, session } from "./session.ts";

/** A session with short ways from a file's content to its candidates. Use with `await using`. */
export async function analysis(settings: Record<string, string> = {}) {
  const servers = await loadServers(["lvke-source-files", "lvke-data-acquisition", "lvke-data-analysis"]);
  const s = await session({ settings, servers });

  async function file(original_filename: string, content: string | Uint8Array): Promise<string> {
    const content_base64 = Buffer.from(content).toString("base64");
    return (await s.ok("source_import_content", { original_filename, content_base64 })).file_id;
  }

  async function task(...file_ids: string[]): Promise<string> {
    return (await s.ok("analysis_ingest", { file_ids })).analysis_task_id;
  }

  /** The first page, with the lists of all pages. */
  async function whole(name: string, args: object): Promise<Loose> {
    const reply = await s.call(name, args);
    for (let cursor = reply.next_cursor; cursor;) {
      const next = await s.call(name, { ...args, cursor });
      for (const list of Object.keys(next.counts)) reply[list].push(...next[list]);
      cursor = next.next_cursor;
    }
    if (s.logged.length > 0) throw new Error(s.logged.join("\n"));
    return reply;
  }

  async function extract(name: string, content: string | Uint8Array, ...field_specs: object[]): Promise<Loose> {
    const analysis_task_id = await task(await file(name, content));
    return { analysis_task_id, ...await whole("analysis_extract_candidates", { analysis_task_id, field_specs }) };
  }

  return { ...s, file, task, whole, extract };
}

export const field = (field: string, expected_unit?: string, more = {}) => ({ field, expected_unit, ...more });

/** Each number found, with its period and scope. */
export const numbers = ({ fact_candidates }: Loose, name?: string): string[] =>
  fact_candidates.filter((each: Loose) => each.numeric_value !== null && (!name || each.field === name))
    .map(({ numeric_value, period, scope }: Loose) => [String(numeric_value), period, scope].filter(Boolean).join(" "));
