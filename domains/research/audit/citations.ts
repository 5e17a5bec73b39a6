// From each citation to the block that it names, or the reason why there is none.
import * as z from "zod";
import { prose } from "../../../runtime/fields.ts";
import { invalidArgument } from "../../../runtime/outcome.ts";
import type { WorkspaceReader } from "../../../runtime/workspace.ts";
import {
  type CompleteBinding,
  evidenceBinding,
  type OpenSource,
  resolveBinding,
  sourcesIn,
  type Unresolved,
} from "../../evidence/binding.ts";
import type { Grade } from "../../evidence/grades.ts";
import { evidenceTrack } from "../../evidence/policy.ts";
import type { Block } from "../../readers/reading.ts";
import { holdsQuotation } from "../../sources/locators.ts";
import type { Source } from "../../sources/source.ts";
import { isBarred } from "../sources.ts";
import type { Basis } from "./basis.ts";
import type { Finding, FindingCode } from "./findings.ts";

export const givenCitation = evidenceBinding.extend({
  id: z.preprocess(
    (id) => typeof id === "number" ? String(id) : id,
    z.string().regex(/^\w{1,20}$/, "只能含字母、数字和下划线"),
  ).optional().describe("默认是序号，从 1 起"),
  quote: prose(1000).optional().describe("逐字引文"),
  derivation: prose(500).optional().describe("自行推算的算式"),
});
export type GivenCitation = z.output<typeof givenCitation>;

export interface Citation extends CompleteBinding {
  id: string;
  grade: Grade;
  title: string;
  publisher?: string;
  url?: string;
  retrieved_at?: string;
  quote?: string;
  derivation?: string;
}

export interface Located {
  citation: Citation;
  source: Source;
  block: Block;
}

/** By citation id. */
export type Citations = Map<string, Located | Finding>;

const CODES: Record<Unresolved, FindingCode> = {
  not_a_source: "citation_source_not_in_basis",
  source_not_found: "citation_source_not_in_basis",
  source_type_mismatch: "citation_source_not_in_basis",
  evidence_track_mismatch: "citation_source_not_in_basis",
  content_hash_mismatch: "citation_content_hash_mismatch",
  locator_not_found: "citation_locator_unresolved",
  quote_not_found: "citation_quote_mismatch",
};

async function locate(open: OpenSource, basis: Basis, id: string, given: GivenCitation): Promise<Located | Finding> {
  const fault = (code: FindingCode, message: string): Finding => ({
    code,
    citation_id: id,
    message: `[${id}] ${message}`,
  });
  const { quote, derivation } = given;
  // A pack is cited by one of its facts, and so at the block which that fact came from.
  const pack = basis.packs.find((each) => each.id === given.source_id);
  const binding = pack ? pack.content.facts.find(({ fact_id }) => fact_id === given.locator)?.binding : given;
  if (!binding) return fault("citation_locator_unresolved", "引用证据包时，locator 应是其中有出处的事实的 fact_id。");

  const tracks = basis.tracks.get(binding.source_id);
  const refusal = basis.refused.get(binding.source_id) ?? (tracks ? undefined : "未绑定到任务，请先 dr_add_sources");
  if (refusal) return fault("citation_source_not_in_basis", `${binding.source_id} ${refusal}。`);
  const track = evidenceTrack.options.findLast((each) => tracks!.includes(each) || each === given.evidence_track)!;
  const resolution = await resolveBinding(open, { ...binding, evidence_track: track });
  if (!resolution.ok) return fault(CODES[resolution.reason], resolution.message);

  const { source, block, grade } = resolution;
  if (isBarred(basis.policy, source.web?.url)) {
    return fault("citation_source_not_in_basis", `${source.id} 的域名不符合 source_policy。`);
  }
  if (quote && !holdsQuotation(block, quote)) {
    return fault("citation_quote_mismatch", `${block.locator} 中没有这段引文，须逐字照录。`);
  }
  const { publisher, url, retrievedAt: retrieved_at } = source.web ?? {};
  const citation = {
    id,
    ...resolution.binding,
    grade,
    title: source.title,
    publisher,
    url,
    retrieved_at,
    quote,
    derivation,
  };
  return { citation, source, block };
}

export async function resolveCitations(
  workspace: WorkspaceReader,
  basis: Basis,
  given: readonly GivenCitation[],
): Promise<Citations> {
  const open = sourcesIn(workspace);
  const citations: Citations = new Map();
  for (const [at, citation] of given.entries()) {
    const id = citation.id ?? String(at + 1);
    if (citations.has(id)) throw invalidArgument(`/citations/${at}/id`, `编号 ${id} 重复（未写 id 的以序号为编号）`);
    citations.set(id, await locate(open, basis, id, citation));
  }
  return citations;
}
