// deno task cases [DIR]: runs every case file of a folder against the product.
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { caseFilesIn, judgeFile } from "./cases/folder.ts";

const PUBLISHED = fileURLToPath(new URL("../tests/cases/finance", import.meta.url));

function stop(message: string): never {
  console.error(message);
  Deno.exit(2);
}

if (Deno.args.length > 1) stop("usage: deno task cases [DIR]");
// A task runs in the project's root; INIT_CWD is where it was typed.
const folder = resolve(Deno.env.get("INIT_CWD") ?? ".", Deno.args[0] ?? PUBLISHED);
const files = await caseFilesIn(folder).catch((error: Error) => stop(`cannot read ${folder}: ${error.message}`));
if (files.length === 0) stop(`no case files (*.json) in ${folder}`);

const counts = { passed: 0, failed: 0, skipped: 0 };
for (const file of files) {
  const { result, reasons } = await judgeFile(join(folder, file));
  counts[result]++;
  console.log([`${result.padEnd(7)} ${file}`, ...reasons].join("\n          "));
}
console.log(`${counts.passed} passed, ${counts.failed} failed, ${counts.skipped} skipped`);
Deno.exit(counts.failed > 0 ? 1 : 0);
