// 达产年 and the break-even point in it.
import {
  aggregate,
  all,
  constant,
  dot,
  exists,
  type Expr,
  max,
  NONE,
  ratio,
  Ref,
  sum,
  when,
} from "../../graph/expr.ts";
import { COUNT, FACTOR, RATE, WHOLE_YEARS } from "../../graph/units.ts";
import { DUST } from "../../math/irr.ts";
import { breakEvenPriceShare, breakEvenShare, type Trading } from "../../schedules/break_even.ts";
import type { Financed } from "./financed.ts";
import type { Study } from "./study.ts";

const SHEET = "盈亏平衡";

/** 1 in the first whole year at full output, and 0 in the others. */
export function declareNormalYear(study: Study, { revenue }: Financed): Ref {
  const sheet = study.sheet(SHEET);
  const { operating } = study;
  const flag = (formula: (self: Ref) => Expr): Ref =>
    sheet.row("is_normal_year", "是否达产年", operating, formula, COUNT);
  const chosen = study.fields("evaluation").optional("normal_operating_year", "作为达产年的运营年份", WHOLE_YEARS, {
    integer: true,
    min: 1,
  });
  if (chosen) return flag(() => when(study.age.equals(chosen), 1, 0));

  const ownPeakShares = revenue.lines.flatMap(({ key, name, activity }) => {
    const row = activity && sheet.row(`${key}_activity`, `${name}：业务量`, operating, () => activity, FACTOR);
    return row ? [ratio(row, aggregate("greatest", row.range()), 0)] : [];
  });
  const level = sheet.row(
    "activity",
    "达产程度",
    operating,
    () => (ownPeakShares.length > 0 ? sum(ownPeakShares) : constant(1)).times(study.partYear),
    FACTOR,
  );
  return flag((self) =>
    when(
      all(aggregate("greatest", level.range()).minus(level).atMost(DUST), self.total(operating.from, [-1]).below(1)),
      1,
      0,
    )
  );
}

export interface BreakEven {
  year: Ref;
  utilisation: Ref;
  /** The share of the expected price at which the year breaks even. */
  priceShare: Ref;
  /** Only where one thing is sold. */
  output?: Ref;
  price?: Ref;
}

export function declareBreakEven(study: Study, project: Financed, normalYear: Ref): BreakEven {
  const { revenue, profit, levies, vat } = project;
  const sheet = study.sheet(SHEET);
  const inNormalYear = (key: string, label: string, ...rows: (Ref | undefined)[]): Ref =>
    sheet.scalar(`normal_${key}`, `达产年${label}`, () => sum(rows.map((row) => row && dot(normalYear, row))));
  const trading = {
    revenue: inNormalYear("revenue", "营业收入", revenue.total),
    variable: inNormalYear("variable_cost", "可变成本", profit.variableCost).plus(
      inNormalYear("taxes", "税金及附加", levies.total, vat.charge),
    ),
    fixed: inNormalYear("fixed_cost", "固定成本", profit.fixedCost),
  };
  const share = study.option("bep_price_tax") === "held"
    ? breakEvenPriceShare(trading)
    : withTaxesRecomputed(study, project, normalYear, trading);

  // Property is built before it is sold, so its cost does not fall with sales as the formula assumes.
  const meaningful = (figure: Expr): Expr => revenue.lines.some(({ sale }) => sale) ? NONE : figure;
  const ofYear = sheet.scalar(
    "break_even_share",
    "盈亏平衡点占达产年业务量",
    () => meaningful(breakEvenShare(trading)),
    RATE,
  );
  const load = commonLoad(study, project);
  const results = study.sheet("key-indicators");
  const utilisation = results.scalar(
    "break_even_utilisation",
    load ? "盈亏平衡点（生产能力利用率）" : "盈亏平衡点（占达产年业务量）",
    () => load ? when(exists(ofYear), ofYear.times(dot(normalYear, load)), NONE) : ofYear,
    RATE,
  );
  const priceShare = results.scalar("break_even_price_share", "盈亏平衡价格占预测价格", () => meaningful(share), RATE);
  const year = results.scalar("normal_year", "达产年（计算期第几年）", () => dot(normalYear, study.year), COUNT);
  const sold = revenue.streams.length === 1 && revenue.streams[0].sold;
  if (!sold) return { year, utilisation, priceShare };
  const scaled = (by: Ref, row: Ref) => (): Expr => when(exists(by), by.times(dot(normalYear, row)), NONE);
  return {
    year,
    utilisation,
    priceShare,
    output: results.scalar(
      "break_even_output",
      "盈亏平衡点（产销量）",
      scaled(ofYear, sold.volume),
      sold.volume.unit,
    ),
    price: results.scalar(
      "break_even_price",
      "盈亏平衡点（单价）",
      scaled(priceShare, sold.price),
      sold.price.unit,
    ),
  };
}

/** The share of capacity in use, if one figure says it for every line. */
function commonLoad(study: Study, { revenue: { lines } }: Financed): Ref | undefined {
  const load = lines[0]?.activity;
  if (!(load instanceof Ref) || load.unit !== RATE || lines.some(({ activity }) => activity !== load)) return undefined;
  return study.sheet(SHEET).row("capacity_in_use", "生产能力利用率", study.operating, () => load, RATE);
}

/**
 * At a share k of the price, VAT payable is max(0, k × output VAT − what offsets it). Profit is then the lower of two
 * straight lines in k, and reaches zero where the later of them does.
 */
function withTaxesRecomputed(
  study: Study,
  { levies, vat }: Financed,
  normalYear: Ref,
  { revenue, variable, fixed }: Trading,
): Expr {
  const sheet = study.sheet(SHEET);
  const inNormalYear = (key: string, label: string, amount: Expr): Ref => {
    const row = sheet.row(key, label, study.operating, () => amount);
    return sheet.scalar(`normal_${key}`, `达产年${label}`, () => dot(normalYear, row));
  };
  const costOfVat = levies.surchargeRate.plus(study.gross && 1);
  const onRevenue = inNormalYear("taxes_on_revenue", "随收入变动的税金", levies.onRevenue);
  const output = inNormalYear(
    "taxes_on_output_vat",
    "销项税额带来的税费",
    (vat.worked?.output ?? vat.payable).times(costOfVat),
  );
  const offset = vat.worked &&
    inNormalYear(
      "taxes_on_offsets",
      "进项和留抵抵减的税费",
      vat.worked.input.plus(vat.credit.previous()).times(costOfVat),
    );
  const unmoved = fixed.plus(variable).minus(onRevenue, dot(normalYear, vat.payable).times(costOfVat));
  const margin = revenue.minus(onRevenue);
  return when(
    margin.minus(output).isPositive(),
    max(unmoved.over(margin), unmoved.minus(offset).over(margin.minus(output))),
    NONE,
  );
}
