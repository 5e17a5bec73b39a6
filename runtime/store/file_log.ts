import { utf8 } from "../json.ts";
import { locked, unlessMissing, withFile, writeAll } from "./files.ts";

const OFFSET_BYTES = 8;

/**
 * Lines in `<base>.jsonl`, and the offset at which each ends in `<base>.idx`, so that any page is two seeks away.
 * A line exists once its offset is written; what a killed writer left beyond the last offset is written over.
 */
export class FileLog {
  constructor(private readonly base: string) {}

  length(): number {
    return Math.floor((unlessMissing(() => Deno.statSync(`${this.base}.idx`).size) ?? 0) / OFFSET_BYTES);
  }

  read(from: number, limit: number): string[] {
    const to = Math.min(this.length(), from + limit);
    if (to <= from) return [];
    const start = this.#offsetAfter(from);
    const bytes = readRange(`${this.base}.jsonl`, start, this.#offsetAfter(to) - start);
    const lines = new TextDecoder().decode(bytes).split("\n").slice(0, -1);
    return Array.from({ length: to - from }, (_, index) => lines[index] ?? "");
  }

  locked<T>(write: () => T): T {
    return locked(`${this.base}.lock`, write);
  }

  /** Makes `line` entry number `position`, and the last. Call it under `locked`. */
  writeAt(position: number, line: string): void {
    const start = this.#offsetAfter(position);
    const bytes = utf8(`${line}\n`);
    const end = new DataView(new ArrayBuffer(OFFSET_BYTES));
    end.setBigUint64(0, BigInt(start + bytes.length));
    if (position < this.length()) Deno.truncateSync(`${this.base}.idx`, position * OFFSET_BYTES);
    replaceTail(`${this.base}.jsonl`, start, bytes);
    replaceTail(`${this.base}.idx`, position * OFFSET_BYTES, new Uint8Array(end.buffer));
  }

  #offsetAfter(lines: number): number {
    if (lines === 0) return 0;
    const bytes = readRange(`${this.base}.idx`, (lines - 1) * OFFSET_BYTES, OFFSET_BYTES);
    return Number(new DataView(bytes.buffer).getBigUint64(0));
  }
}

function readRange(path: string, start: number, length: number): Uint8Array {
  return withFile(path, { read: true }, (file) => {
    const bytes = new Uint8Array(length);
    file.seekSync(start, Deno.SeekMode.Start);
    for (let filled = 0; filled < length;) {
      const count = file.readSync(bytes.subarray(filled));
      // Someone has cut the file short.
      if (count === null) return bytes.subarray(0, filled);
      filled += count;
    }
    return bytes;
  });
}

function replaceTail(path: string, start: number, bytes: Uint8Array): void {
  withFile(path, { write: true, create: true }, (file) => {
    file.truncateSync(start);
    file.seekSync(start, Deno.SeekMode.Start);
    writeAll(file, bytes);
    file.syncDataSync();
  });
}
