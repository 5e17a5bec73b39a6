import assert from "node:assert/strict";
import { join } from "node:path";
import { installation } from "../support/process.ts";
import { httpClient } from "../support/service.ts";
import { inline } from "../support/source_files.ts";

Deno.test("an operator creates a token, serves, revokes it, and moves the workspace to another store", async () => {
  await using lvke = await installation();
  assert.match((await lvke.run(["serve", "--port", "0", "finance-calc"])).stderr, /token create/);
  const created = await lvke.run(["token", "create", "王工", "--role", "author", "--workspace", "甲", "乙"]);
  const token = created.stdout.trim();
  const { url } = await lvke.serve("source-files");
  await using client = await httpClient(`${url}/mcp/source-files`, token);
  const upload = inline("说明.txt", "正文", { workspace_id: "乙", parse_immediately: false });
  await client.ok("source_import_content", upload);
  await lvke.run(["token", "revoke", "王工"]);
  await assert.rejects(client.call("source_import_content", upload));
  assert.match((await lvke.run(["token", "list"])).stdout, /^王工\tauthor\t甲,乙\t\S+\t已吊销/);

  const archive = join(lvke.cwd, "乙.lvke");
  const [hash] = /[0-9a-f]{64}/.exec((await lvke.run(["workspace", "export", "乙", archive])).stdout)!;
  await using other = await installation();
  const cut = join(lvke.cwd, "cut.lvke");
  await Deno.writeFile(cut, (await Deno.readFile(archive)).slice(0, -40));
  assert.match((await other.run(["workspace", "import", cut])).stderr, /未导入任何内容/);
  assert.match((await other.run(["workspace", "import", archive])).stdout, new RegExp(hash));
  assert.match((await other.run(["verify"])).stdout, /^乙：完好。2 个对象，1 个文件，审计链 1 条/);
});
