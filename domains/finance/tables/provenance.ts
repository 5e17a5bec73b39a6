// 输入参数 and 来源与口径: what a run was made from.
import type { Row } from "../../graph/model.ts";
import type { Line, TableLayout } from "../../tables/layout.ts";
import { textCell } from "../../tables/outline.ts";
import { INPUTS_TABLE } from "../../xlsx/placement.ts";
import { YEAR_AXIS } from "../model/study.ts";
import { basisOf, defaultsOf, markOf, type Run, whyNotFormal } from "../run.ts";
import { describeChoice, type OptionName, OPTIONS } from "../spec/conventions.ts";
import { SECTION_NAMES } from "../spec/spec.ts";
import type { Package } from "./package.ts";

/** An edited workbook is read back by these. */
export const INPUTS_TITLE = "输入参数";
export const LINEAGE_TITLE = "来源与口径";
export const INPUT_HEADINGS = { label: "参数", unit: "单位", value: "数值", pointer: "输入文件中的位置" };

type Item = Omit<Line, "no" | "depth">;

function grouped(groups: Iterable<[string, Item[]]>): Line[] {
  return [...groups].filter(([, items]) => items.length > 0).flatMap(([label, items], group) => [
    { no: String(group + 1), label, depth: 0, strong: true },
    ...items.map((item, index) => ({ no: `${group + 1}.${index + 1}`, depth: 1, ...item })),
  ]);
}

const LONGEST_BASIS = 300;

function abridged(text: string): string {
  const line = text.replaceAll(/[\p{Cc}\s]+/gu, " ");
  return line.length > LONGEST_BASIS ? `${line.slice(0, LONGEST_BASIS).toWellFormed()}…` : line;
}

export function inputsTable(run: Run): TableLayout {
  const { model } = run;
  const rank = ({ key }: Row): number => (SECTION_NAMES as string[]).indexOf(key.split("/")[1]);
  const inputs = model.rows.filter(({ input }) => input).sort((a, b) => rank(a) - rank(b));
  const series = inputs.filter(({ axis }) => axis);
  const item = ({ key, label, unit, axis, input }: Row): Item => ({
    label,
    row: axis && key,
    cells: [
      textCell(unit.name.replace("%", "")),
      axis ? textCell("见各年") : { row: key },
      textCell(input!.default ? "默认值，见来源与口径" : abridged(basisOf(run, input!))),
      textCell(key),
    ],
  });
  return {
    id: INPUTS_TABLE,
    title: INPUTS_TITLE,
    subject: INPUT_HEADINGS.label,
    columns: [INPUT_HEADINGS.unit, INPUT_HEADINGS.value, "依据", INPUT_HEADINGS.pointer],
    periods: series.length === 0 ? undefined : {
      axis: YEAR_AXIS,
      from: Math.min(...series.map(({ from }) => from)),
      to: Math.max(...series.map(({ to }) => to)),
    },
    lines: grouped(
      [...Map.groupBy(inputs, ({ section }) => section)].map(([heading, rows]) => [heading, rows.map(item)]),
    ),
    notes: [
      "蓝字是可修改的输入，改动后各表和指标随即重算；改完请看“勾稽检查”。",
      "灰底的数字和“来源与口径”中的计算方法决定表格的结构，须修改输入文件后重新运行。",
    ],
  };
}

export function lineageTable({ run, analyses }: Package): TableLayout {
  const { project, engine_version, options, warnings, indicator_notes, model, basis = {}, limitations = [] } =
    run.content;
  const sources = new Map(
    Object.values(basis).flatMap(({ evidence }) => evidence.map(({ source_id, title }) => [source_id, title])),
  );
  const item = (label: string, text: string): Item => ({ label, cells: [textCell(text)] });
  const labelOf = (key: string): string => model.rows.find((row) => row.key === key)!.label;
  const chosen = (Object.keys(OPTIONS) as OptionName[]).filter((name) => name in options);
  return {
    id: "lineage",
    title: LINEAGE_TITLE,
    columns: ["内容"],
    lines: grouped([
      ["来源", [
        item("项目名称", project.name),
        item("输入编号", run.parents[0]),
        item("测算编号", run.id),
        ...analyses.map(({ id }) => item("分析编号", id)),
        item("程序版本", `lvke-mcp ${engine_version}`),
        item(
          "用途",
          markOf(run.content) ? `估算预览：${whyNotFormal(run.content)}，不作正式成果` : "输入已确认，重要输入均有依据",
        ),
        item("方法", "参照《建设项目经济评价方法与参数》（第三版），按增值税制调整"),
      ]],
      ["依据的资料", [...sources].sort().map(([id, title]) => item(abridged(title), id))],
      ["局限", limitations.map((limitation) => item("局限", abridged(limitation)))],
      ["计算方法", chosen.map((name) => item(OPTIONS[name][0], describeChoice(name, options[name])))],
      ["默认值的出处", defaultsOf(run.content).map(({ label, source }) => item(label, source))],
      ["不存在的指标", Object.entries(indicator_notes).map(([key, why]) => item(labelOf(key), why))],
      ["测算时的提示", warnings.map((warning) => item("提示", warning))],
    ]),
  };
}
