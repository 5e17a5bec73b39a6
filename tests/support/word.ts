// The oracles for our Word files: Microsoft's Open XML SDK for what is valid, LibreOffice and Poppler for what is printed.
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { savedAs } from "./documents.ts";
import { HAS_LIBREOFFICE } from "./libreoffice.ts";
import { scratchFolder } from "./session.ts";

export const CAN_PRINT = HAS_LIBREOFFICE && (() => {
  try {
    return new Deno.Command("pdftotext", { args: ["-v"] }).outputSync().success;
  } catch {
    return false;
  }
})();

/** The XML parts of a DOCX, by path. */
export function partsOf(docx: Uint8Array): Record<string, string> {
  const parts = unzipSync(docx, { filter: ({ name }) => /\.(xml|rels)$/.test(name) });
  return Object.fromEntries(Object.entries(parts).map(([path, bytes]) => [path, strFromU8(bytes)]));
}

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** The text of each paragraph that has any, with its tabs and line breaks. */
export function paragraphsIn(xml: string): string[] {
  return xml.split("</w:p>").map((paragraph) =>
    [...paragraph.matchAll(/<w:t(?: [^>]*)?>([^<]*)|<w:(tab|br)\/>/g)]
      .map(([, text, mark]) => text ?? (mark === "tab" ? "\t" : "\n")).join("")
      .replace(/&(#?)(\w+);/g, (_, numeric, name) => numeric ? String.fromCodePoint(Number(name)) : ENTITIES[name])
  ).filter(Boolean);
}

/** The contents as they are stored, which is what shows before any update. */
export function contentsOf(docx: Uint8Array): [title: string, page: number][] {
  const [contents = ""] = /<w:sdt>.*<\/w:sdt>/s.exec(partsOf(docx)["word/document.xml"]) ?? [];
  return paragraphsIn(contents).map((entry) => entry.split("\t")).map(([title, page]) => [title, Number(page)]);
}

/** In a process of its own, to keep it out of deno.lock, all of which every user downloads: it is 44 MB. */
const VALIDATOR = `
  import validate from "npm:@ooxml-tools/validate@0.4.6";
  const results = [];
  for (const path of Deno.args) {
    const errors = await validate(await Deno.readFile(path), "docx", "Office2016");
    results.push(errors.map(({ path, description }) => path?.partUri + ": " + description));
  }
  console.log(JSON.stringify(results));`;

/** The errors of each file. The validator takes seconds to start, and about ten more for a whole report. */
export async function ooxmlErrors(...files: Uint8Array[]): Promise<string[][]> {
  await using folder = await scratchFolder();
  const paths = files.map((_, index) => join(folder.path, `${index}.docx`));
  await Promise.all(paths.map((path, index) => Deno.writeFile(path, files[index])));
  const args = ["eval", "--quiet", "--no-config", "--no-lock", VALIDATOR, ...paths];
  const { success, stdout, stderr } = await new Deno.Command(Deno.execPath(), { args }).output();
  if (!success) throw new Error(new TextDecoder().decode(stderr));
  return JSON.parse(new TextDecoder().decode(stdout));
}

/** The lines of each page as LibreOffice prints it. They have no spaces, since a PDF's text has them in odd places. */
export async function printedPages(docx: Uint8Array): Promise<string[][]> {
  const [pdf] = await savedAs(docx, "pdf");
  await using folder = await scratchFolder();
  const path = join(folder.path, "printed.pdf");
  await Deno.writeFile(path, pdf);
  const { stdout } = await new Deno.Command("pdftotext", { args: ["-layout", path, "-"] }).output();
  return new TextDecoder().decode(stdout).split("\f").slice(0, -1)
    .map((page) => page.split("\n").map((line) => line.replace(/\s/g, "")).filter(Boolean));
}

/** The contents with the number in the footer of the page on which each title is printed, or NaN. */
export function contentsAsPrinted(docx: Uint8Array, pages: string[][]): [title: string, page: number][] {
  let page = 0;
  return contentsOf(docx).map(([title]) => {
    const found = pages.findIndex((lines, index) => index >= page && lines.includes(title.replace(/\s/g, "")));
    page = Math.max(page, found);
    return [title, Number(pages[found]?.at(-1)?.replaceAll("—", ""))];
  });
}
