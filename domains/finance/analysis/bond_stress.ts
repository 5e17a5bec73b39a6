// A special bond's cover with income 5%, 10% and 20% lower.
import type { Calculated } from "../../graph/evaluate.ts";
import { Experiment } from "../../graph/experiment.ts";
import { indexRows, rowOf, valueOf } from "../../graph/model.ts";
import { findVariable } from "../../graph/variables.ts";
import { FACTORS } from "../model/factors.ts";

export interface BondStress {
  income_change: number;
  bond_coverage: number | null;
  /** It reaches the required cover, unrounded. */
  covered: boolean;
  /** The most by which cash falls short in any year. */
  funding_gap: number;
}

const CHANGES = [0, -0.05, -0.1, -0.2];

export function stressBonds(calculated: Calculated): BondStress[] | undefined {
  const income = findVariable(calculated.model, "income", FACTORS);
  if (typeof income === "string") return undefined;
  const experiment = new Experiment(calculated, [income], [{ key: "bond_coverage" }, { key: "funding_gap" }]);
  const required = valueOf(rowOf(indexRows(calculated.model), "/evaluation/bond_coverage_threshold"))!;
  return CHANGES.map((change) => {
    const cover = experiment.trial([1 + change]).figure(0);
    return {
      income_change: change,
      bond_coverage: Number.isNaN(cover) ? null : cover,
      covered: cover >= required,
      funding_gap: experiment.figure(1),
    };
  });
}
