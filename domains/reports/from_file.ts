// Anyone's document as the rules read it.
import type { Reading } from "../readers/reading.ts";
import { type Piece, piecesOf, type TextLine } from "./from_file/pieces.ts";
import { passagesOf } from "./from_file/passages.ts";
import type { Manuscript, ManuscriptSection } from "./manuscript.ts";

const NUMERAL = "[一二三四五六七八九十百零〇]+";
const HEADING_NUMBER = new RegExp(
  [
    `^第\\s*(?:${NUMERAL}|[\\d０-９]+)\\s*(?:篇|部分|章|节)`,
    `^${NUMERAL}\\s*[、．.]`,
    `^[（(](?:${NUMERAL}|[\\d０-９]+)[）)]`,
    `^[\\d０-９]{1,2}(?:[.．][\\d０-９]{1,2})*(?![\\d０-９])[.．、]?`,
  ].join("|"),
);

function sectionOf({ text, level, locator }: TextLine, id: string): ManuscriptSection {
  const number = HEADING_NUMBER.exec(text)?.[0] ?? "";
  // Short titles are spaced out, as in 概 述.
  const title = text.slice(number.length).replace(/\s+/g, " ").replace(/(?<=\p{sc=Han}) (?=\p{sc=Han})/gu, "")
    .replace(/^[ 、：:]+|[ ：:]$/g, "");
  const printed = number.replace(/\s/g, "");
  return {
    id,
    level: level!,
    ...(printed && { number: printed }),
    title,
    location: { section: `${printed} ${title}`.trim(), locator },
    passages: [],
  };
}

export function manuscriptOf(reading: Reading): Manuscript {
  const front: ManuscriptSection = { id: "front", level: 0, title: "", location: {}, passages: [] };
  const parts = [{ section: front, pieces: [] as Piece[] }];
  const headingsAt = new Map<string, number>();
  for (const piece of piecesOf(reading)) {
    if (piece.type === "cells" || piece.level === undefined) parts.at(-1)!.pieces.push(piece);
    else {
      // A page may hold several headings.
      const count = (headingsAt.get(piece.locator) ?? 0) + 1;
      headingsAt.set(piece.locator, count);
      parts.push({ section: sectionOf(piece, count > 1 ? `${piece.locator}#${count}` : piece.locator), pieces: [] });
    }
  }
  const sections = parts.map(({ section, pieces }) => ({
    ...section,
    passages: passagesOf(pieces, section.location.section),
  }));
  return {
    origin: "file",
    sections: sections.filter(({ level, passages }) => level > 0 || passages.length > 0),
    ...(reading.markup && { markup: reading.markup }),
  };
}
