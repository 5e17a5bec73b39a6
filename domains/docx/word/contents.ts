// The contents: a field that Word can update, written with its result. The library's own is set for one text width only.
import { FileChild, InternalHyperlink, Paragraph, Tab, TextRun } from "docx";
import type { TextPiece } from "../pieces.ts";
import { element, field, runsOf } from "./runs.ts";
import { LISTED_CAPTION } from "./styles.ts";

export function contentsOf(
  pages: ReadonlyMap<TextPiece, number>,
  bookmarks: ReadonlyMap<TextPiece, string>,
): FileChild[] {
  const [opening, closing] = field(`TOC \\o "1-2" \\h \\z \\t "${LISTED_CAPTION.name},2"`);
  const entries = [...pages].map(([piece, page], index) => {
    const anchor = bookmarks.get(piece)!;
    const [before, after] = field(`PAGEREF ${anchor} \\h`);
    const children = [...runsOf(piece.content), new TextRun({ children: [new Tab()] }), ...before];
    const link = new InternalHyperlink({ anchor, children: [...children, new TextRun(String(page)), after] });
    return new Paragraph({
      style: `TOC${piece.listedAt}`,
      keepNext: index === pages.size - 1 || undefined,
      children: [...index === 0 ? opening : [], link, ...index === pages.size - 1 ? [closing] : []],
    });
  });
  const gallery = element("docPartGallery", { val: "Table of Contents" });
  const control = new FileChild("w:sdt");
  control.addChildElement(element("sdtPr", {}, element("docPartObj", {}, gallery, element("docPartUnique"))));
  control.addChildElement(element("sdtContent", {}, ...entries));
  // It carries the end of the section, which an update would otherwise delete with the last entry.
  return [control, new Paragraph({ style: "Gap" })];
}
