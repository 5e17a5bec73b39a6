import { resolve } from "node:path";
import { EXAMPLES } from "../domains/finance/examples.ts";
import type { Command } from "./dispatch.ts";
import { appraise } from "./model.ts";
import { readArguments } from "./usage.ts";

export const demo: Command = async (args, config) => {
  const { values: { out = "lvke-demo" } } = readArguments(args, "demo [--out 目录]", [0, 0], {
    out: { type: "string" },
  });
  const dataDir = await Deno.makeTempDir({ prefix: "lvke-demo-" });
  try {
    const scratch = { ...config, dataDir, tempDir: dataDir, outputDir: resolve(String(out)), profile: "core" } as const;
    await appraise(EXAMPLES.product_sales, scratch, ["tables_export_xlsx", "tables_export_html"]);
  } finally {
    await Deno.remove(dataDir, { recursive: true });
  }
  return 0;
};
