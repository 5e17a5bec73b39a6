import * as z from "zod";
import { isObject, type JsonObject } from "./json.ts";

export type ObjectSchema = JsonObject & { type: "object" };

/** JSON Schema in the subset that every known client accepts: no `$schema`, no `$ref`, no artificial bounds. */
export function plainJsonSchema(schema: z.ZodType): JsonObject {
  const { $schema: _, ...plain } = z.toJSONSchema(schema, {
    io: "input",
    reused: "inline",
    override: ({ jsonSchema }) => {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum;
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum;
      if (isObject(jsonSchema.additionalProperties) && Object.keys(jsonSchema.additionalProperties).length === 0) {
        jsonSchema.additionalProperties = true;
      }
      delete jsonSchema.propertyNames;
    },
  });
  return plain;
}
