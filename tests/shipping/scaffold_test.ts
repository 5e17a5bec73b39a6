import assert from "node:assert/strict";
import { join } from "node:path";
import { connect, ROOT } from "../support/process.ts";
import { type Loose, scratchFolder } from "../support/session.ts";

Deno.test("the scaffold server shakes hands, lists, stores and serves its resources", async () => {
  await using folder = await scratchFolder();
  const { client, ok, close } = await connect({
    command: Deno.execPath(),
    args: ["run", "--quiet", "-A", "examples/scaffold/main.ts"],
    cwd: ROOT,
    env: { ...Deno.env.toObject(), LVKE_MCP_DATA_DIR: join(folder.path, "data") },
  });
  await using _connection = { [Symbol.asyncDispose]: close };
  assert.equal(client.getServerVersion().name, "lvke-scaffold");
  assert.deepEqual((await client.listTools()).tools.map(({ name }: Loose) => name).slice(0, 2), [
    "visit_record",
    "visit_get",
  ]);
  const visit = { site: "东厂址", notes: "地势平坦" };
  const { next_actions: [next], resource_uris: [uri] } = await ok("visit_record", visit);
  assert.partialDeepStrictEqual(await ok(next.tool, next.arguments), visit);
  assert.ok((await client.listResources()).resources.some((resource: Loose) => resource.uri === uri));
  assert.deepEqual(JSON.parse((await client.readResource({ uri })).contents[0].text).content, visit);
});
