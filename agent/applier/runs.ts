// What has run is done. A Job's entry remembers that, since Kubernetes or a person may clear the Job away.
import { valueAt } from "./fields/field-set.ts";
import { groupKind, type InventoryEntry } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";
import type { Target } from "./targets.ts";

export const isJob = (object: InventoryEntry) => object.kind === "Job" && groupKind(object) === "Job.batch";

const runOf = ({ hash = "", finished, ailment }: LiveObject) => ({
  hash,
  ...(finished && ailment && { failure: ailment }),
});

/** One with a time to live counts as done from its start: if it goes while the agent isn't looking, it has finished. */
export function noteRun(entry: InventoryEntry, target: Target, live: LiveObject): void {
  if (!isJob(entry) || live.metadata.uid !== entry.uid) return;
  const expires = typeof valueAt(target.manifest, ["f:spec", "f:ttlSecondsAfterFinished"]) === "number";
  entry.run = live.finished || expires ? runOf(live) : undefined;
}

/** One that is deleted before its end is started again. */
export function noteDeletion(entry: InventoryEntry, last: LiveObject): void {
  if (isJob(entry) && last.metadata.uid === entry.uid) entry.run = last.finished ? runOf(last) : undefined;
}
