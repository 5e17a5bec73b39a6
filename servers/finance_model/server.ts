import type { ServerDeclaration } from "../../runtime/tool.ts";

export const server: ServerDeclaration = {
  name: "lvke-finance-model",
  role: "formal",
  stage: "finance_model",
  summary: "",
  instructions: "",
  tools: [],
};
