import { homedir } from "node:os";
import { join, resolve } from "node:path";

export const LOG_LEVELS = ["debug", "info", "warning", "error"] as const;
export type LogLevel = typeof LOG_LEVELS[number];

export interface Config {
  dataDir: string;
  tempDir: string;
  outputDir: string;
  logLevel: LogLevel;
  /** Who is recorded when a call names no actor. */
  actor: string | undefined;
  /** `formal` refuses unconfirmed specs and draft exports. */
  profile: "core" | "formal";
}

export class ConfigError extends Error {}

/** The only place that reads the environment. `variable` is given the full `LVKE_MCP_…` name. */
export function readConfig(variable: (name: string) => string | undefined = (name) => Deno.env.get(name)): Config {
  const setting = (name: string): string | undefined => variable(`LVKE_MCP_${name}`)?.trim() || undefined;
  // Client configuration files are not read by a shell, so nothing else would expand the tilde.
  const folder = (name: string, fallback: string): string =>
    resolve((setting(name) ?? fallback).replace(/^~(?=$|[\\/])/, () => homedir()));
  const choice = <T extends string>(name: string, allowed: readonly T[], fallback: T): T => {
    const given = setting(name) ?? fallback;
    const match = allowed.find((value) => value === given.toLowerCase());
    if (!match) throw new ConfigError(`LVKE_MCP_${name} 的值“${given}”无效，可选：${allowed.join("、")}。`);
    return match;
  };

  const dataDir = folder("DATA_DIR", "~/.lvke");
  return {
    dataDir,
    tempDir: folder("TEMP_DIR", join(dataDir, "tmp")),
    outputDir: folder("OUTPUT_DIR", join(dataDir, "deliverables")),
    logLevel: choice("LOG_LEVEL", LOG_LEVELS, "info"),
    actor: setting("ACTOR"),
    profile: choice("PROFILE", ["core", "formal"], "core"),
  };
}
