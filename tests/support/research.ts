import assert from "node:assert/strict";
import { server as research } from "../../servers/deep_research/server.ts";
import { loadServers } from "../../servers/catalogue.ts";
import { type Loose, session } from "./session.ts";
import { inline } from "./source_files.ts";

/** Invented figures. */
export const BULLETIN = [
  "2023年，湖北省光伏发电装机容量2487.3万千瓦，比上年增长89.0%。全年完成投资1.35亿元，占地150亩。",
  "力争到2025年，全省新型储能装机达到200万千瓦。",
  "2021年和2022年发电量分别为83亿千瓦时和128亿千瓦时。组件价格为0.9～1.2元/瓦，弃光率下降0.4个百分点。",
  "2023年完成年度目标的105%，利用小时数为1100小时，高于2022年的1050小时。",
].join("\n\n");

export async function researchSession(settings: Record<string, string> = {}) {
  const others = await loadServers(["lvke-source-files", "lvke-data-acquisition", "lvke-data-analysis"]);
  const s = await session({ settings, servers: [research, ...others] });
  const file = async (content: string | Uint8Array = BULLETIN, name = "资料.md"): Promise<string> =>
    (await s.ok("source_import_content", inline(name, content))).file_id;
  const start = async (sources: unknown[] = [], rest: object = {}): Promise<string> =>
    (await s.ok("dr_start", { topic: "光伏", analysis_inputs: sources, ...rest })).task_id;
  const submit = async (task_id: string, report_md: string, citations: object[], rest: object = {}): Promise<Loose> => {
    const reply = await s.call("dr_submit", { task_id, report_md, citations, ...rest });
    assert.equal(reply.status, "partial", JSON.stringify(reply) + s.logged.join("\n"));
    return reply;
  };
  const refused = async (tool: string, args: object, code: string): Promise<Loose> => {
    const reply = await s.call(tool, args);
    assert.deepEqual([reply.status, reply.code], ["blocked", `lvke-deep-research.${code}`], JSON.stringify(reply));
    return reply;
  };
  return { ...s, file, start, submit, refused };
}

export const codesOf = ({ findings }: Loose): string[] => findings.map(({ code }: Loose) => code);
