// When `kubectl apply` updates an object, its patch has every number as a double. Its annotation still has the digits.
import type { Addon } from "../../shared/api/addon.ts";
import { cutToDepth, findPath, isLargeInteger, isMap, parseJson } from "../../shared/json.ts";

export const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";

function lastAppliedSpec({ metadata }: Addon): unknown {
  try {
    return (parseJson(metadata.annotations?.[LAST_APPLIED] ?? "") as Addon).spec;
  } catch {
    return undefined;
  }
}

/** An Addon's spec, safe to walk, with the integers that kubectl has rounded put right. `restored` lists those. */
export function specAsWritten(addon: Addon): { spec: Addon["spec"]; restored: string[] } {
  const spec = cutToDepth(addon.spec);
  const restored: string[] = [];

  function restore(stored: unknown, written: unknown): unknown {
    if (Array.isArray(stored) && Array.isArray(written)) return stored.map((item, at) => restore(item, written[at]));
    if (isMap(stored) && isMap(written))
      return Object.fromEntries(Object.entries(stored).map(([key, value]) => [key, restore(value, written[key])]));
    if (!isLargeInteger(stored) || !isLargeInteger(written)) return stored;
    // Any other difference is an edit that was made in another way.
    if (stored.rawJSON !== String(Number(written.rawJSON))) return stored;
    restored.push(written.rawJSON);
    return written;
  }

  const exact = findPath(spec, isLargeInteger) ? restore(spec, lastAppliedSpec(addon)) : spec;
  return { spec: exact as Addon["spec"], restored };
}
