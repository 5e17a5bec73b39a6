// Items as Word's own lists, which renumber when someone edits them.
import type { INumberingOptions } from "docx";
import type { ListItem } from "../document.ts";
import { depthOf, ITEM_HANGING, itemIndent } from "../pieces.ts";
import { type Style, twips } from "../style.ts";

export class Lists {
  readonly config: INumberingOptions["config"][number][] = [];
  /** At each depth, the list that an item with the next number would continue. */
  readonly #open: ({ reference: string; next?: number } | undefined)[] = [];

  constructor(readonly style: Style) {}

  numberingOf(item: ListItem): { reference: string; level: number } {
    const [level, { number }] = [depthOf(item), item];
    const open = this.#open[level];
    const reference = open && open.next === number ? open.reference : this.#start(level, number);
    this.#open.length = level;
    this.#open[level] = { reference, next: number === undefined ? undefined : number + 1 };
    return { reference, level };
  }

  #start(depth: number, start: number | undefined): string {
    const { size } = this.style.paragraphs.ListParagraph;
    const reference = `list${this.config.length + 1}`;
    const levels = Array.from({ length: depth + 1 }, (_, level) => ({
      level,
      start,
      format: start === undefined ? "bullet" as const : "decimal" as const,
      text: start === undefined ? "•–"[level % 2] : `%${level + 1}${".)"[level % 2]}`,
      style: { paragraph: { indent: { left: twips(itemIndent(level) * size), hanging: twips(ITEM_HANGING * size) } } },
    }));
    this.config.push({ reference, levels });
    return reference;
  }
}
