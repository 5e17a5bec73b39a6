// The numbers of headings, tables and figures: their gaps, and references to ones that do not exist.
import { chineseNumber } from "../../docx/numbering.ts";
import { folded } from "../../quantities/characters.ts";
import type { Fault, Location } from "../../rules/rule.ts";
import type { Manuscript } from "../manuscript.ts";
import { isFragment } from "./coverage.ts";
import { at, isMarked, type Line, linesOf, spanOf } from "./lines.ts";

const HAN = "[一二三四五六七八九十]{1,3}";
const HAN_VALUES = new Map(Array.from({ length: 99 }, (_, index) => [chineseNumber(index + 1), index + 1]));
const LAST_COUNT = new RegExp(String.raw`^(.*?)(\d+|${HAN})([^\d一二三四五六七八九十]*)$`);
const DIGITS = String.raw`[A-Z]?\d{1,3}(?: ?[.．\-－–—‑] ?\d{1,3}){0,4}`;
const LABEL = String.raw`附?[表图] ?(?:${DIGITS}|${HAN}(?=$|[\s，。；、：）)所]))`;
const OPENS_WITH_LABEL = new RegExp(`^${LABEL}`);
const OPENS_WITH_COUNT = new RegExp(String.raw`^(?:第 ?(?:\d+|${HAN}) ?[章节]|\(?${HAN}[)、.]|\(\d+\)|\d+(?:\.\d+)*)`);

interface Numbered {
  written: string;
  /** All of the number but its last count, which is a #: 表6-# or 第#章. */
  series: string;
  count: number;
  location: Location;
}

function numbered(written: string, location: Location = {}): Numbered[] {
  const plain = folded(written).replace(/\s|[.、]$/g, "").replace(/[.–—‑]/g, "-");
  const [, before, count, after] = LAST_COUNT.exec(plain) ?? [];
  if (count === undefined) return [];
  const isList = HAN_VALUES.has(count) && !/[第表图]/.test(before);
  const series = `${before}${isList ? "一" : "#"}${after}`;
  return [{ written, series, count: HAN_VALUES.get(count) ?? Number(count), location }];
}

const keyOf = ({ series, count }: Pick<Numbered, "series" | "count">): string => `${series} ${count}`;

function headingsOf({ sections }: Manuscript): Numbered[] {
  return sections.flatMap(({ number, location }) => number ? numbered(number, location) : []);
}

function captionsOf({ sections }: Manuscript): Numbered[] {
  return sections.flatMap(({ title, location, passages }) => [
    ...numbered(OPENS_WITH_LABEL.exec(title)?.[0] ?? "", location),
    ...passages.flatMap((passage) =>
      passage.type !== "prose" && passage.caption?.number ? numbered(passage.caption.number, passage.location) : []
    ),
  ]);
}

/** Numbers that open a line of a file, which may be headings or captions that its reader did not take for such. */
function unrecognised(manuscript: Manuscript, opening: RegExp): Set<string> {
  const lines = manuscript.origin === "file" ? linesOf(manuscript) : [];
  const openers = lines.flatMap(({ text, table }) =>
    table && !text.includes("表") && !text.includes("图")
      ? []
      : text.split("\t").map((cell) => folded(cell.slice(0, 24)))
  );
  return new Set(openers.flatMap((text) => numbered(opening.exec(text)?.[0] ?? "")).map(keyOf));
}

function gapsIn(
  items: readonly Numbered[],
  what: string,
  known: Set<string>,
  restarts: (series: string) => boolean,
): Fault[] {
  const present = new Set([...known, ...items.map(keyOf)]);
  const last = new Map<string, Numbered>();
  const seen = new Set<string>();
  return items.flatMap((item) => {
    const { series, count, written, location } = item;
    const before = last.get(series);
    const mayRestart = restarts(series);
    const isRepeat = mayRestart ? count > 1 && count === before?.count : seen.has(keyOf(item));
    const isGap = count > (before?.count ?? 0) + 1 && item !== items[0] &&
      !(mayRestart ? known : present).has(keyOf({ series, count: count - 1 }));
    last.set(series, item);
    seen.add(keyOf(item));
    if (!isRepeat && !isGap) return [];
    const problem = isRepeat ? "重复" : before ? `不连续：上一个是 ${before.written}` : "不是从 1 开始的";
    return [{
      location,
      topic: `${what}编号 ${written}`,
      message: `${what}编号 ${written} ${problem}。`,
      actual: written,
      fix: "补上缺少的内容，或重新编号并同步修改引用。",
    }];
  });
}

export function numberingGaps(manuscript: Manuscript): Fault[] {
  const headings = manuscript.origin === "file" ? headingsOf(manuscript) : [];
  const captions = captionsOf(manuscript);
  // Annexes are often listed before they are shown, and a report may attach only some.
  const inBody = captions.filter(({ series }) => !series.startsWith("附"));
  return [
    ...gapsIn(headings, "标题", unrecognised(manuscript, OPENS_WITH_COUNT), (series) => !/-|章/.test(series)),
    ...gapsIn(inBody, "图表", unrecognised(manuscript, OPENS_WITH_LABEL), () => false),
  ];
}

const SECTION = String.raw`第 ?(?:\d{1,2}|${HAN}) ?章|第? ?\d{1,2}(?:\.\d{1,2}){1,3} ?[节章]`;
const REFERENCE = new RegExp(
  String
    .raw`(?:(?<![意常可罕预])见|如|列于|列入)[上下]?(?:本报告|本章)?((?:${LABEL}|${SECTION})(?:[、和及与至~～](?:${LABEL}))*)|(${LABEL})(?= ?(?:所示|所列|可[见知]))`,
  "g",
);
const TARGET = new RegExp(`${LABEL}|${SECTION}`, "g");
const IN_ANOTHER_DOCUMENT = /(?:》|[A-Z]{2}[\s/T]*\d|标准|规范|导则|附件|附录)[^。；]*$/;
const BROKEN_FIELD =
  /错误[!！]\s*(?:未找到引用源|未定义书签)|Error! (?:Reference source not found|Bookmark not defined)/;

function referencesIn(line: Line): (Numbered & { excerpt: string })[] {
  return [...line.text.matchAll(REFERENCE)].flatMap((match) => {
    if (IN_ANOTHER_DOCUMENT.test(line.text.slice(Math.max(0, match.index - 40), match.index))) return [];
    return [...match[0].matchAll(TARGET)].flatMap(({ 0: written, index }) => {
      const start = match.index + index;
      if (isMarked(line, start, "ref", "unresolved")) return [];
      const { location, excerpt } = at(line, { start, end: start + written.length });
      const number = /\d\.\d.*[节章]$/.test(written) ? written.replace(/[第节章]/g, "") : written;
      return numbered(number, location).map((target) => ({ ...target, written, excerpt }));
    });
  });
}

export function danglingReferences(manuscript: Manuscript): Fault[] {
  const lines = linesOf(manuscript);
  const isOurs = manuscript.origin === "revision";
  const targets = [...headingsOf(manuscript), ...captionsOf(manuscript)];
  const present = new Set([
    ...targets.map(keyOf),
    ...unrecognised(manuscript, OPENS_WITH_LABEL),
    ...unrecognised(manuscript, OPENS_WITH_COUNT),
  ]);
  const isPart = isFragment(manuscript);
  const kindOf = (series: string): string => isPart ? series : /^附?[表图]|章/.exec(series)?.[0] ?? "节";
  const kinds = new Set(targets.map(({ series }) => kindOf(series)));
  // With nothing of its kind to be seen, the target may be in another volume or inside a picture.
  const isCheckable = (series: string): boolean =>
    kinds.has(kindOf(series)) || (isOurs ? /^[表图]/ : /^表/).test(series) && !isPart;

  const dangling = lines.flatMap(referencesIn).filter((each) => isCheckable(each.series) && !present.has(keyOf(each)));
  return [
    ...dangling.map(({ written, location, excerpt }) => ({
      location,
      excerpt,
      topic: `引用 ${written}`,
      message: `引用了${written}，报告中却没有这个编号。`,
      actual: written,
      fix: isOurs ? "改用 {{ref:标签或 section_id}}，编号会随排版更新。" : "改为实际的编号，或补上所指的内容。",
    })),
    ...lines.flatMap((line) => {
      const match = BROKEN_FIELD.exec(line.text);
      return !match ? [] : [{
        ...at(line, spanOf(match)),
        topic: "失效的交叉引用",
        message: "Word 的交叉引用已失效，印出了错误提示。",
        fix: "在 Word 中重新插入这处交叉引用。",
      }];
    }),
  ];
}
