// Rewrites the embedded table of divisions: deno run -A --no-config scripts/regions.ts
// Without --no-config these packages would enter deno.lock, and every user would download them.
import { writeFileSync } from "node:fs";
import { divisionsOf } from "./regions/divisions.ts";

/** The name is computed so that `deno check` and `deno install` do not follow it. */
const fromNpm = (name: string) => import(["npm", name].join(":"));

const divisions = divisionsOf((await fromNpm("@vant/area-data@2.1.0")).areaList);
const lines = ["code,name", ...divisions.map(({ code, name }) => `${code},${name}`)];
writeFileSync(new URL("../domains/regions/data/divisions.csv", import.meta.url), `${lines.join("\n")}\n`);
