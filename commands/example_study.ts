// The example plant as an agent would take it from the client's files to a confirmed, evidenced spec.
import { Buffer } from "node:buffer";
import plant from "../examples/plant.json" with { type: "json" };
import type { JsonObject } from "../runtime/json.ts";
import { CLIENT_FILES } from "./example_files.ts";

/** One call, which must succeed. */
export type Step = (tool: string, args: JsonObject) => Promise<JsonObject>;

type FileIds = Record<keyof typeof CLIENT_FILES, string>;

/** Every id that the study made, by the name of its field. */
export interface ExampleStudy {
  files: FileIds;
  evidence_pack_id: string;
  project_context_id: string;
  market_case_id: string;
  build_scale_case_id: string;
  spec_id: string;
}

export async function exampleStudy(step: Step): Promise<ExampleStudy> {
  const { files, evidence_pack_id } = await gatherEvidence(step);
  const { project_context_id } = await step("project_context_create", {
    context: {
      project_name: plant.project.name,
      industry_code: plant.project.industry,
      project_type: "new_build",
      region: { province: "湖北省" },
      objective: "为区域内整车厂配套铝合金副车架",
      report_type: "feasibility_study",
    },
  }) as Record<string, string>;
  const study = { files, evidence_pack_id, project_context_id };
  const market_case_id = await chooseMarket(step, study, "demand");
  const build_scale_case_id = await planProduction(step, { ...study, market_case_id });
  return { ...study, market_case_id, build_scale_case_id, spec_id: await confirmSpec(step, study) };
}

async function gatherEvidence(step: Step): Promise<Pick<ExampleStudy, "files" | "evidence_pack_id">> {
  const ids: [string, unknown][] = [];
  for (const [key, { name, bytes }] of Object.entries(CLIENT_FILES)) {
    const content_base64 = Buffer.from(bytes).toString("base64");
    ids.push([key, (await step("source_import_content", { original_filename: name, content_base64 })).file_id]);
  }
  const files = Object.fromEntries(ids) as FileIds;
  const { analysis_task_id } = await step("analysis_ingest", { file_ids: Object.values(files) });
  const field_specs = Object.entries({
    市场需求量: "万套",
    设计产能: "万套",
    供货单价: "元/套",
    项目贷款年利率: "%",
    流动资金贷款年利率: "%",
    用地面积: "平方米",
    总建筑面积: "平方米",
    年用电量: "万千瓦时",
    年用天然气量: "万立方米",
    年用水量: "万立方米",
  })
    .map(([field, expected_unit]) => ({ field, expected_unit }));
  const { candidate_set_id } = await step("analysis_extract_candidates", { analysis_task_id, field_specs });
  const pack = await step("analysis_build_evidence_pack", { analysis_task_id, candidate_set_id });
  return { files, evidence_pack_id: String(pack.evidence_pack_id) };
}

type Begun = Pick<ExampleStudy, "files" | "evidence_pack_id" | "project_context_id">;

/** Each place is a locator or a verbatim quotation. */
function citing(source_id: string, ...places: string[]): JsonObject[] {
  return places.map((locator) => ({ source_id, locator }));
}

export async function chooseMarket(
  step: Step,
  { files, evidence_pack_id, project_context_id }: Begun,
  chosen: "demand" | "orders",
): Promise<string> {
  const path = (candidate_id: string, method: string, market_size: number, target_share: number): JsonObject => ({
    candidate_id,
    method,
    market_size,
    target_share,
    unit: "万套",
    period: "2029",
    region: "目标区域",
    evidence_bindings: citing(files.market, `${market_size}万套`),
  });
  const object_kind = "market_case";
  const candidates = [path("demand", "top_down", 400, 0.05), path("orders", "bottom_up", 250, 0.08)];
  const prepared = await step("planning_prepare", {
    object_kind,
    project_context_id,
    payload: { evidence_pack_id, candidates },
  });
  const payload = { selected_candidate_id: chosen, selection_reason: "两种方法得到相同的目标量" };
  return String(
    (await step("planning_confirm", { object_kind, target_id: prepared.market_case_id, payload })).market_case_id,
  );
}

/** Scale, revenue, costs and labour. Returns the id of the scale. */
export async function planProduction(step: Step, study: Begun & { market_case_id: string }): Promise<string> {
  const { files, project_context_id, market_case_id } = study;
  const create = (object_kind: string, payload: JsonObject): Promise<JsonObject> =>
    step("planning_create", { object_kind, project_context_id, payload });
  const cells = (sheet: string, ...addresses: string[]): JsonObject[] =>
    citing(files.estimate, ...addresses.map((address) => `cell:${sheet}!${address}`));

  const { build_scale_case_id } = await create("build_scale", {
    market_case_id,
    target_capacity: { value: 200_000, unit: "套" },
    land_area_m2: 18_000,
    capacity_intensity_per_m2: 12,
    facilities: [{ name: "联合厂房", floor_area_m2: 18_000, footprint_m2: 9_000 }],
    constraints: {
      plot_ratio_min: 1,
      plot_ratio_max: 2,
      building_coverage_max: 0.55,
      green_ratio_min: 0.1,
      green_area_m2: 2_000,
    },
  });
  await create("revenue_drivers", {
    market_case_id,
    revenue_spec: plant.revenue,
    op_years: plant.timeline.operating_years,
    evidence_bindings: citing(files.market, "设计产能为20万套", "985元/套"),
  });
  const estimates = [
    cells("投资估算", "C3", "D3"),
    citing(files.quotation, "csv:7:4"),
    ...[5, 6, 7, 8].map((row) => cells("投资估算", `E${row}`)),
  ];
  await create("cost_drivers", {
    build_scale_case_id,
    investment_items: plant.investment.items.map((item, index) => ({ ...item, evidence_bindings: estimates[index] })),
    operating_cost_items: plant.costs.items.map((item, index) => ({
      ...item,
      evidence_bindings: cells("经营成本", `C${index + 3}`),
    })),
  });
  await create("labor_plan", {
    build_scale_case_id,
    positions: plant.costs.staff.map((staff, index) => (
      { ...staff, category: staff.name, evidence_bindings: cells("劳动定员", `C${index + 3}`, `D${index + 3}`) }
    )),
    welfare_rate: plant.costs.welfare_rate,
    social_insurance_rate: plant.costs.social_insurance_rate,
    evidence_bindings: cells("费率", "C4", "C5"),
  });
  return String(build_scale_case_id);
}

async function confirmSpec(step: Step, { files, project_context_id }: Begun): Promise<string> {
  const { planning_object_ids, evidence_pack_ids } = await step("planning_build_finance_inputs", {
    project_context_id,
  });
  const { revenue: _revenue, investment: { items: _items, ...investment }, costs: { repair_rate }, ...rest } = plant;
  const spec = { ...rest, investment, costs: { repair_rate } };
  const prepared = await step("finance_prepare_spec", { planning_object_ids, evidence_pack_ids, spec });
  const explained = await step("finance_build_basis_of_estimate", {
    spec_id: prepared.spec_id,
    entries: [
      { pointer: "/costs/repair_rate", bindings: citing(files.estimate, "cell:费率!C3") },
      {
        pointer: "/financing",
        bindings: citing(files.loan, "建设投资的60%", "年利率为4.2%", "流动资金的70%", "年利率为3.5%"),
      },
      { pointer: "/timeline/load", reason: "按整车厂的定点爬坡计划" },
      { pointer: "/investment/schedule", reason: "第一年完成厂房和主要设备订货" },
      { pointer: "/investment/basic_contingency_rate", reason: "可行性研究阶段的通常取值" },
      { pointer: "/assets", reason: "按税法最低年限和建设单位的会计政策" },
      { pointer: "/working_capital", reason: "按建设单位现有工厂的周转天数" },
      { pointer: "/evaluation/discount_rate", reason: "建设单位的投资收益要求" },
    ],
  });
  return String((await step("finance_confirm_spec", { spec_id: explained.spec_id })).spec_id);
}
