import type { Addon, TypeBlock } from "../../shared/api/addon.ts";
import { ADDON_TYPES, type AddonTypeName } from "../../shared/api/addon-types/index.ts";
import type { ObjectRule } from "../../shared/api/object-rules.ts";
import { fieldsOf, RULES_FIELD } from "../../shared/api/unset-paths.ts";
import { isMap } from "../../shared/json.ts";

type Override = NonNullable<Addon["spec"]["overrides"]>[number];

/** Maps merge key by key; anything else, lists too, is replaced. Neither argument changes. */
export function deepMerge(base: TypeBlock, over: TypeBlock): TypeBlock {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const under = merged.get(key);
    merged.set(key, isMap(under) && isMap(value) ? deepMerge(under, value) : value);
  }
  return Object.fromEntries(merged);
}

/** A path in `unset` may leave out the type's name. */
function keysOf(type: AddonTypeName, path: string): string[] {
  const keys = path.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", "."));
  return keys[0] === type ? keys.slice(1) : keys;
}

function has(node: unknown, [key, ...rest]: string[]): boolean {
  // That it reaches into a list is for `without` to say.
  if (key === undefined || Array.isArray(node)) return true;
  return isMap(node) && Object.hasOwn(node, key) && has(node[key], rest);
}

/** Throws unless the path names a field of the type's schema, or a key of a free-form map in one of `blocks`. */
export function checkUnset(type: AddonTypeName, path: string, blocks: (TypeBlock | undefined)[]): void {
  if (path === RULES_FIELD) return;
  const keys = keysOf(type, path);
  const refusal = (why: string) => new Error(`unset: "${path}" names nothing; ${why}`);
  if (keys.length === 0) throw refusal(`name the fields of ${type} one by one`);
  let fields = fieldsOf(ADDON_TYPES[type].schema);
  for (const [index, key] of keys.entries()) {
    if (fields === "any") {
      if (blocks.some((block) => has(block, keys))) return;
      throw refusal("neither the Addon nor any override sets it");
    }
    const parent = [type, ...keys.slice(0, index)].join(".");
    if (!fields) throw refusal(`${parent} is a list or a single value, which an override replaces whole`);
    const field = Object.hasOwn(fields, key) ? fields[key] : undefined;
    if (!field) throw refusal(`${parent} has the fields ${Object.keys(fields).join(", ")}`);
    fields = fieldsOf(field);
  }
}

function without(block: TypeBlock, [key = "", ...rest]: string[]): TypeBlock {
  if (!Object.hasOwn(block, key)) return block;
  const { [key]: child, ...others } = block;
  if (rest.length === 0) return others;
  if (Array.isArray(child))
    throw new Error(`unset can't reach into the list "${key}"; an override replaces a list whole`);
  return isMap(child) ? { ...block, [key]: without(child, rest) } : block;
}

/** The rules after the overrides at these indexes, with the field that they come from. */
export function rulesAfter(
  { objectRules = [], overrides = [] }: Pick<Addon["spec"], "objectRules" | "overrides">,
  matching: number[],
): { field: string; rules: ObjectRule[] } {
  const last = matching.findLast(
    (index) => overrides[index]?.objectRules ?? overrides[index]?.unset?.includes(RULES_FIELD),
  );
  return last === undefined
    ? { field: RULES_FIELD, rules: objectRules }
    : { field: `overrides[${last}].${RULES_FIELD}`, rules: overrides[last]?.objectRules ?? [] };
}

/** The type block after these overrides, in order. */
export function applyOverrides(type: AddonTypeName, base: TypeBlock, overrides: Override[]): TypeBlock {
  return overrides.reduce((block, override) => {
    const cleared = (override.unset ?? []).reduce((rest, path) => without(rest, keysOf(type, path)), block);
    return deepMerge(cleared, override[type] ?? {});
  }, base);
}
