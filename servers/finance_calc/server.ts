import type { ServerDeclaration } from "../../runtime/tool.ts";

export const server: ServerDeclaration = {
  name: "finance-calc",
  role: "formal",
  stage: "finance_calc",
  summary: "",
  instructions: "",
  tools: [],
};
