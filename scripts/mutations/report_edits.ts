// The paragraphs of a Word file as its XML holds them, and a copy with some words changed.
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";

const BODY = "word/document.xml";
const TEXT = /(<w:t(?: [^>]*)?>)([^<]*)/g;

export interface Paragraph {
  text: string;
  style: string;
  /** In the XML. */
  start: number;
  end: number;
  /** Of a cell: the words at the head of its column, and at the start of its row. */
  cell?: { heading: string; label: string };
}

const textOf = (xml: string): string => [...xml.matchAll(TEXT)].map(([, , text]) => text).join("");

export class WordFile {
  readonly paragraphs: Paragraph[] = [];
  readonly #parts: Record<string, Uint8Array>;
  readonly #xml: string;

  constructor(bytes: Uint8Array) {
    this.#parts = unzipSync(bytes);
    this.#xml = strFromU8(this.#parts[BODY]);
    let rows: string[][] | undefined;
    for (const { 0: xml, index } of this.#xml.matchAll(/<\/?w:tbl>|<w:t[rc]>|<w:p>.*?<\/w:p>/gs)) {
      if (xml.endsWith("w:tbl>")) rows = xml === "<w:tbl>" ? [] : undefined;
      else if (xml === "<w:tr>") rows!.push([]);
      else if (xml === "<w:tc>") rows!.at(-1)!.push("");
      else {
        const [text, row] = [textOf(xml), rows?.at(-1)];
        if (row) row[row.length - 1] += text;
        this.paragraphs.push({
          text,
          style: /<w:pStyle w:val="([^"]*)"/.exec(xml)?.[1] ?? "",
          start: index,
          end: index + xml.length,
          cell: row && { heading: rows!.length > 1 ? rows![0][row.length - 1] : "", label: row.slice(0, 2).join(" ") },
        });
      }
    }
  }

  /** The new words go in the run where the old ones began. */
  edited({ start, end }: Paragraph, from: number, to: number, words: string): Uint8Array {
    let offset = 0;
    const paragraph = this.#xml.slice(start, end).replace(TEXT, (_, tag: string, text: string) => {
      const [a, b] = [from - offset, to - offset];
      offset += text.length;
      return tag + text.slice(0, Math.max(0, a)) + (a >= 0 && a < text.length ? words : "") +
        text.slice(Math.max(0, b));
    });
    const xml = this.#xml.slice(0, start) + paragraph + this.#xml.slice(end);
    return zipSync({ ...this.#parts, [BODY]: strToU8(xml) }, { level: 0 });
  }
}
