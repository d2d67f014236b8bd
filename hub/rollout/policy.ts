import { rolloutWave, type RolloutSpec } from "../../shared/api/rollout.ts";
import type { LabelSelector } from "../../shared/api/selector.ts";
import { parseDuration } from "../../shared/duration.ts";
import { isLargeInteger } from "../../shared/json.ts";

export interface Wave {
  name: string;
  clusterSelector: LabelSelector;
  maxConcurrent: number | string;
  minSucceeded: number;
  soakMs: number;
}

export interface Policy extends Pick<RolloutSpec, "maxFailures" | "onFailure"> {
  /** The last one selects every cluster. */
  waves: Wave[];
  deadlineMs: number;
  graceMs: number;
}

const selectsAll = ({ matchLabels = {}, matchExpressions = [] }: LabelSelector) =>
  Object.keys(matchLabels).length + matchExpressions.length === 0;

/** The API server takes any int64 for a count. */
const roughly = <Amount>(amount: Amount) => (isLargeInteger(amount) ? Number(amount.rawJSON) : amount);

export function policyOf({ waves = [], maxFailures, onFailure, progressDeadline, failureGrace }: RolloutSpec): Policy {
  const last = waves.at(-1);
  // It may well be empty, but with no wave before it a revision must still prove itself somewhere.
  const rest = rolloutWave.parse({ name: last ? "rest" : "all", clusterSelector: {}, minSucceeded: last ? 0 : 1 });
  const all = last && selectsAll(last.clusterSelector) ? waves : [...waves, rest];
  return {
    waves: all.map(({ name, soak, ...wave }, index) => ({
      ...wave,
      maxConcurrent: roughly(wave.maxConcurrent),
      minSucceeded: roughly(wave.minSucceeded),
      name: name ?? `wave-${index + 1}`,
      soakMs: parseDuration(soak),
    })),
    maxFailures: roughly(maxFailures),
    onFailure,
    deadlineMs: parseDuration(progressDeadline),
    graceMs: parseDuration(failureGrace),
  };
}

/** A number, or a percentage of `total` rounded down. */
export function share(amount: number | string, total: number): number {
  return typeof amount === "number" ? amount : Math.floor((Number.parseInt(amount) * total) / 100);
}
