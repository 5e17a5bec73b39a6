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
  /** Oldest first. */
  listObjects(kind: string, from: number, limit: number): Promise<Listing[]>;
  /** Every kind of which an object has been put. */
  listKinds(): Promise<string[]>;

  putBlob(sha256: string, bytes: Uint8Array): Promise<void>;
  getBlob(sha256: string): Promise<Uint8Array | undefined>;

  /** Appends one line of JSON if the stream holds exactly `expectedLength`; false tells the loser of a race. */
  append(stream: string, expectedLength: number, entry: string): Promise<boolean>;
  length(stream: string): Promise<number>;
  read(stream: string, from: number, limit: number): Promise<string[]>;
}

export interface Store {
  /** Touches nothing until the first write. The name has been validated. */
  workspace(name: string): WorkspaceStore;
  /** The names of those that hold something. */
  workspaces(): Promise<string[]>;
}
