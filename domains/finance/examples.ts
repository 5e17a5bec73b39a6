// The fictional projects of examples/, embedded for the guide and the demo.
import plant from "../../examples/plant.json" with { type: "json" };
import type { JsonObject } from "../../runtime/json.ts";

export const EXAMPLES: Record<string, JsonObject> = {
  product_sales: plant,
};
