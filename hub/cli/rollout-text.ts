import type { PendingRemoval, RolloutStatus } from "../../shared/api/rollout-status.ts";
import type { RolloutProgress } from "../rollout/progress.ts";
import { printable, table } from "./terminal.ts";

const COLOURS = { Passed: "green", Current: "yellow", Stopped: "red", Waiting: "gray" } as const;
const BAR_WIDTH = 20;

function bar(done: number, total: number): string {
  const filled = total === 0 ? 0 : Math.floor((BAR_WIDTH * done) / total);
  return `${"█".repeat(filled)}${"░".repeat(BAR_WIDTH - filled)} ${done}/${total}`;
}

export function sampleText({ clusters, sample }: Pick<PendingRemoval, "clusters" | "sample">): string {
  return sample.join(", ") + (clusters > sample.length ? ` and ${clusters - sample.length} more` : "");
}

export function removalText(removal: PendingRemoval): string {
  return `${printable(removal.message)}\n${removal.edit ? "It waits on" : "It would leave"}: ${sampleText(removal)}`;
}

export function progressText(
  { headline, message, waves, failures }: RolloutProgress,
  { revisions }: RolloutStatus,
): string {
  const waveRows = waves.map(({ name, state, clusters, succeeded, updating, failed, skipped }) => [
    name,
    { text: state, style: COLOURS[state] },
    bar(succeeded, clusters),
    ...[updating, failed, skipped].map(String),
  ]);
  const running = revisions
    .filter(({ clusters }) => clusters > 0)
    .map((each) => [String(each.revision), sampleText(each)]);
  return [
    `${headline}\n${printable(message)}`,
    table(["WAVE", "STATE", "SUCCEEDED", "UPDATING", "FAILED", "SKIPPED"], waveRows),
    running.length > 0 && table(["REVISION", "RUNS ON"], running),
    failures.length > 0 &&
      table(
        ["FAILED ON", "REASON", "MESSAGE"],
        failures.map((failure) => [failure.cluster, failure.reason, failure.message]),
      ),
  ]
    .filter(Boolean)
    .join("\n\n");
}

export function historyText({ revisions, revision: target, stableRevision }: RolloutStatus): string {
  const rows = revisions.map(({ revision, createdAt, outcome, clusters, change }) => {
    const roles = [revision === target && "spec", revision === stableRevision && "settled"].filter(Boolean);
    return [String(revision), createdAt, outcome, roles.join(", "), String(clusters), change];
  });
  return table(["REVISION", "CREATED", "OUTCOME", "ROLE", "CLUSTERS", "CHANGE"], rows);
}
