import { loadServers } from "../../servers/catalogue.ts";
import { type Loose, session } from "./session.ts";

/** One reference server with nothing imported. Use with `await using`. */
export async function referenceServer(name: string, settings: Record<string, string> = {}) {
  const inner = await session({ servers: await loadServers([name]), settings });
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
  };
}
