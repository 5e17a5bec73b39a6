// File operations that leave a whole file or none.
import { dirname } from "node:path";

export function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound) return undefined;
    throw error;
  }
}

export function exists(path: string): boolean {
  return unlessMissing(() => Deno.lstatSync(path)) !== undefined;
}

export function writeAll(file: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += file.writeSync(bytes.subarray(written));
}

export function withFile<T>(path: string, options: Deno.OpenOptions, use: (file: Deno.FsFile) => T): T {
  if (options.create || options.createNew) Deno.mkdirSync(dirname(path), { recursive: true });
  const file = Deno.openSync(path, options);
  try {
    return use(file);
  } finally {
    file.close();
  }
}

/** Runs `write` under the operating system's lock. It is synchronous, so no lock is ever held across an await. */
export function locked<T>(lockPath: string, write: () => T): T {
  return withFile(lockPath, { write: true, create: true }, (lock) => {
    lock.lockSync(true);
    return write();
  });
}

/** Writes and syncs the bytes beside `path`, then lets `publish` rename them. What it leaves unpublished is removed. */
export function staged<T>(path: string, bytes: Uint8Array, publish: (temporary: string) => T): T {
  const temporary = `${path}.${crypto.randomUUID().slice(0, 8)}.tmp`;
  try {
    withFile(temporary, { write: true, createNew: true }, (file) => {
      writeAll(file, bytes);
      file.syncDataSync();
    });
    return publish(temporary);
  } finally {
    if (exists(temporary)) Deno.removeSync(temporary);
  }
}

export function writeWhole(path: string, bytes: Uint8Array): void {
  staged(path, bytes, (temporary) => Deno.renameSync(temporary, path));
}
