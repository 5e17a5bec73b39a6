// Confirmed planning as the part of a FinanceSpec that it can give, with where each value comes from.
import type { JsonObject } from "../../runtime/json.ts";
import { Refusal } from "../../runtime/outcome.ts";
import type { Stored, WorkspaceReader } from "../../runtime/workspace.ts";
import type { EvidenceBinding } from "../evidence/binding.ts";
import type { LedgerEntry, PlannedInputs } from "../finance/basis/planned.ts";
import { carriedTrack, requireFresh, requireProject, requireUsable } from "./basis.ts";
import { openProject } from "./context.ts";
import { selectedOf } from "./kind.ts";
import { type CostPayload, financeCost, financeInvestment } from "./kinds/costs.ts";
import { factsBehind, headcountOf, type LaborPayload } from "./kinds/labor.ts";
import { financeLine, type RevenuePayload } from "./kinds/revenue.ts";
import { type ContextRecord, CONTEXTS, isPlan, NO_REASON_GIVEN, type Plan, type PlanName } from "./records.ts";

interface Part {
  sections: JsonObject;
  costs?: JsonObject;
  ledger: LedgerEntry[];
}

/** The track is left for the spec to fill in, as its own may differ from a pack's. */
function entry(
  { id, content }: Stored<Plan>,
  pointer: string,
  value: unknown,
  cited: EvidenceBinding[] = [],
  reason = content.choice?.reason === NO_REASON_GIVEN ? undefined : content.choice?.reason,
): LedgerEntry {
  const bindings = cited.map(({ source_id, locator, content_hash }) => ({ source_id, locator, content_hash }));
  return { pointer, value, source_object_id: id, bindings, reason };
}

function revenuePart(plan: Stored<Plan>): Part {
  const { revenue_spec, op_years, evidence_bindings: shared } = selectedOf(
    (plan.content.payload as RevenuePayload).candidates,
    plan.content,
  );
  return {
    sections: { revenue: revenue_spec.map(financeLine), timeline: { operating_years: op_years } },
    ledger: [
      ...revenue_spec.map((line, index) =>
        entry(plan, `/revenue/${index}`, financeLine(line), [...line.evidence_bindings ?? [], ...shared])
      ),
      entry(plan, "/timeline/operating_years", op_years, shared),
    ],
  };
}

function costPart(plan: Stored<Plan>): Part {
  const { investment_items, operating_cost_items } = plan.content.payload as CostPayload;
  return {
    sections: { investment: { items: investment_items.map(financeInvestment) } },
    costs: { items: operating_cost_items.map(financeCost) },
    ledger: [
      ...investment_items.map((item, index) =>
        entry(plan, `/investment/items/${index}`, financeInvestment(item), item.evidence_bindings, item.basis)
      ),
      ...operating_cost_items.map((item, index) =>
        entry(plan, `/costs/items/${index}`, financeCost(item), item.evidence_bindings, item.basis)
      ),
    ],
  };
}

function laborPart(plan: Stored<Plan>): Part {
  const { position_requirements: positions, welfare_rate, social_insurance_rate, evidence_bindings } = plan.content
    .payload as LaborPayload;
  const rates = Object.entries({ welfare_rate, social_insurance_rate }).filter(([, rate]) => rate !== undefined);
  const staff = positions.map((position) => ({
    name: position.name,
    headcount: headcountOf(position),
    annual_wage_yuan: position.annual_wage_yuan,
  }));
  return {
    sections: {},
    costs: { staff, ...Object.fromEntries(rates) },
    ledger: [
      ...positions.flatMap((position, index) => [
        {
          ...entry(plan, `/costs/staff/${index}/headcount`, staff[index].headcount, position.evidence_bindings),
          derived_from: factsBehind(position),
        },
        entry(plan, `/costs/staff/${index}/annual_wage_yuan`, position.annual_wage_yuan, position.evidence_bindings),
      ]),
      ...rates.map(([key, rate]) =>
        entry(plan, `/costs/${key}`, rate, evidence_bindings ?? positions.flatMap((each) => each.evidence_bindings))
      ),
    ],
  };
}

/** The other kinds give lineage and report content only. */
export const FINANCE_PARTS: Partial<Record<PlanName, (plan: Stored<Plan>) => Part>> = {
  revenue_drivers: revenuePart,
  cost_drivers: costPart,
  labor_plan: laborPart,
};

function refuseWagesTwice(plans: readonly Stored<Plan>[]): void {
  const [costs, labor] = ["cost_drivers", "labor_plan"].map((name) =>
    plans.find(({ content }) => content.object_kind === name)
  );
  const wages = (costs?.content.payload as CostPayload | undefined)?.operating_cost_items.find(({ kind }) =>
    kind === "wage"
  );
  if (!costs || !labor || !wages) return;
  throw new Refusal(
    "labor_cost_conflict",
    `${costs.id} 的成本项“${wages.name}”是工资，劳动定员 ${labor.id} 也计工资，会重复计算。请去掉该成本项后重新确认。`,
    {
      next: [{
        tool: "planning_create",
        arguments: { object_kind: "cost_drivers", project_context_id: costs.content.project_context_id },
        required_inputs: ["payload"],
        reason: "重建不含 wage 类成本项的投资与成本",
      }],
    },
  );
}

/** Takes at least one id: confirmed plans of one project, and perhaps its context. */
export async function financeInputsOf(
  workspace: WorkspaceReader,
  planningObjectIds: readonly string[],
): Promise<PlannedInputs> {
  const objects = await Promise.all([...new Set(planningObjectIds)].map((id) => workspace.getAny(id)));
  const stranger = objects.find((object) => !isPlan(object) && object.kind !== CONTEXTS.name);
  if (stranger) throw new Refusal("wrong_kind", `${stranger.id} 不是项目背景或已确认的策划对象。`);
  const plans = objects.filter(isPlan);
  const contexts = objects.filter(({ kind }) => kind === CONTEXTS.name) as Stored<ContextRecord>[];
  const { context, described } = await openProject(workspace, plans[0]?.content.project_context_id ?? contexts[0].id);
  for (const object of [...plans, ...contexts]) requireProject(object, context.content.project);
  for (const plan of plans) await requireUsable(workspace, plan, context.content.project);
  for (const each of contexts) await requireFresh(workspace, each, each.id);
  refuseWagesTwice(plans);

  const parts = Object.entries(FINANCE_PARTS).flatMap(([name, part]) =>
    plans.filter(({ content }) => content.object_kind === name).map(part)
  );
  const costs = parts.flatMap(({ costs }) => costs ?? []);
  const contents = plans.toSorted((a, b) => a.id < b.id ? -1 : 1).map(({ content }) => content);
  return {
    spec: Object.assign(
      {},
      ...parts.map(({ sections }) => sections),
      costs.length > 0 && { costs: Object.assign({}, ...costs) },
    ),
    ledger: parts.flatMap(({ ledger }) => ledger),
    project_name: described.project_name,
    evidence_pack_ids: [...new Set(contents.flatMap(({ evidence_pack_ids }) => evidence_pack_ids))],
    limitations: [...new Set(contents.flatMap(({ limitations = [] }) => limitations))],
    track: carriedTrack(described.evidence_track ?? "real", contents.map(({ track }) => track)),
  };
}
