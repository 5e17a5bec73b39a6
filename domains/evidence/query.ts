// Ranks blocks for a query in one pass over the text. Chinese has no spaces, so it is matched in pieces.
import { escaped, folded, visible } from "../quantities/characters.ts";
import type { Block } from "../readers/reading.ts";
import type { Source } from "../sources/source.ts";
import { excerptAround } from "./extraction/finding.ts";
import { type Grade, gradeOf } from "./grades.ts";
import { headersOf } from "./tables/measure.ts";
import { inHeader, tableOf } from "./tables/table.ts";

const SNIPPET_LENGTH = 640;
const ROW_CELLS = 8;
/** A block of this many characters scores about a third less than a short one with the same words. */
const LONG_BLOCK = 1000;

export interface Hit {
  source_id: string;
  locator: string;
  snippet: string;
  /** For a cell: the cells that follow it in its row, each after its header. */
  row?: string;
  grade: Grade;
  score: number;
}

interface Term {
  size: number;
  /** Its position in the text, or -1. */
  find(text: string): number;
  blocks: number;
}

function searchable(text: string): string {
  // Labels are often spaced out to fill a cell: 总 投 资.
  return folded(visible(text)).toLowerCase().replace(/(?<=[一-鿿])\s+(?=[一-鿿])/g, "");
}

function termsOf(query: string): Term[] {
  const plain = folded(visible(query)).toLowerCase();
  const pieces = (plain.match(/\p{Script=Han}+/gu) ?? []).flatMap((run) => {
    const characters = [...run];
    if (characters.length === 1) return [run];
    return [2, 3, 4].flatMap((size) =>
      characters.slice(size - 1).map((_, at) => characters.slice(at, at + size).join(""))
    );
  });
  const words = plain.match(/\d+(?:[.,]\d+)*|[^\P{L}\p{Script=Han}]+/gu) ?? [];
  const wordTerm = (word: string): Term => {
    const pattern = /^\d/.test(word)
      ? new RegExp(`(?<![\\d.])${[...word.replaceAll(",", "")].map(escaped).join(",?")}(?![.,]?\\d)`)
      : new RegExp(`(?<![a-z])${escaped(word)}(?![a-z])`);
    return { size: 3, find: (text) => text.search(pattern), blocks: 0 };
  };
  return [
    ...[...new Set(pieces)].map((piece): Term => ({
      size: piece.length,
      find: (text) => text.indexOf(piece),
      blocks: 0,
    })),
    ...[...new Set(words)].map(wordTerm),
  ];
}

function rowAfter(source: Source, block: Block): string | undefined {
  const table = tableOf(source, block);
  if (!table) return undefined;
  const { row, column } = block.cell!;
  const rest = table.rows.get(row)!.filter((cell) => cell.column > column).slice(0, ROW_CELLS).map((cell) => {
    const header = inHeader(table, cell) ? undefined : headersOf(table, cell).at(-1);
    return header ? `${header.block.text}: ${cell.block.text}` : cell.block.text;
  });
  return rest.length > 0 ? excerptAround(rest.join(" | "), 0, 0) : undefined;
}

function snippetOf(text: string, term: Term): string {
  if (text.length <= SNIPPET_LENGTH) return text;
  // The searchable text is shorter by its spaces, so the place is found again in windows of the real one.
  const step = SNIPPET_LENGTH / 4;
  let at = 0;
  while (at < text.length && term.find(searchable(text.slice(at, at + 2 * step))) < 0) at += step;
  return excerptAround(text, at, at + 2 * step, SNIPPET_LENGTH);
}

export async function search(
  sources: AsyncIterable<Source>,
  query: string,
  limit: number,
): Promise<{ hits: Hit[]; matched: number }> {
  const terms = termsOf(query);
  const matches: { hit: Omit<Hit, "snippet" | "score">; text: string; terms: Term[] }[] = [];
  let searched = 0;
  for await (const source of sources) {
    searched += source.blocks.length;
    source.blocks.forEach((block) => {
      const text = searchable(block.text);
      const found = terms.filter((term) => term.find(text) >= 0);
      if (found.length === 0) return;
      for (const term of found) term.blocks++;
      const { locator } = block;
      const hit = { source_id: source.id, locator, row: rowAfter(source, block), grade: gradeOf(source, block) };
      matches.push({ hit, text: block.text, terms: found });
    });
  }
  const weight = ({ size, blocks }: Term): number => size * Math.log(1 + searched / blocks);
  const hits = matches
    .map((match) => {
      const total = match.terms.reduce((sum, term) => sum + weight(term), 0);
      return { match, score: total / Math.sqrt(1 + match.text.length / LONG_BLOCK) };
    })
    .sort((a, b) => b.score - a.score)
    .slice(0, limit)
    .map(({ match: { hit, text, terms }, score }) => {
      const best = terms.reduce((best, term) => weight(term) > weight(best) ? term : best);
      return { ...hit, snippet: snippetOf(text, best), score: Math.round(score * 100) / 100 };
    });
  return { hits, matched: matches.length };
}
