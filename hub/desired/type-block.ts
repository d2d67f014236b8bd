// An Addon's type block as one set of overrides leaves it. Each check throws, naming the field.
import type { AddonTypeDefinition } from "../../shared/api/addon-types/definition.ts";
import { ADDON_TYPES, type AddonTypeName } from "../../shared/api/addon-types/index.ts";
import type { Addon, TypeBlock } from "../../shared/api/addon.ts";
import { depthFlaw, findPath, isLargeInteger, isMap } from "../../shared/json.ts";
import { applyOverrides, checkUnset, deepMerge } from "./overrides.ts";
import { parseValuesText, VALUES_TEXT } from "./values-text.ts";

/** In a schema these are doubles to Kubernetes as well, and real CRDs have such values in them. */
const SCHEMA_BOUNDS = new Set(["minimum", "maximum"]);

/** The API server keeps what fits an int64. Anything larger it has rounded by the time that the hub sees it. */
function isRounded(value: unknown, path: string[]): boolean {
  const isBeyond = isLargeInteger(value)
    ? BigInt.asIntN(64, BigInt(value.rawJSON)) !== BigInt(value.rawJSON)
    : typeof value === "number" && Math.abs(value) >= 2 ** 63;
  return isBeyond && !SCHEMA_BOUNDS.has(path.at(-1) ?? "");
}

function refuse(name: string, path: string[] | undefined, why: string): void {
  if (path) throw new Error(`${[name, ...path].join(".")}: ${why}`);
}

/** The text goes into `values`, as Helm would merge the two files, so the agent need not know of it. */
function withHelmValues({ valuesText, ...block }: TypeBlock, owner: TypeBlock): TypeBlock {
  const why = "Helm would round an integer beyond 2^53; put it in quotes";
  refuse("helm.values", findPath(block.values, isLargeInteger), why);
  const fromText = typeof valuesText === "string" ? parseValuesText(valuesText, owner) : {};
  refuse(VALUES_TEXT, findPath(fromText, isLargeInteger), why);
  if (Object.keys(fromText).length === 0) return block;
  return { ...block, values: deepMerge(fromText, isMap(block.values) ? block.values : {}) };
}

/** Merged, checked and with defaults. `matching` has the indexes of the overrides that apply. */
export function resolveBlock(type: AddonTypeName, spec: Partial<Addon["spec"]>, matching: number[]): TypeBlock {
  const { [type]: base = {}, overrides = [] } = spec;
  const applying = overrides.filter((_, index) => matching.includes(index));
  const written = [base, ...overrides.map((override) => override[type])];
  for (const path of applying.flatMap(({ unset = [] }) => unset)) checkUnset(type, path, written);
  const merged = applyOverrides(type, base, applying);
  const flaw = depthFlaw(merged, type);
  if (flaw) throw new Error(flaw);
  refuse(type, findPath(merged, isRounded), "Kubernetes rounds a number that doesn't fit 64 bits; put it in quotes");

  const { data, error } = (ADDON_TYPES[type] as AddonTypeDefinition).schema.safeParse(merged, {
    error: ({ input }) => (isLargeInteger(input) ? `${input.rawJSON} is too large here` : undefined),
  });
  if (error) {
    const issues = error.issues.map(({ path, message }) => `${[type, ...path.map(String)].join(".")}: ${message}`);
    throw new Error(issues.join("; "));
  }
  return type === "helm" ? withHelmValues(data, base) : data;
}
