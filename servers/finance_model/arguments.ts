import * as z from "zod";
import { financeSpec } from "../../domains/finance/spec/spec.ts";
import { objectId } from "../../runtime/fields.ts";

/** Too large to advertise: the handler parses it, and the guide describes it. */
export const spec = z.looseObject({}).describe("FinanceSpec，写法见 finance_spec_guide");
export const FULL_SPEC = { spec: financeSpec.optional() };

export const runId = objectId("run");
export const specId = objectId("spec");

export const year = z.int().min(0).max(2300).optional().describe(
  "逐年数据的年份：自建设期第 1 年算起的年序，或公历年份",
);
export const variableName = z.string().max(200).describe(
  "price、volume、operating_cost、construction_investment 表示该类全部输入的倍数；或某个数值输入的 JSON Pointer，如 /revenue/0/unit_price_yuan",
);
