import { setFlagsFromString } from "node:v8";
import type { ObjectRule } from "./api/object-rules.ts";
import { errorMessage } from "./errors.ts";
import { parseSelector, selects } from "./kube/label-selector.ts";
import { groupOf, type Manifest } from "./kube/objects.ts";

const PARTS = {
  group: ({ apiVersion }) => groupOf(apiVersion),
  version: ({ apiVersion }) => apiVersion.split("/").at(-1),
  kind: ({ kind }) => kind,
  namespace: ({ metadata }) => metadata.namespace,
  name: ({ metadata }) => metadata.name,
} satisfies Record<string, (object: Manifest) => string | undefined>;

/** In V8's linear-time engine, like Go's, so that no pattern can stall the program. */
function wholeMatch(pattern: string): RegExp {
  setFlagsFromString("--enable-experimental-regexp-engine");
  // oxlint-disable-next-line no-invalid-regexp
  return new RegExp(`^(?:${pattern})$`, "l");
}

/** The test of whether a target means an object. Throws, naming the field, if the target is malformed. */
export function compileTarget(target: ObjectRule["target"]): (object: Manifest) => boolean {
  const tests = Object.entries(target).flatMap(([field, text]) => {
    if (!text) return [];
    try {
      if (field === "labelSelector") {
        const selector = parseSelector(text);
        return ({ metadata }: Manifest) => selects(selector, metadata.labels ?? {});
      }
      const [pattern, partOf] = [wholeMatch(text), PARTS[field as keyof typeof PARTS]];
      return (object: Manifest) => pattern.test(partOf(object) ?? "");
    } catch (error) {
      throw new Error(`target.${field}: ${errorMessage(error)}`);
    }
  });
  return (object) => tests.every((test) => test(object));
}
