import { LOG_LEVELS, type LogLevel } from "./config.ts";

/** Messages never hold a tool's input or output. */
export type Log = (level: LogLevel, server: string, message: string) => void;

export function stderrLog(threshold: LogLevel): Log {
  return (level, server, message) => {
    if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(threshold)) return;
    console.error(`[mcp-${server}] ${level.toUpperCase()} ${message}`);
  };
}
