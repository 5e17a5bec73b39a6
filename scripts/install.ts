// Puts `lvke-mcp` on the PATH as a script that runs this checkout: deno task install [--root DIR]
import { join } from "node:path";
import { RUN_FLAGS } from "../commands/launch.ts";
import { ROOT } from "./build.ts";

const naming = ["--global", "--force", "--name", "lvke-mcp", "--config", join(ROOT, "deno.json")];
const args = ["install", ...naming, ...RUN_FLAGS, ...Deno.args, join(ROOT, "main.ts")];
Deno.exit((await new Deno.Command(Deno.execPath(), { args }).spawn().status).code);
