import type { Rule } from "../../rules/rule.ts";
import type { Deliverable } from "../subjects.ts";

export const MINERAL_RULES: readonly Rule<Deliverable>[] = [];
