const BEIJING_OFFSET_MS = 8 * 3_600_000;

/** YYYY-MM-DD in China, wherever the host stands. */
export function dateInChina(now: Date): string {
  return new Date(now.getTime() + BEIJING_OFFSET_MS).toISOString().slice(0, 10);
}
