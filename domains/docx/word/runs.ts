// Text as Word's runs.
import { BuilderElement, ExternalHyperlink, type ParagraphChild, TextRun, type XmlComponent } from "docx";
import { type Inline, linkOf } from "../document.ts";

/** For the few elements that the library has no class for. Names are given without their `w:`. */
export function element(
  name: string,
  attributes: Record<string, string | number> = {},
  ...children: XmlComponent[]
): XmlComponent {
  const entries = Object.entries(attributes).map(([key, value]) => [key, { key: `w:${key}`, value }]);
  return new BuilderElement({
    name: `w:${name}`,
    attributes: entries.length > 0 ? Object.fromEntries(entries) : undefined,
    children,
  });
}

/** XML cannot hold these at all. They are marked, not dropped, which could join two figures into one. */
const UNWRITABLE = /[\p{Cs}\uFFFE\uFFFF]|[^\P{Cc}\t\n\r]/gu;

export function writable(text: string): string {
  return text.replace(UNWRITABLE, "\uFFFD").replace(/[\t\r]/g, " ");
}

/** Both fonts have these, and Word takes the Latin one unless the run says otherwise. */
const SHARED_MARKS = /[·×÷\u2010-\u27bf]/;
/** The library would take `{list1-0}` for one of its own placeholders, unless a run ends within it. */
const BREAKS = /(?=\n)|(?<=\{)(?=[\w.-]{1,80}\})/;

export function runsOf(content: readonly Inline[], allBold = false): ParagraphChild[] {
  return content.flatMap((inline): ParagraphChild[] => {
    if (inline.text === "") return [];
    const link = linkOf(inline);
    const runs = writable(inline.text).split(BREAKS).map((text) =>
      new TextRun({
        text: text.replace("\n", ""),
        break: text.startsWith("\n") ? 1 : undefined,
        style: link && "Hyperlink",
        font: SHARED_MARKS.test(text) ? { hint: "eastAsia" } : undefined,
        bold: inline.bold || allBold || undefined,
        italics: inline.italic || undefined,
        superScript: inline.superscript,
        highlight: inline.highlight ? "yellow" : undefined,
        highlightComplexScript: false,
      })
    );
    return link ? [new ExternalHyperlink({ link, children: runs })] : runs;
  });
}

/** The runs that open a field and the one that closes it. Its present result goes between them. */
export function field(instruction: string): [opening: TextRun[], closing: TextRun] {
  const mark = (fldCharType: string): TextRun => new TextRun({ children: [element("fldChar", { fldCharType })] });
  const code = new TextRun({ children: [element("instrText").addChildElement(instruction)] });
  return [[mark("begin"), code, mark("separate")], mark("end")];
}
