// An .mcpb is a zip of a manifest and the program.
import { join } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { utf8 } from "../runtime/json.ts";
import { ROOT } from "./build.ts";
import { bundleManifest, entryPoint, jsonFile, type Platform } from "./manifests.ts";

const UNIX = 3;

function withMode(bytes: Uint8Array, mode: number): Zippable[string] {
  return [bytes, { os: UNIX, attrs: (0o100000 | mode) << 16 }];
}

export function packBundle(binary: Uint8Array, platform: Platform, servers?: string): Uint8Array {
  const legal = ["LICENSE", "THIRD_PARTY_NOTICES.md"];
  return zipSync({
    "manifest.json": withMode(utf8(jsonFile(bundleManifest(platform, servers))), 0o644),
    ...Object.fromEntries(legal.map((name) => [name, withMode(Deno.readFileSync(join(ROOT, name)), 0o644)])),
    [entryPoint(platform)]: withMode(binary, 0o755),
  });
}

/** By the first bytes of an ELF, PE or Mach-O file, since a name need not tell. */
export function platformOf(binary: Uint8Array): Platform | undefined {
  const starts: [Platform, string][] = [["linux", "\x7fELF"], ["win32", "MZ"], ["darwin", "\xcf\xfa\xed\xfe"]];
  return starts.find(([, start]) => String.fromCharCode(...binary.subarray(0, start.length)) === start)?.[0];
}
