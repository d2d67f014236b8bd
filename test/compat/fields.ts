import { isDeepStrictEqual } from "node:util";

export type Path = (string | number)[];

const isContainer = (value: unknown) => typeof value === "object" && value !== null;

/** The deepest paths at which two values differ. What only one of them has is one difference. */
export function differingPaths(one: unknown, other: unknown, path: Path = []): Path[] {
  if (isDeepStrictEqual(one, other)) return [];
  if (!isContainer(one) || !isContainer(other)) return [path];
  return [...new Set([...Object.keys(one), ...Object.keys(other)])].flatMap((key) =>
    differingPaths(one[key], other[key], [...path, Array.isArray(one) ? Number(key) : key]),
  );
}

export const valueAt = (object: unknown, path: Path) => path.reduce((value, step) => value?.[step], object);

/** Such as `spec.ports[0].port` or `data["tls.crt"]`. */
export function fieldName(path: Path): string {
  const steps = path.map((step) => (/^[a-z][\w-]*$/i.test(`${step}`) ? `.${step}` : `[${JSON.stringify(step)}]`));
  return steps.join("").replace(/^\./, "");
}
