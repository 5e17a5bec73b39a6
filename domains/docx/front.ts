// The pages before the contents.
import { type Cover, type Document, plain } from "./document.ts";
import type { Section } from "./pages.ts";
import { type Piece, tablePiece, text } from "./pieces.ts";
import { sectionsOf } from "./sections.ts";
import { type Style, textArea } from "./style.ts";

const SIGNATURE_COLUMNS = { 职责: 0.2, 姓名: 0.25, 签字: 0.3, 日期: 0.25 };
const SIGNATURE_HEIGHT = 40;

export function titlePieces({ subject, title }: Document): Piece[] {
  return [text("Title", [subject, title].filter(Boolean).join("\n"), { keepNext: true })];
}

export function coverPage({ subject, title }: Document, { parties, date }: Cover): Section {
  const lines = [...parties.map(([role, name]) => `${role}：${name}`), ...date ? [date] : []];
  return {
    orientation: "portrait",
    pieces: [text("CoverSubject", subject), text("CoverTitle", title), ...lines.map((line) => text("CoverLine", line))],
  };
}

function signaturePage({ subject, title }: Document, roles: readonly string[], style: Style): Section {
  const page = textArea(style, "portrait");
  const headings = Object.keys(SIGNATURE_COLUMNS);
  const table = tablePiece(
    {
      columns: headings.map((heading) => ({ heading: plain(heading), align: "center" })),
      rows: roles.map((role) => ({ cells: headings.map((_, index) => index === 0 ? plain(role) : []) })),
      widths: Object.values(SIGNATURE_COLUMNS).map((share) => share * page.width),
      label: 0,
      style: "Cell",
    },
    style,
    page,
    0,
  );
  return {
    orientation: "portrait",
    pieces: [
      text("PageTitle", "签署页"),
      text("Statement", `项目名称：${subject}\n文件名称：${title}`),
      { ...table, rowHeight: SIGNATURE_HEIGHT },
      text("Statement", "编制单位（盖章）："),
    ],
  };
}

export function frontPages(document: Document, style: Style): Section[] {
  const { signatories = [], foreword } = document;
  return [
    ...signatories.length > 0 ? [signaturePage(document, signatories, style)] : [],
    ...foreword ? sectionsOf(foreword.blocks, style, [text("PageTitle", foreword.title, { keepNext: true })]) : [],
  ];
}
