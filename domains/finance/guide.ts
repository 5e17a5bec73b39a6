// How to write a spec, a part at a time. The fields are read from the schemas, so the guide cannot drift from them.
import type * as z from "zod";
import { isObject, type JsonObject } from "../../runtime/json.ts";
import { plainJsonSchema } from "../../runtime/json_schema.ts";
import {
  CAPITAL_FLOORS,
  citation,
  DEFAULT_LIVES,
  type Fact,
  FINANCE_FACTS_AS_OF,
  MINIMUM_LIVES,
  NOTES,
  RATES,
} from "../facts/finance.ts";
import { WORKING_CAPITAL_METHODS } from "./spec/operations.ts";
import { REVENUE_MODELS, type RevenueModel } from "./spec/revenue.ts";
import { SECTION_NAMES, type SectionName, SECTIONS } from "./spec/spec.ts";

const MODEL_NAMES = Object.keys(REVENUE_MODELS) as RevenueModel[];

export const TOPICS = ["overview", ...SECTION_NAMES, ...MODEL_NAMES, "special_bond", "no_revenue", "facts"] as const;
export type Topic = typeof TOPICS[number];

const RULES = [
  '单位写在字段名里：_wan 是万元，_yuan 是元。比率用小数，0.13 或 "13%"。',
  "标为“数字或列表”的字段可逐年给出：列表从运营期第 1 年算起，末值沿用到期末。",
  "投资项含增值税；价格和经营成本不含增值税。",
  "不要填合计、折旧、利息等模型能算出的数。",
  "法定税率可省略，模型列出所用的默认值；价格、数量、成本、投资和借款条件不可省略，也不要编造。",
  "示例都是虚构的，只说明写法，其数字不可作为依据。",
];

function typeOf({ type, anyOf, enum: choices, const: only, items }: JsonObject): string {
  if (only !== undefined) return JSON.stringify(only);
  if (Array.isArray(choices)) return choices.join(" | ");
  if (anyOf) return "数字或列表";
  if (type === "array") return isObject(items) && items.type === "object" ? "对象列表" : "数字列表";
  return { number: "数字", integer: "整数", string: "文本", boolean: "布尔", object: "对象" }[String(type)] ?? "";
}

/** One line for each field, by its path. An object that was described under another name is not described again. */
function fieldsOf(schema: z.ZodType): Record<string, string> {
  const fields: Record<string, string> = {};
  const described = new Set<string>();
  function visit(node: JsonObject, path: string): void {
    if (isObject(node.items)) return visit(node.items, `${path}[]`);
    if (!isObject(node.properties) || described.has(JSON.stringify(node.properties))) return;
    described.add(JSON.stringify(node.properties));
    for (const [key, field] of Object.entries(node.properties as Record<string, JsonObject>)) {
      const name = path ? `${path}.${key}` : key;
      const required = Array.isArray(node.required) && node.required.includes(key);
      // A description that explains each choice lists them too.
      const type = Array.isArray(field.enum) && field.enum.every((choice) => String(field.description).includes(choice))
        ? ""
        : typeOf(field);
      fields[name] = [required && "必填", type, field.description].filter(Boolean).join("；");
      visit(field, name);
    }
  }
  visit(plainJsonSchema(schema), "");
  return fields;
}

function descriptions(schemas: Record<string, z.ZodType>): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(schemas).map(([name, { description }]) => [name, description]));
}

export async function guideOn(topic: Topic): Promise<JsonObject> {
  if (topic === "facts") return facts();
  const { EXAMPLES } = await import("./examples.ts");
  if (topic === "overview") return { rules: RULES, sections: descriptions(SECTIONS), example: EXAMPLES.product_sales };
  if (topic === "special_bond" || topic === "no_revenue") return { example: EXAMPLES[topic] };
  if (topic in REVENUE_MODELS) {
    const schema = REVENUE_MODELS[topic as RevenueModel];
    return { about: schema.description, fields: fieldsOf(schema), example: EXAMPLES[topic as RevenueModel] };
  }

  const section = topic as SectionName;
  const example = Object.values(EXAMPLES).map((spec) => spec[section]).find((part) =>
    Object.keys(part ?? {}).length > 0
  );
  const about = SECTIONS[section].description;
  if (section === "revenue") {
    return {
      about: `${about}。每种模型的字段和完整示例，以模型名为 topic 查看。`,
      models: descriptions(REVENUE_MODELS),
      example,
    };
  }
  if (section !== "working_capital") return { about, fields: fieldsOf(SECTIONS[section]), example };
  const methods = Object.entries(WORKING_CAPITAL_METHODS).map((
    [name, schema],
  ) => [name, { about: schema.description, fields: fieldsOf(schema) }]);
  return { about, methods: Object.fromEntries(methods), example };
}

function facts(): JsonObject {
  const line = (fact: Fact): string => `${fact.label}：${fact.value}。${citation(fact)}`;
  return {
    as_of: FINANCE_FACTS_AS_OF,
    parameters: [RATES, DEFAULT_LIVES, MINIMUM_LIVES].flatMap((group) => Object.values<Fact>(group).map(line)),
    capital_floors_by_industry: Object.fromEntries(
      [...CAPITAL_FLOORS].map(([industry, fact]) => [industry, line(fact)]),
    ),
    notes: NOTES.map((note) => `${note.text}。${citation(note)}`),
  };
}
