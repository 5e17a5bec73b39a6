// What every store has to do. A store's own test file calls `storeContract` with a way to open an empty one.
import assert from "node:assert/strict";
import type { Store } from "../../runtime/store/store.ts";

const KIND = "notes/notes";
const HASH = "ab".repeat(32);
const BYTES = Uint8Array.of(0, 10, 13, 255);

const listing = (number: number) => ({ id: `note_${String(number).padStart(24, "0")}`, at: `time ${number}` });
const plain = (bytes: Uint8Array | undefined) => bytes && Uint8Array.from(bytes);

const CONTRACT: Record<string, (store: Store) => Promise<void>> = {
  async "what was never written reads as absent"(store) {
    const space = store.workspace("a");
    assert.deepEqual([await space.getObject(listing(1).id), await space.getBlob(HASH)], [undefined, undefined]);
    assert.deepEqual([await space.listObjects(KIND, 0, 9), await space.read("s", 0, 9)], [[], []]);
    assert.equal(await space.length("s"), 0);
  },

  async "objects and blobs come back byte for byte, through any handle"(store) {
    await store.workspace("甲").putObject(KIND, listing(1), BYTES);
    await Promise.all([1, 2].map(() => store.workspace("甲").putBlob(HASH, BYTES)));
    await store.workspace("甲").putBlob("cd".repeat(32), new Uint8Array());
    assert.deepEqual(plain(await store.workspace("甲").getObject(listing(1).id)), BYTES);
    assert.deepEqual(plain(await store.workspace("甲").getBlob(HASH)), BYTES);
    assert.deepEqual(plain(await store.workspace("甲").getBlob("cd".repeat(32))), new Uint8Array());
  },

  async "objects are listed by kind, oldest first, once, with their first stamp"(store) {
    const space = store.workspace("a");
    const listings = [{ ...listing(3), actor: "王工" }, listing(1), listing(2)];
    for (const each of listings) await Promise.all([1, 2].map(() => space.putObject(KIND, each, BYTES)));
    await space.putObject(KIND, { ...listing(3), at: "later" }, BYTES);
    await space.putObject("notes/others", listing(4), BYTES);
    assert.deepEqual(await space.listObjects(KIND, 0, 9), listings);
    assert.deepEqual(await space.listObjects(KIND, 1, 1), [listing(1)]);
    assert.deepEqual(await space.listObjects(KIND, 3, 9), []);
  },

  async "a stream is read back in order, by any page"(store) {
    const space = store.workspace("a");
    const entries = ['"一"', '{"b": 1, "a": "\\n"}', `"${"长".repeat(100_000)}"`, "4"];
    for (const [index, entry] of entries.entries()) assert.equal(await space.append("s", index, entry), true);
    assert.equal(await space.length("s"), 4);
    assert.deepEqual(await space.read("s", 0, Infinity), entries);
    assert.deepEqual(await space.read("s", 1, 2), entries.slice(1, 3));
    assert.deepEqual([await space.read("s", 4, 1), await space.read("s", 1, 0)], [[], []]);
  },

  async "an append at the wrong length changes nothing"(store) {
    const space = store.workspace("a");
    await space.append("s", 0, "1");
    assert.deepEqual([await space.append("s", 0, "2"), await space.append("s", 2, "3")], [false, false]);
    assert.deepEqual(await space.read("s", 0, 9), ["1"]);
  },

  async "of appends that race, exactly one wins"(store) {
    const entries = ["0", "1", "2", "3", "4", "5"];
    const won = await Promise.all(entries.map((entry) => store.workspace("a").append("s", 0, entry)));
    const winners = entries.filter((_, index) => won[index]);
    assert.equal(winners.length, 1);
    assert.deepEqual(await store.workspace("a").read("s", 0, 9), winners);
  },

  async "workspaces, and streams whose names nest, are kept apart"(store) {
    const [a, b] = [store.workspace("a"), store.workspace("b")];
    await a.putObject(KIND, listing(1), BYTES);
    await a.putBlob(HASH, BYTES);
    await a.append("s", 0, "1");
    await a.append("s/t", 0, "2");
    assert.deepEqual([await a.read("s", 0, 9), await a.read("s/t", 0, 9)], [["1"], ["2"]]);
    assert.deepEqual([await b.getObject(listing(1).id), await b.getBlob(HASH)], [undefined, undefined]);
    assert.deepEqual([await b.listObjects(KIND, 0, 9), await b.length("s")], [[], 0]);
  },
};

export function storeContract(name: string, open: () => Promise<{ store: Store } & AsyncDisposable>) {
  for (const [rule, check] of Object.entries(CONTRACT)) {
    Deno.test(`${name}: ${rule}`, async () => {
      await using opened = await open();
      await check(opened.store);
    });
  }
}
