import { isMap } from "../../../shared/json.ts";

/** Whether a live value has all that a manifest asks for there. It may have more, such as defaults. */
export function isPartOf(part: unknown, whole: unknown): boolean {
  if (part === undefined || part === null) return true;
  if (Array.isArray(part))
    return Array.isArray(whole) && part.length === whole.length && part.every((item, at) => isPartOf(item, whole[at]));
  if (!isMap(part)) return JSON.stringify(part) === JSON.stringify(whole);
  return Object.entries(part).every(([key, value]) => isPartOf(value, isMap(whole) ? whole[key] : undefined));
}
