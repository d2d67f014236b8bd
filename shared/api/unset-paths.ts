// What a path in an override's `unset` can name, from the schemas of the addon types.
import * as z from "zod";
import { ADDON_TYPE_NAMES, ADDON_TYPES } from "./addon-types/index.ts";

/** The one field outside the type block that overrides can change. */
export const RULES_FIELD = "objectRules";

/** An object's fields, "any" for a map whose keys are the user's, and nothing for a list or a single value. */
export function fieldsOf(schema: z.core.$ZodType): Record<string, z.core.$ZodType> | "any" | undefined {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault || schema instanceof z.ZodPrefault)
    return fieldsOf(schema.unwrap());
  if (schema instanceof z.ZodRecord) return "any";
  if (schema instanceof z.ZodObject) return schema.def.catchall ? "any" : schema.shape;
  return undefined;
}

function patternOf(fields: NonNullable<ReturnType<typeof fieldsOf>>): string {
  if (fields === "any") return ".+";
  const choices = Object.entries(fields).map(([name, field]) => {
    const inner = fieldsOf(field);
    return inner ? `${name}(\\.${patternOf(inner)})?` : name;
  });
  return `(${choices.join("|")})`;
}

const ofEachType = ADDON_TYPE_NAMES.map((type) => `(${type}\\.)?${patternOf(ADDON_TYPES[type].schema.shape)}`);

/** For the CRD. A CEL rule could give a better message, but over so many strings it would exceed the cost budget. */
export const UNSET_PATTERN = `^(${[RULES_FIELD, ...ofEachType].join("|")})$`;
