import type { ObjectRule } from "../../shared/api/object-rules.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { compileTarget } from "../../shared/object-target.ts";
import { injectedFields } from "./by-design.ts";

/** What `spec.objectRules` come to for one object. */
export interface Treatment {
  ignore: string[];
  recreate?: boolean;
  strict: boolean;
}

/** `unmatched` has the indexes of the rules that have met no object so far. */
export function compileRules(rules: ObjectRule[]) {
  const compiled = rules.map((rule, index) => ({ ...rule, index, matches: compileTarget(rule.target) }));
  const unmatched = new Set(rules.keys());

  function treatmentOf(manifest: Manifest): Treatment {
    const matching = compiled.filter(({ matches }) => matches(manifest));
    for (const { index } of matching) unmatched.delete(index);
    const last = (field: "recreate" | "strict") => matching.findLast((rule) => rule[field] !== undefined)?.[field];
    return {
      ignore: [...injectedFields(manifest), ...matching.flatMap(({ ignore = [] }) => ignore)],
      recreate: last("recreate"),
      strict: last("strict") ?? false,
    };
  }
  return { treatmentOf, unmatched };
}
