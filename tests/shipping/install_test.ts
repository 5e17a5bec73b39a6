// The main job, outside the checkout.
import assert from "node:assert/strict";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/process.ts";
import { scratchFolder } from "../support/session.ts";

async function run(cwd: string, command: string, ...args: string[]) {
  const { success, stdout, stderr } = await new Deno.Command(command, { args, cwd }).output();
  assert.ok(success, `${command} ${args.join(" ")}\n${new TextDecoder().decode(stderr)}`);
  return new TextDecoder().decode(stdout);
}

Deno.test("deno install, from a clone of a git URL, gives a command that writes the workbook", async () => {
  await using folder = await scratchFolder();
  const [origin, clone, work] = ["origin", "clone", "work"].map((name) => join(folder.path, name));
  // What is on disk, committed or not.
  for (
    const name of [
      "main.ts",
      "deno.json",
      "deno.lock",
      "commands",
      "domains",
      "examples",
      "manifests",
      "runtime",
      "scripts",
      "servers",
    ]
  ) {
    cpSync(join(ROOT, name), join(origin, name), { recursive: true });
  }
  await run(origin, "git", "init", "-q");
  await run(origin, "git", "add", ".");
  await run(origin, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "test");
  await run(folder.path, "git", "clone", "-q", `file://${origin}`, clone);
  await run(clone, Deno.execPath(), "task", "install", "--root", folder.path);

  await Deno.mkdir(work);
  const printed = await run(
    work,
    join(folder.path, "bin/lvke-mcp"),
    "model",
    join(clone, "examples/plant.json"),
    "--out",
    ".",
  );
  assert.match(printed, /内部收益率/);
  assert.match(readdirSync(work).join(), /^[^,]+\.xlsx$/);
});
