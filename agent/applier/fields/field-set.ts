// Sets of fields as an object's managedFields have them: https://kubernetes.io/docs/reference/using-api/server-side-apply/
import { isMap } from "../../../shared/json.ts";

/** A step is `f:NAME`, `k:KEYS` for an item of a keyed list, `v:VALUE` for one of a set, or `.` for the node itself. */
export interface FieldSet {
  [step: string]: FieldSet;
}

export type FieldPath = string[];

export const isLeaf = (fields: FieldSet) => Object.keys(fields).length === 0;

export const startsWith = (path: FieldPath, prefix: FieldPath) => prefix.every((step, index) => path[index] === step);

export function has(fields: FieldSet | undefined, path: FieldPath): boolean {
  return path.reduce((node, step) => node?.[step], fields) !== undefined;
}

export function leavesOf(fields: FieldSet): FieldPath[] {
  return Object.entries(fields).flatMap(([step, below]) =>
    isLeaf(below) ? [[step]] : leavesOf(below).map((rest) => [step, ...rest]),
  );
}

export function fromLeaves(leaves: FieldPath[]): FieldSet {
  const fields: FieldSet = {};
  for (const path of leaves) path.reduce((node, step) => (node[step] ??= {}), fields);
  return fields;
}

export const union = (...sets: FieldSet[]) => fromLeaves(sets.flatMap(leavesOf));

/** What `fields` has and `other` lacks. A whole item of a list counts as one field. */
export function beyond(fields: FieldSet, other: FieldSet | undefined): FieldPath[] {
  return Object.entries(fields).flatMap(([step, below]) => {
    if (step === ".") return [];
    const isWhole = isLeaf(below) || (step.startsWith("k:") && "." in below);
    if (isWhole && !other?.[step]) return [[step]];
    return beyond(below, other?.[step]).map((rest) => [step, ...rest]);
  });
}

/** Of the item that a step means, or -1. A manifest may leave out a key that has a default, such as a port's protocol. */
export function indexIn(list: unknown[], step: string): number {
  if (step.startsWith("v:")) return list.findIndex((item) => JSON.stringify(item) === step.slice(2));
  if (!step.startsWith("k:")) return -1;
  const keys = Object.entries(JSON.parse(step.slice(2)) as object);
  const find = (mayLack: boolean) =>
    list.findIndex(
      (item) => isMap(item) && keys.every(([key, value]) => item[key] === value || (mayLack && !(key in item))),
    );
  return find(false) >= 0 ? find(false) : find(true);
}

function childOf(value: unknown, step: string): unknown {
  if (Array.isArray(value)) return value[indexIn(value, step)];
  return isMap(value) && step.startsWith("f:") && Object.hasOwn(value, step.slice(2))
    ? value[step.slice(2)]
    : undefined;
}

export const valueAt = (object: unknown, path: FieldPath): unknown => path.reduce(childOf, object);

/** A copy that lacks this field. */
export function without<T>(object: T, [step, ...rest]: FieldPath): T {
  const child = step && childOf(object, step);
  if (!step || child === undefined) return object;
  const kept = rest.length > 0 ? [without(child, rest)] : [];
  if (Array.isArray(object)) return object.toSpliced(indexIn(object, step), 1, ...kept) as T;
  const { [step.slice(2)]: _, ...others } = object as Record<string, unknown>;
  return (kept.length > 0 ? { ...object, [step.slice(2)]: kept[0] } : others) as T;
}

/** The part of a value that these fields cover. */
export function extract(value: unknown, fields: FieldSet): unknown {
  if (isLeaf(fields)) return value;
  const present = Object.entries(fields).filter(([step]) => childOf(value, step) !== undefined);
  if (!Array.isArray(value))
    return Object.fromEntries(present.map(([step, below]) => [step.slice(2), extract(childOf(value, step), below)]));
  return present
    .sort(([one], [other]) => indexIn(value, one) - indexIn(value, other))
    .map(([step, below]) => {
      const item = extract(childOf(value, step), below);
      return step.startsWith("k:") ? { ...(JSON.parse(step.slice(2)) as object), ...(item as object) } : item;
    });
}

/** The parts of a value that are in none of these fields. */
export function outside(value: unknown, fields: FieldSet): FieldPath[] {
  if (isLeaf(fields)) return [];
  const steps = isMap(value) ? Object.keys(value).map((key) => `f:${key}`) : Object.keys(fields);
  return steps.flatMap((step) => {
    const below = fields[step];
    return below ? outside(childOf(value, step), below).map((rest) => [step, ...rest]) : [[step]];
  });
}

/** The JSON pointer to a field of this object. */
export function pointerTo(object: unknown, [step, ...rest]: FieldPath): string {
  if (!step) return "";
  const name = step.slice(2).replaceAll("~", "~0").replaceAll("/", "~1");
  return `/${Array.isArray(object) ? indexIn(object, step) : name}${pointerTo(childOf(object, step), rest)}`;
}

/** Such as `spec.containers[name=app].image`. */
export function describeField(path: FieldPath): string {
  const words = path.map((step) => {
    if (!step.startsWith("k:")) return step.startsWith("f:") ? `.${step.slice(2)}` : `[${step.slice(2)}]`;
    const keys = Object.entries(JSON.parse(step.slice(2)) as object).map((pair) => pair.join("="));
    return `[${keys.join(",")}]`;
  });
  return words.join("").slice(1);
}
