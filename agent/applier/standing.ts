// Whether an object is as its target asks, judged from the cache alone.
import { digest } from "../../shared/hash.ts";
import { REPLICAS } from "./autoscalers.ts";
import { valueAt } from "./fields/field-set.ts";
import { lastingYields } from "./fields/fights.ts";
import type { Addition } from "./fields/foreign.ts";
import { covers } from "./fields/ignoring.ts";
import type { InventoryEntry } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";
import type { Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

/** The pointers to the fields that are left alone: by rule, and the replicas while an autoscaler has them. */
export async function ignoredFields(pass: Pass, target: Target, live: LiveObject | undefined): Promise<string[]> {
  // `kubectl scale` uses the same subresource, and that is drift. Dropping the count would set it to 1.
  const isInDoubt =
    live?.replicas === "scaled" ||
    (live?.replicas === "own" && valueAt(target.manifest, ["f:spec", "f:replicas"]) === undefined);
  const autoscaled = target.autoscaled || (isInDoubt && (await pass.watches.hasAutoscaler(target)));
  return autoscaled ? [...target.ignore, REPLICAS] : target.ignore;
}

export const digestOf = (ignored: string[]) =>
  ignored.length > 0 ? digest(ignored.join("\n")).slice(0, 8) : undefined;

/** What was added by hand, and is neither ignored nor yielded. */
export function additionsOf(target: Target, entry: InventoryEntry, live: LiveObject, ignored: string[]): Addition[] {
  if (target.patch) return [];
  const yielded = (entry.yielded ?? []).map(({ path }) => path.join());
  return (live.additions ?? []).filter(
    ({ path, pointer }) => !covers(ignored, pointer) && !yielded.includes(path.join()),
  );
}

export async function isInPlace(pass: Pass, target: Target, live: LiveObject | undefined): Promise<boolean> {
  const entry = pass.owner.inventory.get(target.id);
  if (!entry) return false;
  if (!live) return entry.run?.hash === target.hash;
  const ignored = await ignoredFields(pass, target, live);
  const unwanted = target.strict ? additionsOf(target, entry, live, ignored) : [];
  return (
    live.owner === pass.owner.name &&
    live.hash === target.hash &&
    live.seal === entry.seal &&
    entry.ignored === digestOf(ignored) &&
    lastingYields(entry.yielded, target.manifest, live.holdings).length === (entry.yielded?.length ?? 0) &&
    (unwanted.length === 0 || pass.history.tolerated.get(target.id) === JSON.stringify(unwanted))
  );
}
