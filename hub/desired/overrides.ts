import type { Addon, TypeBlock } from "../../shared/api/addon.ts";
import type { AddonTypeName } from "../../shared/api/addon-types/index.ts";
import type { ObjectRule } from "../../shared/api/object-rules.ts";
import { isMap } from "../../shared/json.ts";

type Override = NonNullable<Addon["spec"]["overrides"]>[number];

/** The one field outside the type block that overrides can change. */
const RULES = "objectRules";

/** Maps merge key by key; anything else, lists too, is replaced. Neither argument changes. */
export function deepMerge(base: TypeBlock, over: TypeBlock): TypeBlock {
  const merged = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(over)) {
    const under = merged.get(key);
    merged.set(key, isMap(under) && isMap(value) ? deepMerge(under, value) : value);
  }
  return Object.fromEntries(merged);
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
  const last = matching.findLast((index) => overrides[index]?.objectRules ?? overrides[index]?.unset?.includes(RULES));
  return last === undefined
    ? { field: RULES, rules: objectRules }
    : { field: `overrides[${last}].${RULES}`, rules: overrides[last]?.objectRules ?? [] };
}

/** The type block after these overrides, in order. A path in `unset` may leave out the type's name. */
export function applyOverrides(type: AddonTypeName, base: TypeBlock, overrides: Override[]): TypeBlock {
  return overrides.reduce((block, override) => {
    const paths = (override.unset ?? []).map((path) =>
      path.split(/(?<!\\)\./).map((key) => key.replaceAll("\\.", ".")),
    );
    const cleared = paths.reduce((rest, path) => without(rest, path[0] === type ? path.slice(1) : path), block);
    return deepMerge(cleared, override[type] ?? {});
  }, base);
}
