import type { CollectRule } from "../collector-contract.ts";
import { fillSelector } from "../selectors.ts";

/** A rule's metrics are forwarded for this long after its result was last there. */
export const LINGER_MS = 15 * 60_000;
/** Of one rule. Each can add selectors to a request. */
const MAX_RESULTS = 200;

interface Result {
  selectors: string[];
  sinceMs: number;
  lastSeenMs: number;
  firing: boolean;
}

/** Remembers, for each result of each collect rule, how long it has been there or gone. */
export function createTriggers() {
  let byRule = new Map<string, Map<string, Result>>();
  const resultsOf = (rule: CollectRule) => byRule.get(JSON.stringify(rule)) ?? new Map<string, Result>();

  return {
    /** Rules that are unchanged keep their state. */
    setRules(rules: CollectRule[]): void {
      byRule = new Map(rules.map((rule) => [JSON.stringify(rule), resultsOf(rule)]));
    },

    /** Takes the label sets of one evaluation. */
    observe(rule: CollectRule, found: Record<string, string>[], nowMs: number): void {
      const results = resultsOf(rule);
      const present = new Map(found.map((labels) => [JSON.stringify(labels), labels]));
      for (const [key, { firing, lastSeenMs }] of results) {
        if (!present.has(key) && (!firing || nowMs - lastSeenMs >= LINGER_MS)) results.delete(key);
      }
      for (const [key, labels] of present) {
        const known = results.get(key);
        if (!known && results.size >= MAX_RESULTS) continue;
        const selectors = rule.selectors.map((selector) => fillSelector(selector, labels));
        const sinceMs = known?.sinceMs ?? nowMs;
        const firing = known?.firing || nowMs - sinceMs >= rule.forMs;
        results.set(key, { selectors, sinceMs, lastSeenMs: nowMs, firing });
      }
    },

    /** What is to be forwarded now. */
    selectors(): string[] {
      const results = byRule.values().flatMap((ofRule) => ofRule.values());
      return [...new Set(results.flatMap(({ firing, selectors }) => (firing ? selectors : [])))];
    },
  };
}
