import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { decodeText } from "../../runtime/text.ts";

const TEXT = '{"name":"年产十万吨项目","unit":"万元"}';
const utf16 = (text: string) => Buffer.from(text, "utf16le");

const FILES: Record<string, Uint8Array> = {
  "UTF-8": Buffer.from(TEXT),
  "UTF-8 with a mark": Buffer.from(`\uFEFF${TEXT}`),
  "GBK": Buffer.from("7b226e616d65223a22c4eab2facaaecdf2b6d6cfeec4bf222c22756e6974223a22cdf2d4aa227d", "hex"),
  "UTF-16 LE with a mark": utf16(`\uFEFF${TEXT}`),
  "UTF-16 BE with a mark": utf16(`\uFEFF${TEXT}`).swap16(),
};
for (const [name, bytes] of Object.entries(FILES)) {
  Deno.test(`decodeText reads ${name}`, async () => assert.equal((await decodeText(bytes)).text, TEXT));
}

Deno.test("decodeText reads plain, empty and very short files", async () => {
  for (const text of ["", "{}", '{"a": 1}', "万元", '"é"']) {
    assert.equal((await decodeText(Buffer.from(text))).text, text);
  }
  assert.equal((await decodeText(Uint8Array.of(0xcd, 0xf2, 0xd4, 0xaa))).text, "万元");
});

Deno.test("Chinese beyond the part that the detector reads is right or refused, never garbled", async () => {
  const digits = "1234567,".repeat(50_000);
  const late = (encoding: string) => decodeText(Buffer.concat([Buffer.from(digits), FILES[encoding]]));
  assert.equal((await late("UTF-8")).text.slice(digits.length), TEXT);
  await assert.rejects(late("GBK"), /另存为 UTF-8/);
});

Deno.test("decodeText refuses bytes that are no text", async () => {
  const png = Buffer.from("89504e470d0a1a0a0000000d49484452ffff0080", "hex");
  await assert.rejects(decodeText(png), /另存为 UTF-8/);
});
