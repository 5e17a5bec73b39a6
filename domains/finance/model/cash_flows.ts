// 附表9 and 附表10.
import { type Expr, positivePart, type Ref } from "../../graph/expr.ts";
import { terminalRecovery } from "./assets.ts";
import type { Financed } from "./financed.ts";
import { tradingFlows } from "./operations.ts";
import { offsetLosses } from "./profit.ts";
import { declareStatement, type Statement } from "./statement.ts";
import type { Study } from "./study.ts";

export interface CashFlows {
  project: Statement;
  cumulativePreTax: Ref;
  adjustedTax: Ref;
  postTax: Ref;
  cumulativePostTax: Ref;
  equity: Statement;
  equityInterest: Ref;
  workingCapitalRecovered: Ref | undefined;
}

export function declareCashFlows(study: Study, project: Financed): CashFlows {
  const { investment, assets, workingCapital, maintenance, funding, debt, profit } = project;
  const sheet = study.sheet("cashflow");
  const { years, operating, lastYear } = study;
  const trading = tradingFlows(project);
  const workingCapitalRecovered = terminalRecovery(study) === "none"
    ? undefined
    : sheet.row("working_capital_recovered", "回收流动资金", lastYear, () => workingCapital.required);

  const beforeFinancing = declareStatement(sheet, {
    key: "project_flow_pre_tax",
    labels: ["项目投资现金流入", "项目投资现金流出", "所得税前净现金流量"],
    span: years,
    inflows: [...trading.inflows, assets.beforeFinancing.residual, workingCapitalRecovered],
    outflows: [investment.spending, workingCapital.increase, ...trading.outflows, maintenance.spending],
  });
  const adjustedTax = declareAdjustedTax(study, project);
  const postTax = sheet.row("project_flow", "所得税后净现金流量", years, () => beforeFinancing.net.minus(adjustedTax));

  const equitySheet = study.sheet("capital-cashflow");
  // A short-term loan drawn in the last year is never repaid within the period, so it is no inflow.
  const principal = equitySheet.phased("equity_principal", "借款本金偿还", [
    [{ ...operating, to: operating.to - 1 }, () => debt.all.principal.minus(debt.shortTerm?.draws)],
    [lastYear, () => debt.all.principal],
  ]);
  const equityInterest = equitySheet.row("equity_interest", "借款利息支付", operating, () => debt.interestExpense);
  const mayBeUnpaid = debt.loans.filter(({ terms }) => terms.fields.given.repayment.at(-1)!.method === "max_capacity");
  const equity = declareStatement(equitySheet, {
    key: "equity_flow",
    labels: ["资本金现金流入", "资本金现金流出", "资本金净现金流量"],
    span: years,
    inflows: [...trading.inflows, assets.financed.residual, workingCapitalRecovered, workingCapital.released],
    outflows: [
      funding.equity.byYear,
      principal,
      equityInterest,
      ...trading.outflows,
      profit.incomeTax,
      maintenance.spending,
      // Owners cannot take the residual value and leave the lender unpaid.
      equitySheet.sumIfAny("unpaid_debt", "期末清偿未还借款", lastYear, mayBeUnpaid.map(({ closing }) => closing)),
    ],
  });

  return {
    project: beforeFinancing,
    cumulativePreTax: sheet.cumulative(
      "cumulative_flow_pre_tax",
      "累计所得税前净现金流量",
      years,
      () => beforeFinancing.net,
    ),
    adjustedTax,
    postTax,
    cumulativePostTax: sheet.cumulative("cumulative_flow", "累计所得税后净现金流量", years, () => postTax),
    equity,
    equityInterest,
    workingCapitalRecovered,
  };
}

function declareAdjustedTax(
  study: Study,
  { revenue, subsidies, levies, vat, costs, assets, maintenance, profit }: Financed,
): Ref {
  const { operating } = study;
  const method = study.option("adjusted_tax");
  const row = (formula: Expr): Ref =>
    study.sheet("cashflow").row("adjusted_income_tax", "调整所得税", operating, () => formula);
  if (method === "actual_income_tax") return row(profit.incomeTax);

  const { depreciation, soldCost } = assets.beforeFinancing;
  const ebit = study.sheet("融资前折旧").row(
    "ebit_before_financing",
    "融资前息税前利润（计税）",
    operating,
    () =>
      revenue.total.plus(subsidies.total)
        .minus(
          subsidies.untaxed,
          levies.total,
          vat.charge,
          costs.operating,
          depreciation,
          assets.amortisation,
          soldCost,
          maintenance.expensed,
        ),
  );
  const offset = method === "ebit_with_loss_carry" &&
    offsetLosses(study, "adjusted_loss_offset", "融资前弥补亏损", ebit);
  return row(positivePart(ebit.minus(offset)).times(profit.taxRate));
}
