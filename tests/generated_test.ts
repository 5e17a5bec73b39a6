import assert from "node:assert/strict";
import { generatedFiles } from "../scripts/generated.ts";

Deno.test("the manifests, the tool reference and the notices are those of the code", async () => {
  for (const [path, text] of Object.entries(await generatedFiles())) {
    const committed = await Deno.readTextFile(new URL(`../${path}`, import.meta.url));
    assert.equal(committed.replaceAll("\r\n", "\n"), text, `${path} has drifted: run deno task generate`);
  }
});
