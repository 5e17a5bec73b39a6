import { Buffer } from "node:buffer";
import { against, type Bench, medians, milliseconds, report, type Server } from "./harness.ts";

const WORDS = "项目 建设 投资 城市 规划 市场 需求 运营 成本 收入 轨道 交通 客运量 环境 资金 技术 方案 风险".split(" ");
const QUERY = "城市轨道交通客运量与票价";

function document(seed: number, paragraphs: number): string {
  let state = seed + 1;
  const word = (): string => WORDS[(state = state * 48271 % 2147483647) % WORDS.length];
  return Array.from({ length: paragraphs }, () => `${Array.from({ length: 60 }, word).join("")}。`).join("\n\n");
}

async function taskOf(server: Server, sources: number, paragraphs: number): Promise<unknown> {
  const file_ids = [];
  for (let index = 0; index < sources; index++) {
    const content_base64 = Buffer.from(document(index, paragraphs)).toString("base64");
    file_ids.push((await server.call("source_import_content", { original_filename: "a.md", content_base64 })).file_id);
  }
  return (await server.call("analysis_ingest", { file_ids })).analysis_task_id;
}

/** Ten times the text, as more sources and as longer ones, should take at most ten times as long. */
export async function benchQuery({ start }: Bench): Promise<void> {
  await using server = await start("source-files,data-analysis");
  const tasks = [await taskOf(server, 100, 800), await taskOf(server, 10, 800), await taskOf(server, 100, 80)];
  const ask = (analysis_task_id: unknown) => (): Promise<unknown> =>
    server.call("analysis_query", { analysis_task_id, query: QUERY });
  const [whole, fewer, shorter] = await medians(
    { rounds: 7, warmUp: 1 },
    ...tasks.map((task) => (): Promise<number> => milliseconds(ask(task))),
  );
  const characters = Number(
    (await server.call("analysis_query", { analysis_task_id: tasks[0], query: QUERY })).searched_characters,
  );
  const what = `query, 100 sources, ${(characters / 1e6).toFixed(1)} M characters`;
  report(what, against(whole, fewer, "a tenth of the sources"));
  report(what, against(whole, shorter, "sources a tenth as long"));
}
