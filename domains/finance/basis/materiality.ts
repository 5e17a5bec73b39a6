// The inputs that a formal spec must account for.
import { calculate } from "../../graph/evaluate.ts";
import { Experiment } from "../../graph/experiment.ts";
import { periods, type Row } from "../../graph/model.ts";
import { multiplierOn } from "../../graph/variables.ts";
import type { Run } from "../run.ts";
import type { Gap } from "./grounds.ts";

const BENCHMARK = "/evaluation/discount_rate";
const STATUTORY = /^\/(tax|distribution)\/|(vat|_tax)_rate$/;
const COMMERCIAL =
  /^\/(investment\/items|costs\/(items|staff))\/(?!.*\/asset\/|.*escalation)|^\/financing\/|^\/maintenance_investment\/.*_wan$|\/(capacity_mw|length_km)$/;

/** A fact needs evidence, a forecast or a choice of method a reason, and a statutory rate nothing. */
function needOf({ key, input }: Row): Gap["needs"] | undefined {
  if (!input || input.fixed === "shape" || input.default || STATUTORY.test(key)) return undefined;
  return input.factors?.length || (COMMERCIAL.test(key) && !input.fixed) ? "evidence" : "reason";
}

const CHANGE = 0.1;
const MATERIAL_POINTS = 0.001;
/** For a project with no FIRR to move: the share by which its total cost moves. */
const MATERIAL_SHARE = 0.005;

/**
 * The benchmark, and the inputs that move FIRR by 0.1 point or more when changed by 10%, unless they are accounted for.
 * Financing cannot move the project's FIRR, so it is judged by the equity's.
 */
export function gapsIn(run: Run, accountedFor: (row: Row, needs: Gap["needs"]) => boolean): Gap[] {
  const calculated = calculate(run.model);
  const { indicators, verdict } = run;

  function isMaterial(row: Row): boolean {
    const irr = row.key.startsWith("/financing/") ? "equity_irr" : "project_irr";
    const keys = indicators[irr] !== null ? [irr] : ["mean_total_cost", "mean_revenue", "total_investment"];
    const scale = multiplierOn({
      name: row.key,
      label: row.label,
      cells: periods(row).map((period) => ({ row, period })),
    });
    const experiment = new Experiment(calculated, [scale], keys.map((key) => ({ key })));
    const figuresAt = (multiple: number): number[] =>
      keys.map((_, index) => experiment.trial([multiple]).figure(index));
    const base = figuresAt(1);
    const isSmall = (figure: number, index: number): boolean =>
      indicators[irr] !== null
        ? Math.abs(figure - base[index]) < MATERIAL_POINTS
        : Math.abs(figure - base[index]) <= MATERIAL_SHARE * Math.abs(base[index]);
    return ![1 - CHANGE, 1 + CHANGE].every((multiple) => figuresAt(multiple).every(isSmall));
  }

  return run.model.rows.flatMap((row): Gap[] => {
    const isBenchmark = row.key === BENCHMARK && verdict.profitable !== null;
    const needs = isBenchmark ? "reason" : needOf(row);
    return needs && !accountedFor(row, needs) && (isBenchmark || isMaterial(row))
      ? [{ pointer: row.key, label: row.label, needs }]
      : [];
  });
}
