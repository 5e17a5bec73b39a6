// The first step of every build: the sources and their npm packages as plain modules.
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";
import { ROOT, run } from "./build.ts";

/**
 * Replaces `folder` with the bundle of `entry`, and returns the module to start. Each dynamic import becomes a chunk
 * that loads on first use.
 */
export async function bundle(entry: string, folder: string): Promise<string> {
  await rm(folder, { recursive: true, force: true });
  const options = ["--quiet", "--config", join(ROOT, "deno.json"), "--minify", "--code-splitting", "--outdir", folder];
  await run(Deno.execPath(), ["bundle", ...options, entry]);
  return join(folder, basename(entry).replace(/\.ts$/, ".js"));
}
