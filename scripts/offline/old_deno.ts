import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { exists } from "../../runtime/store/files.ts";
import { BuildError, run } from "../build.ts";

/** The newest release on conda-forge that is its own base binary, and so compiles without a download. */
export const OLD_VERSION = "1.41.0";

export const CACHE: string = join(Deno.env.get("XDG_CACHE_HOME") || join(homedir(), ".cache"), "lvke-mcp");

/** The given executable, or else one that micromamba installs into the cache on first use. */
export async function oldDeno(given: string | undefined): Promise<string> {
  const path = given === undefined ? await installed() : resolve(given);
  if (exists(path) && (await run(path, ["--version"])).startsWith(`deno ${OLD_VERSION} `)) return path;
  throw new BuildError(`${path} is not Deno ${OLD_VERSION}.`);
}

async function installed(): Promise<string> {
  const prefix = join(CACHE, `deno-${OLD_VERSION}`);
  const path = join(prefix, "bin", "deno");
  if (exists(path)) return path;
  try {
    await run("micromamba", ["create", "-y", "-p", prefix, "-c", "conda-forge", `deno=${OLD_VERSION}`]);
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound)) throw error;
    throw new BuildError(
      `micromamba is not on PATH. Install it so that Deno ${OLD_VERSION} can be fetched from conda-forge, ` +
        "or name that Deno yourself: deno task compile:offline --deno PATH",
    );
  }
  return path;
}
