// 利息备付率, 偿债备付率 and 借款偿还期.
import { aggregate, all, exists, type Expr, max, NONE, ofExisting, ratio, type Ref, when } from "../../graph/expr.ts";
import { COUNT, RATIO, YEARS } from "../../graph/units.ts";
import { DUST } from "../../math/irr.ts";
import type { TermLoan } from "./debt.ts";
import type { Financed } from "./financed.ts";
import type { Study } from "./study.ts";

export interface Cover {
  yearly: Ref;
  least: Ref;
  mean: Ref;
}

export interface Coverage {
  funds: Ref;
  due: Ref;
  interest: Cover;
  service: Cover;
  loanPayback: Ref | undefined;
}

export function declareCoverage(study: Study, { profit, debt }: Financed): Coverage {
  const sheet = study.sheet("debt-service");
  const { operating } = study;
  const funds = sheet.row(
    "funds_for_debt_service",
    "可用于还本付息的资金",
    operating,
    () => profit.ebitda.minus(profit.incomeTax, profit.renewalsFirst).plus(profit.creditForDebt),
  );
  const due = sheet.row(
    "debt_service_due",
    "应还本付息额",
    operating,
    () => debt.principalDue.plus(debt.interestExpense),
  );

  function cover(key: string, label: string, available: Ref, owed: Ref): Cover {
    const yearly = sheet.row(key, label, operating, () => ratio(available, owed), RATIO);
    const mean = study.option("coverage_mean") === "mean_of_years" ? ofExisting(yearly, "mean") : ratio(
      study.sheet("借款").row(
        `${key}_numerator`,
        `有偿债义务年份的${available.label}`,
        operating,
        () => when(exists(yearly), available, 0),
      ).total(),
      owed.total(),
    );
    return {
      yearly,
      least: sheet.scalar(`min_${key}`, `最低${label}`, () => ofExisting(yearly, "least"), RATIO),
      mean: sheet.scalar(`mean_${key}`, `平均${label}`, () => mean, RATIO),
    };
  }

  const paybacks = debt.loans.filter(({ terms }) => terms.fields.given.repayment.at(-1)!.method === "max_capacity")
    .map((loan) => paybackOf(study, loan, profit.fundsForPrincipal.minus(debt.principalDue.minus(loan.principal))));
  return {
    funds,
    due,
    interest: cover("icr", "利息备付率", profit.ebit, debt.interestExpense),
    service: cover("dscr", "偿债备付率", funds, due),
    loanPayback: paybacks.length === 0
      ? undefined
      : sheet.scalar("loan_payback_years", "借款偿还期（含建设期）", () =>
        when(all(...paybacks.map(exists)), max(...paybacks), NONE), YEARS),
  };
}

/** From the start of the year of the first draw; the year in which it is cleared counts by the share of funds used. */
function paybackOf(study: Study, { key, name, draws, principal, closing }: TermLoan, funds: Expr): Ref {
  const sheet = study.sheet("借款");
  const drawnIn = sheet.row(
    `${key}_draw_year`,
    `${name}：提款的年序`,
    draws.span,
    () => when(draws.isPositive(), max(1, study.year), NONE),
    COUNT,
  );
  const cleared = sheet.row(`${key}_cleared_after`, `${name}：还清时已历年数`, principal.span, () =>
    when(
      all(principal.isPositive(), closing.atMost(DUST)),
      study.year.minus(aggregate("least", drawnIn.range())).plus(principal.over(max(principal, funds))),
      NONE,
    ), YEARS);
  return sheet.scalar(`${key}_payback_years`, `${name}：借款偿还期`, () => ofExisting(cleared, "least"), YEARS);
}
