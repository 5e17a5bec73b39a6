import { runCommandLine } from "./commands/dispatch.ts";

const exitCode = await runCommandLine(Deno.args);
// A server returns no code: it runs until its client goes.
if (exitCode !== undefined) Deno.exit(exitCode);
