// The chunks of an open upload, as files named for their range. The files are the only record of what has arrived,
// so a cleared scratch folder shows as gaps and never as a wrong file.
import { join } from "node:path";
import type { Config } from "../../runtime/config.ts";
import { unlessMissing, writeWhole } from "../../runtime/store/files.ts";

/** From `start` up to, and not including, `end`. */
export interface Range {
  start: number;
  end: number;
}

function entriesOf(folder: string): string[] {
  return unlessMissing(() => [...Deno.readDirSync(folder)].map(({ name }) => name)) ?? [];
}

function remove(folder: string): void {
  unlessMissing(() => Deno.removeSync(folder, { recursive: true }));
}

export class Staging {
  readonly #parent: string;
  readonly #folder: string;

  constructor({ tempDir }: Config, workspaceId: string, uploadId: string) {
    this.#parent = join(tempDir, "uploads", workspaceId);
    this.#folder = join(this.#parent, uploadId);
  }

  gaps(size: number): Range[] {
    const gaps: Range[] = [];
    let covered = 0;
    for (const { start, end } of [...this.#ranges(), { start: size, end: size }]) {
      if (start > covered) gaps.push({ start: covered, end: start });
      covered = Math.max(covered, end);
    }
    return gaps;
  }

  /** Stores the chunk, or returns the range of an earlier one that it contradicts. */
  add(start: number, bytes: Uint8Array): Range | undefined {
    const end = start + bytes.length;
    const overlapping = this.#ranges().filter((range) => range.start < end && start < range.end);
    const contradicted = overlapping.find((range) =>
      this.#read(range).subarray(Math.max(0, start - range.start), end - range.start)
        .some((byte, index) => byte !== bytes[Math.max(0, range.start - start) + index])
    );
    if (!contradicted) writeWhole(this.#path({ start, end }), bytes);
    return contradicted;
  }

  join(size: number): Uint8Array {
    const whole = new Uint8Array(size);
    for (const range of this.#ranges()) whole.set(this.#read(range), range.start);
    return whole;
  }

  clear(): void {
    remove(this.#folder);
  }

  /** The uploads of this workspace that have anything staged. */
  neighbours(): string[] {
    return entriesOf(this.#parent).filter((name) => /^ups_[0-9a-f]{24}$/.test(name));
  }

  #ranges(): Range[] {
    return entriesOf(this.#folder).filter((name) => /^\d+-\d+$/.test(name))
      .map((name) => name.split("-").map(Number))
      .map(([start, end]) => ({ start, end }))
      .sort((a, b) => a.start - b.start);
  }

  #path({ start, end }: Range): string {
    return join(this.#folder, `${start}-${end}`);
  }

  #read(range: Range): Uint8Array {
    return Deno.readFileSync(this.#path(range));
  }
}
