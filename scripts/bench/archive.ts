import { join } from "node:path";
import { INDUSTRIES } from "../../domains/industry/classification.ts";
import { embeddedPolicies } from "../../domains/policies/embedded.ts";
import type { JsonObject } from "../../runtime/json.ts";
import { BuildError } from "../build.ts";
import { against, type Bench, median, medians, milliseconds, report } from "./harness.ts";

const [REPORTS, CHARACTERS] = [1_000, 50_000];
const HEADINGS = "总论 建设背景 需求分析 建设方案 环境影响 组织管理 投资估算 财务评价 风险分析 结论".split(" ");
/** Each query is of the words at these ranks of frequency. */
const QUERIES = [[0], [10], [30], [100], [300], [1000], [3, 200], [20, 50], [100, 400], [40, 150, 600]];

/** Real words, so that pairs of characters recur as they do in prose. The commonest first. */
function vocabulary(): string[] {
  const text = [
    ...embeddedPolicies().flatMap(({ title, summary }) => [title, summary]),
    ...INDUSTRIES.map(({ name }) => name),
  ];
  const words = [...new Intl.Segmenter("zh", { granularity: "word" }).segment(text.join("。"))]
    .map(({ segment }) => segment).filter((word) => /^\p{Script=Han}{2,}$/u.test(word));
  return [...Map.groupBy(words, (word) => word)].sort(([, a], [, b]) => b.length - a.length).map(([word]) => word);
}

/** The word of rank n is drawn with a weight of about 1 / (n + 10). */
function generated(words: readonly string[], seed: number): string {
  let state = seed + 1;
  const random = (): number => (state = state * 48271 % 2147483647) / 2147483647;
  const word = (): string => words[Math.floor(10 * (1 + words.length / 10) ** random()) - 10];
  const clause = (): string => Array.from({ length: 7 }, word).join("");
  const sentence = (): string => `${clause()}，${clause()}${Math.floor(random() * 9000)}万元。`;
  return HEADINGS.map((heading, at) => {
    let chapter = `# 第${at + 1}章 ${heading}\n\n`;
    while (chapter.length < CHARACTERS / HEADINGS.length) {
      chapter += `${Array.from({ length: 5 }, sentence).join("")}\n\n`;
    }
    return chapter;
  }).join("");
}

/** The least that a search with no index must do: read each text and find the words. It ranks nothing. */
function scan(paths: readonly string[], wanted: readonly string[]): number {
  return paths.flatMap((path) =>
    Deno.readTextFileSync(path).split("\n\n").filter((paragraph) => wanted.every((word) => paragraph.includes(word)))
      .length
  ).reduce((sum, count) => sum + count);
}

export async function benchArchive({ scratch, start }: Bench): Promise<void> {
  const [words, folder] = [vocabulary(), join(scratch, "past-reports")];
  Deno.mkdirSync(folder);
  const paths = Array.from({ length: REPORTS }, (_, at) => join(folder, `${at}.md`));
  paths.forEach((path, at) => Deno.writeTextFileSync(path, generated(words, at)));
  const filled = { LVKE_MCP_DATA_DIR: join(scratch, "archive"), LVKE_MCP_IMPORT_ROOTS: folder };
  {
    await using server = await start("archive", filled);
    const elapsed = await milliseconds(() => server.call("import_archive", { local_path: folder }));
    const { size } = Deno.statSync(join(filled.LVKE_MCP_DATA_DIR, "indexes", "archive-1.sqlite"));
    const figures = `${(elapsed / 1000).toFixed(0)} s, ${server.peakMegabytes().toFixed(0)} MB`;
    report(`import of ${REPORTS} reports`, `${figures}; an index of ${(size / 1e6).toFixed(0)} MB`);
  }

  const starting = (settings?: Record<string, string>) => async (): Promise<number> => {
    const started = performance.now();
    await using server = await start("archive", settings);
    await server.request("tools/list");
    return performance.now() - started;
  };
  const [full, empty] = await medians({ rounds: 15, warmUp: 2 }, starting(filled), starting());
  report("to tools/list", against(full, empty, "an empty archive"));

  await using server = await start("archive", filled);
  const ratios: number[] = [];
  for (const ranks of QUERIES) {
    const wanted = ranks.map((rank) => words[rank]);
    const search = async (): Promise<void> => {
      const { status }: JsonObject = await server.call("search_archive", { query: wanted.join(" ") });
      if (status !== "ok") throw new BuildError(`Nothing was found for ${wanted}.`);
    };
    let paragraphs = 0;
    const [ours, scanning] = await medians(
      { rounds: 3, warmUp: 1 },
      () => milliseconds(search),
      () => milliseconds(() => paragraphs = scan(paths, wanted)),
    );
    ratios.push(scanning / ours);
    report(`search, ranks ${ranks}: ${paragraphs} paragraphs`, against(ours, scanning, "a scan"));
  }
  report("times faster than a scan", `median ${median(ratios).toFixed(0)}, least ${Math.min(...ratios).toFixed(0)}`);
  report("peak memory while searching", `${server.peakMegabytes().toFixed(0)} MB`);
}
