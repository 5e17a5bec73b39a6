// As much of node:sqlite as the full-text index uses, over SQLite in WebAssembly.
import fs from "node:fs";
import type { Database, JSValue } from "node-sqlite3-wasm";
import wasm from "node-sqlite3-wasm/dist/node-sqlite3-wasm.wasm" with { type: "bytes" };

/** The library reads its WebAssembly from beside itself as it loads, and a binary has no such folder. */
async function load(): Promise<typeof Database> {
  const { readFileSync } = fs;
  const withWasm = (...given: Parameters<typeof readFileSync>): unknown =>
    given[0] === "/node-sqlite3-wasm.wasm" ? wasm : readFileSync(...given);
  Object.assign(globalThis, { __dirname: "" });
  Object.assign(fs, { readFileSync: withWasm });
  try {
    return (await import("node-sqlite3-wasm")).default.Database;
  } finally {
    Object.assign(fs, { readFileSync });
  }
}

// The library gives a position as a bigint, which the old runtime takes for none.
const { readSync } = fs;
Object.assign(fs, {
  readSync: (...given: unknown[]): number =>
    Reflect.apply(readSync, fs, given.map((each) => typeof each === "bigint" ? Number(each) : each)),
});

const WasmDatabase = await load();

export class DatabaseSync {
  readonly #db: Database;

  /**
   * The caller holds the system's lock, so the library's own, a folder, can only be that of a killed process. The
   * library never rolls a journal back, so what such a process half wrote is deleted, to be rebuilt.
   */
  constructor(path: string) {
    const leftovers = [...fs.existsSync(`${path}-journal`) ? [path, `${path}-journal`] : [], `${path}.lock`];
    for (const each of leftovers) fs.rmSync(each, { force: true, recursive: true });
    this.#db = new WasmDatabase(path);
  }

  exec(sql: string): void {
    this.#db.exec(sql);
  }

  /** Each run prepares it again, since a statement that is kept must be finalized by hand. */
  prepare(sql: string): Record<"all" | "run", (...values: JSValue[]) => unknown> {
    return { all: (...values) => this.#db.all(sql, values), run: (...values) => this.#db.run(sql, values) };
  }

  close(): void {
    this.#db.close();
  }
}
