// The inputs that a formal spec must have evidence for.
import { calculate } from "../../graph/evaluate.ts";
import { Experiment } from "../../graph/experiment.ts";
import { periods, type Row } from "../../graph/model.ts";
import { multiplierOn } from "../../graph/variables.ts";
import type { Run } from "../run.ts";

/** Investment items, prices, volumes, cost items and loan terms: what is a fact rather than a method or a forecast. */
function isCommercial({ key, input }: Row): boolean {
  if (!input || input.fixed || input.default) return false;
  return Boolean(input.factors?.length) ||
    /^\/(investment\/items|costs\/(items|staff)|financing\/loans)\/(?!.*vat_rate$)/.test(key);
}

const CHANGE = 0.1;
const MATERIAL_POINTS = 0.001;
/** Where there is no IRR to move: a change in FNPV of this share of the investment. */
const MATERIAL_SHARE = 0.005;

/** Those that move the project's or the equity's FIRR by 0.1 point or more when changed by 10%. */
export function materialInputs(run: Run): Row[] {
  const calculated = calculate(run.model);
  const { indicators } = run;
  const figures = indicators.project_irr === null
    ? ["project_npv"]
    : ["project_irr", "equity_irr"].filter((key) => indicators[key] !== null);
  const threshold = indicators.project_irr === null ? MATERIAL_SHARE * indicators.total_investment! : MATERIAL_POINTS;
  return run.model.rows.filter(isCommercial).filter((row) => {
    // The project's FIRR is the test, except for loan terms, which by design cannot move it.
    const key = row.key.startsWith("/financing/") ? figures.at(-1)! : figures[0];
    const scale = multiplierOn({
      name: row.key,
      label: row.label,
      cells: periods(row).map((period) => ({ row, period })),
    });
    const experiment = new Experiment(calculated, [scale], [{ key }]);
    return [1 - CHANGE, 1 + CHANGE].some((multiple) =>
      !(Math.abs(experiment.trial([multiple]).figure(0) - indicators[key]!) < threshold)
    );
  });
}
