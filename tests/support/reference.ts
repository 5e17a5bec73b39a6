import { loadServers } from "../../servers/catalogue.ts";
import { type Loose, session } from "./session.ts";

/** Reference servers, `a` or `a,b`, with nothing imported. Use with `await using`. */
export async function referenceServer(names: string, settings: Record<string, string> = {}) {
  const inner = await session({ servers: await loadServers(names.split(",")), settings });
  await Deno.mkdir(`${inner.path}/inbox`);
  return {
    ...inner,
    data: async (tool: string, args: object = {}): Promise<Loose> => (await inner.ok(tool, args)).data,
    /** Saves a file in the inbox and gives it to an import tool. */
    async load(tool: string, content: string | Uint8Array, args: object = {}, file = "table.csv"): Promise<Loose> {
      const local_path = `${inner.path}/inbox/${file}`;
      await Deno.writeFile(local_path, typeof content === "string" ? new TextEncoder().encode(content) : content);
      return inner.call(tool, { local_path, ...args });
    },
    /** Makes it noon of that day in China. */
    setToday(date: string) {
      inner.host.now = () => new Date(`${date}T12:00:00+08:00`);
    },
  };
}

/** Added, updated, unchanged and rejected. */
export const countsOf = ({ data }: Loose) => [data.added, data.updated, data.unchanged, data.rejected];

export const rejectedRows = ({ data }: Loose) => data.rejections.map(({ row }: Loose) => row);

export const valuesOf = (items: Loose[], key: string) => items.map((item) => item[key]);

/** Text that would mean something to FTS5, SQL or a regular expression. */
export const SYNTAX = [
  '"',
  "*",
  "NEAR(甲 乙)",
  "tokens: ^甲*",
  '甲" OR "光伏',
  "'; DROP TABLE passages; --",
  "' OR 1=1 --",
  "(.*)+[",
  "%",
];
