import { join } from "node:path";
import { ROOT } from "./build.ts";
import { generatedFiles } from "./generated.ts";

for (const [path, text] of Object.entries(await generatedFiles())) await Deno.writeTextFile(join(ROOT, path), text);
