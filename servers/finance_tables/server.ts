import type { ServerDeclaration } from "../../runtime/tool.ts";

export const server: ServerDeclaration = {
  name: "lvke-finance-tables",
  role: "formal",
  stage: "finance_tables",
  summary: "",
  instructions: "",
  tools: [],
};
