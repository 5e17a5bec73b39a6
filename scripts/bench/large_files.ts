// Files as large as the limits allow. A different `seed` gives different bytes.
import { strToU8, zipSync } from "fflate";

const OOXML = "http://schemas.openxmlformats.org";
const RELATION = `${OOXML}/officeDocument/2006/relationships`;
const OFFICE = "application/vnd.openxmlformats-officedocument";

function times(count: number, text: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => text(index + 1)).join("");
}

function relationship(type: string, target: string): string {
  return `<Relationships xmlns="${OOXML}/package/2006/relationships">` +
    `<Relationship Id="rId1" Type="${RELATION}/${type}" Target="${target}"/></Relationships>`;
}

function office(main: string, type: string, parts: Record<string, string>): Record<string, Uint8Array> {
  const all = {
    "[Content_Types].xml": `<Types xmlns="${OOXML}/package/2006/content-types">` +
      `<Override PartName="/${main}" ContentType="${OFFICE}.${type}.main+xml"/></Types>`,
    "_rels/.rels": relationship("officeDocument", main),
    ...parts,
  };
  return Object.fromEntries(Object.entries(all).map(([name, xml]) => [name, strToU8(xml)]));
}

/** One sheet, 数据, of twenty columns. The cell in row r and column c holds 100r + c + seed. */
export function workbookParts(rows: number, seed = 0): Record<string, Uint8Array> {
  const row = (r: number): string =>
    `<row r="${r}">${
      times(20, (c) => `<c r="${String.fromCharCode(64 + c)}${r}"><v>${100 * r + c + seed}</v></c>`)
    }</row>`;
  const main = `xmlns="${OOXML}/spreadsheetml/2006/main"`;
  return office("xl/workbook.xml", "spreadsheetml.sheet", {
    "xl/workbook.xml": `<workbook ${main} xmlns:r="${RELATION}">` +
      `<sheets><sheet name="数据" sheetId="1" r:id="rId1"/></sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": relationship("worksheet", "worksheets/sheet1.xml"),
    "xl/worksheets/sheet1.xml": `<worksheet ${main}><sheetData>${times(rows, row)}</sheetData></worksheet>`,
  });
}

export function largeWorkbook(rows: number, seed = 0): Uint8Array {
  return zipSync(workbookParts(rows, seed), { level: 1 });
}

export function largePdf(pages: number, seed = 0): Uint8Array {
  const line = (page: number) => (index: number): string =>
    `(Page ${page}, line ${index}: the total investment of the project is ${page * index + seed} thousand.) ' `;
  const objects = [
    "<</Type/Catalog/Pages 2 0 R>>",
    `<</Type/Pages/Count ${pages}/Kids[${times(pages, (page) => `${2 + 2 * page} 0 R `)}]>>`,
    "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
  ];
  for (let page = 1; page <= pages; page++) {
    const content = `BT /F1 10 Tf 16 TL 50 800 Td ${times(40, line(page))}ET`;
    objects.push(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F1 3 0 R>>>>/Contents ${3 + 2 * page} 0 R>>`,
      `<</Length ${content.length}>>\nstream\n${content}\nendstream`,
    );
  }
  let file = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, "0")} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  return strToU8(
    `${file}${table}trailer\n<</Size ${objects.length + 1}/Root 1 0 R>>\nstartxref\n${file.length}\n%%EOF\n`,
  );
}
