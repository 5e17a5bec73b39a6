/** Of a kind, a stream or anything in scratch space. */
export const STORED_NAME = /^[a-z0-9_-]+(\/[a-z0-9_-]+)*$/;
export const SHA256 = /^[0-9a-f]{64}$/;

/** When and by whom something was recorded. It stays outside objects, so that the same work keeps one id. */
export interface Stamp {
  at: string;
  actor?: string;
}

export interface Listing extends Stamp {
  id: string;
  /** Repeated here so that what rests on an object is found without opening every other. */
  parents?: readonly string[];
}

/**
 * The bytes of one workspace. A store keeps and returns them; `Workspace` gives them ids, checks hashes and formats.
 * Every write is whole or absent, also when the process is killed.
 */
export interface WorkspaceStore {
  /** Stores the object and lists it under its kind, once however often it is put. */
  putObject(kind: string, listing: Listing, bytes: Uint8Array): Promise<void>;
  getObject(id: string): Promise<Uint8Array | undefined>;
  hasObject(id: string): Promise<boolean>;
  /** Oldest first. */
  listObjects(kind: string, from: number, limit: number): Promise<Listing[]>;
  /** Every kind of which an object has been put. */
  listKinds(): Promise<string[]>;

  putBlob(sha256: string, bytes: Uint8Array): Promise<void>;
  getBlob(sha256: string): Promise<Uint8Array | undefined>;
  listBlobs(): Promise<string[]>;

  /** Appends one line of JSON if the stream holds exactly `expectedLength`; false tells the loser of a race. */
  append(stream: string, expectedLength: number, entry: string): Promise<boolean>;
  length(stream: string): Promise<number>;
  /** An entry that someone has removed from among the others reads as empty. */
  read(stream: string, from: number, limit: number): Promise<string[]>;
  listStreams(): Promise<string[]>;

  scratch: Scratch;
}

/** What work in progress leaves for its next call, on whichever host that lands. It may be lost, and is never exported. */
export interface Scratch {
  put(folder: string, name: string, bytes: Uint8Array): Promise<void>;
  get(folder: string, name: string): Promise<Uint8Array | undefined>;
  list(folder: string): Promise<string[]>;
  folders(): Promise<string[]>;
  remove(folder: string): Promise<void>;
}

/** Not a `Refusal`, so that no caller mistakes an outage for an answer about what it asked for. */
export class StoreUnavailable extends Error {}

export interface Store {
  /** Touches nothing until the first write. The name has been validated. */
  workspace(name: string): WorkspaceStore;
  /** The names of those that hold something. */
  workspaces(): Promise<string[]>;
  close(): Promise<void>;
}
