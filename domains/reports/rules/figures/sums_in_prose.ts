// The sums and shares that sentences assert: 其中…, …合计, 占总投资的….
import type { Found, ReadPassage } from "./find.ts";
import { isPartOf, makesUp, type Metric } from "./metrics.ts";
import type { InProse, Sentence } from "./prose.ts";
import { tagsAgree } from "./qualifiers.ts";
import { isWithin, slackOf, type Stated } from "./stated.ts";
import { type Relation, shareOf, someMake, sumOf } from "./sums.ts";

interface Run {
  figures: InProse[];
  text: string;
}

const OPENS = /其中|包括|包含|(?<!不)含(?!税|增值税|建设期)|构成|组成|来源|如下|分别?为|^[，,]?由/;
const EXHAUSTIVE = /构成|组成|如下|分为/;
const PARTIAL = /等(?![额级于])|主要|部分|仅/;
const REST = /其[他它余]|剩余/;
const LEAVES_LIST =
  /同比|环比|[较比]上|另[外有需]|此外|带动|实现|可[获达新]|平均|人均|单位|每|折合|相当于|[高低]于|达产/;
const CLOSES = /(?:合计|共计|总计)[约为:]*$/;
const ADDITIVE = /^(?:money|area|power|mass|length|volume|electricity|standard_coal|calendar_time|<.*>)$/;
/** A list that comes this near its total was meant to reach it. */
const NEARLY_WHOLE = { staff: 0.8, other: 0.97 };
const LONGEST_ITEM = 30;
const MOST_FIGURES = 60;

const isPlain = ({ role, exactness }: Stated): boolean =>
  (role === "level" || role === "misfit") && (exactness === "exact" || exactness === "about");
const isAmount = (stated: Stated): boolean => isPlain(stated) && ADDITIVE.test(stated.dimension);

/** Sentences, each with those that go on with it: after 其中 or a colon, a list may run over paragraphs. */
function runsOf(passages: readonly ReadPassage[]): Run[] {
  const runs: Run[] = [];
  let listing = false;
  const add = ({ figures, text }: Sentence, joins: boolean): void => {
    const last = runs.at(-1);
    if (!joins || !last || last.figures.length > MOST_FIGURES) return void runs.push({ figures: [...figures], text });
    const pending = /[^，,;\d]*$/.exec(last.text.slice(-LONGEST_ITEM))![0].replace(/\s/g, "");
    if (figures[0] && pending.endsWith(":")) figures[0].since = pending + figures[0].since;
    last.figures.push(...figures);
    last.text += `;${text}`;
  };
  for (const { type, sentences } of passages) {
    const isItem = type === "prose" && (sentences[0]?.figures[0]?.since.length ?? Infinity) <= LONGEST_ITEM;
    sentences.forEach((sentence, index) =>
      add(
        sentence,
        type === "prose" &&
          (index === 0 && listing && isItem || /^\s*(?:其中|具体|.{0,8}如下)/.test(sentence.text) ||
            /^\s*资金来源/.test(sentence.text)),
      )
    );
    listing = type === "prose" && (listing && isItem || /:\s*$/.test(sentences.at(-1)?.text ?? ""));
  }
  return runs.filter(({ figures }) => figures.length > 1);
}

function mayBePart(part: Stated, total: Stated): boolean {
  const [own, whole] = [part.metric, total.metric];
  if (!own || own.item || own.kind === "listed" || own.kind === "outside") return true;
  return whole?.breakdowns ? isPartOf(own, whole) : !whole;
}

/** The amounts listed after a total, without those listed in turn under one of them. */
function partsAfter(figures: readonly InProse[], at: number): InProse[] {
  const total = figures[at];
  const parts: InProse[] = [];
  let [opened, nested] = [false, false];
  for (const figure of figures.slice(at + 1)) {
    const opens = OPENS.test(figure.since);
    if (parts.length === 0) {
      opened ||= opens;
      if (figure.dimension === "share") continue;
      if (!opened || figure.dimension !== total.dimension) return [];
    } else if (figure.aside !== parts[0].aside) {
      if (figure.aside) continue;
      break;
    } else if (opens || figure.since.includes(";")) {
      nested = opens && !figure.since.includes(";") || opens && /其中/.test(figure.since);
    }
    if (figure.dimension !== total.dimension || nested) continue;
    if (
      !isAmount(figure) || LEAVES_LIST.test(figure.lead) || CLOSES.test(figure.lead) && !figure.metric ||
      !mayBePart(figure, total)
    ) break;
    parts.push(figure);
  }
  return parts;
}

function breakdown(total: Stated, parts: InProse[], { text }: Run): Relation | undefined {
  const relation = sumOf(total, parts);
  if (relation.holds) return parts.length > 1 ? relation : undefined;
  if (parts.length < 2 || someMake(total, parts)) return undefined;
  const isStaff = total.metric?.id === "staff" && parts.every(({ lead }) => /人员|工人|员工|职工/.test(lead));
  const isExhaustive = makesUp(parts.map(({ metric }) => metric), total.metric) ||
    (!PARTIAL.test(text) && (REST.test(parts.at(-1)!.lead) && !parts.at(-1)!.metric || EXHAUSTIVE.test(text)));
  // Counts may overlap, as women and graduates do among a staff.
  if (!isExhaustive && !isStaff && total.dimension !== "money" && total.dimension !== "area") return undefined;
  const isNear = !PARTIAL.test(text) && relation.computed > total.size * NEARLY_WHOLE[isStaff ? "staff" : "other"];
  // Known parts that leave out a known part, as 建设期利息, are a selection.
  const isSelection = parts.every(({ metric }) => metric && !metric.item && metric.kind !== "listed");
  return isExhaustive || relation.computed > total.size || (isNear && !isSelection) ? relation : undefined;
}

function closingTotal(figures: readonly InProse[], at: number): Relation | undefined {
  const total = figures[at];
  if (!/^(?:以上|上述)?(?:[两二三四五六各]项|两者|二者|三者)?(?:合计|共计|总计)[约为:]*$/.test(total.lead)) {
    return undefined;
  }
  const parts = figures.slice(0, at).filter((each) => each.dimension === total.dimension && !each.aside);
  const relation = sumOf(total, parts);
  const isList = parts.length > 1 && parts.every((each) => isAmount(each) && !/[*×/]|每|各|单价/.test(each.since));
  return isList && (relation.holds || !someMake(total, parts)) ? relation : undefined;
}

const SHARE_OF = /^(?:分别)?占(.{0,20}?)(?:的?比[例重]|比)?的?(?:分别)?[约为达:]*$/;

interface Share {
  share: InProse;
  part: InProse;
  /** What it is said to be a share of. */
  of: string;
  whole?: InProse;
}

/** 6000万元，占总投资的60%; 6000万元（60%）; 6000万元，占总投资1亿元的60%; and A、B，分别占总投资的x%和y%. */
function sharesAt(figures: readonly InProse[], at: number): Share[] {
  const opening = ({ since }: InProse): string => since.replace(/^(?:人民币)?[，,(]?[约即]?/, "");
  const [share, before] = [figures[at], figures[at - 1]];
  if (share.unit !== "%" || !before || !isAmount(before)) return [];
  if (share.since === "的" && at > 1 && opening(before).startsWith("占")) {
    return [{ share, part: figures[at - 2], of: "", whole: before }];
  }
  const of = opening(share) === "" && share.aside ? "" : SHARE_OF.exec(opening(share))?.[1];
  if (of === undefined) return [];
  if (!share.since.includes("分别")) return [{ share, part: before, of }];
  const next = figures.findIndex(({ since }, index) => index > at && !/^[、和及与]$/.test(since));
  const shares = figures.slice(at, next < 0 ? undefined : next);
  return at < shares.length
    ? []
    : shares.map((share, index) => ({ share, part: figures[at - shares.length + index], of }));
}

function sharesIn(
  { figures }: Run,
  totalOf: Map<Stated, Stated>,
  known: (metric: Metric) => Stated[],
  { vocabulary }: Found,
): Relation[] {
  return figures.flatMap((_, at) => sharesAt(figures, at)).flatMap(({ share, part, of, whole }) => {
    if (!isPlain(share) || !isAmount(part)) return [];
    const earlier = figures.filter((each) => each.dimension === part.dimension && each !== part);
    const naming = vocabulary.naming(of).find(({ metric }) => metric.dimension === part.dimension);
    const elsewhere = naming?.metric.kind === "single" && part.about === "project" ? known(naming.metric) : [];
    const wholes = whole ? [whole] : !naming ? /^(?:总[额计量])?$/.test(of) ? [totalOf.get(part) ?? []].flat() : [] : [
      ...earlier.filter(({ metric }) => metric === naming.metric),
      ...elsewhere.filter(({ tags }) => tagsAgree(tags, naming.tags)),
    ];
    const tried = (each: Stated[]): Relation[] =>
      each.filter(({ size, dimension }) => size !== 0 && dimension === part.dimension).map((whole) =>
        shareOf(share, part, whole)
      );
    // A bare 占比 may be of any amount that the sentence names.
    const [likeliest] = tried(wholes);
    return likeliest
      ? tried([...wholes, ...naming || whole ? [] : earlier]).find(({ holds }) => holds) ?? likeliest
      : [];
  });
}

/** Shares with no amounts beside them, which are said to be all there is. */
function hundred({ figures, text }: Run): Relation[] {
  const shares = figures.filter(({ unit, role, lead }) => unit === "%" && role === "level" && lead.includes("占"));
  const bases = new Set(shares.map(({ lead }) => /占(.*?)[比例重的约为达]*$/.exec(lead)![1]).filter(Boolean));
  const isFunding = shares.some(({ lead }) => /资本金|自筹|自有/.test(lead)) &&
    shares.some(({ lead }) => /[贷借]款|债务/.test(lead));
  if (shares.length < 2 || shares.length !== figures.filter(({ unit }) => unit === "%").length || bases.size > 1) {
    return [];
  }
  if (
    shares.slice(1).some(({ since }) => /其中/.test(since)) ||
    shares.some(({ exactness }) => exactness === "above" || exactness === "below")
  ) return [];
  const computed = shares.reduce((sum, { size }) => sum + size, 0);
  const slack = shares.reduce((sum, each) => sum + slackOf(each), 0);
  const isWhole = !PARTIAL.test(text) &&
    (REST.test(shares.at(-1)!.lead) || /构成|组成|结构/.test(text) || isFunding && computed > 100);
  // Two breakdowns in one sentence make 200.
  const holds = isWithin(computed, 100 * Math.max(1, Math.round(computed / 100)), slack);
  return isWhole ? [{ result: shares.at(-1)!, terms: shares, computed, holds, kind: "hundred" }] : [];
}

const LIKELY_WHOLES = 5;

export function sumsInProse(found: Found): Relation[] {
  const levels = found.figures.filter((each) =>
    each.metric?.kind === "single" && each.about === "project" && each.role === "level" && !each.period
  );
  const known = new Map([...Map.groupBy(levels, ({ metric }) => metric)].map(([metric, all]) => [
    metric,
    [...Map.groupBy(all, ({ size }) => size).values()].sort((a, b) => b.length - a.length).slice(0, LIKELY_WHOLES).map((
      [first],
    ) => first),
  ]));
  return found.sections.flatMap(runsOf).filter(({ figures }) => figures.length <= 2 * MOST_FIGURES).flatMap((run) => {
    const totalOf = new Map<Stated, Stated>();
    const sums = run.figures.flatMap((total, at) => {
      if (!isAmount(total)) return [];
      const parts = partsAfter(run.figures, at);
      const relation = breakdown(total, parts, run) ?? closingTotal(run.figures, at);
      // After the last part of a list, a further list may be another breakdown of the whole.
      const mayBeOfWhole = totalOf.has(total) && relation && Math.abs(relation.computed / total.size - 1) > 0.25;
      if (mayBeOfWhole) {
        const whole = totalOf.get(total)!;
        return makesUp(parts.map(({ metric }) => metric), whole.metric) && breakdown(whole, parts, run) || [];
      }
      for (const part of parts) totalOf.set(part, total);
      return relation ?? [];
    });
    const shares = sharesIn(run, totalOf, (metric) => known.get(metric) ?? [], found);
    return [...sums, ...shares, ...shares.length > 0 ? [] : hundred(run)];
  });
}
