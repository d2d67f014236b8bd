// Helm's `fromYaml` makes a double of every number. Long ones go through it as stand-ins that a double can hold.
import { isMap, toJsonInteger } from "../../../shared/json.ts";

const LONG_INTEGER = /(?<![\w.])(?:[1-9][\d_]{15,}|0x[\da-fA-F_]{14,})(?![\w.])/g;

/** The YAML with its stand-ins, and the way to take them out of what is parsed from it, also where they were text. */
export function shieldLongIntegers(original: string): { yaml: string; restore(parsed: unknown): unknown } {
  const written = [...new Set(original.match(LONG_INTEGER))];
  if (written.length === 0) return { yaml: original, restore: (parsed) => parsed };
  let prefix = 731_906_254;
  while (original.includes(String(prefix))) prefix++;
  const standIns = new Map(written.map((text, index) => [text, String(prefix * 1e6 + index)]));
  const originals = new Map([...standIns].map(([text, standIn]) => [standIn, text]));
  const anyStandIn = new RegExp(`${prefix}\\d{6}`, "g");
  const restoreText = (text: string) => text.replace(anyStandIn, (standIn) => originals.get(standIn) ?? standIn);

  function restore(node: unknown): unknown {
    if (typeof node === "string") return restoreText(node);
    if (Array.isArray(node)) return node.map(restore);
    if (isMap(node))
      return Object.fromEntries(Object.entries(node).map(([key, value]) => [restoreText(key), restore(value)]));
    if (typeof node !== "number") return node;
    const text = originals.get(String(Math.abs(node)));
    return text ? toJsonInteger(BigInt(text.replaceAll("_", "")) * BigInt(Math.sign(node))) : node;
  }

  return { yaml: original.replace(LONG_INTEGER, (text) => standIns.get(text) ?? text), restore };
}
