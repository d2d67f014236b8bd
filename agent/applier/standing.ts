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

/** Whether it takes a look at the cluster's autoscalers to tell who has the replicas. */
function mayBeAutoscaled(target: Target, live: LiveObject | undefined): boolean {
  if (target.autoscaled || !live?.replicas) return false;
  // `kubectl scale` uses the same subresource, and that is drift. Dropping the count would set it to 1.
  return live.replicas === "scaled" || valueAt(target.manifest, ["f:spec", "f:replicas"]) === undefined;
}

const ignoredIf = (target: Target, autoscaled: boolean) => (autoscaled ? [...target.ignore, REPLICAS] : target.ignore);

/** The pointers to the fields that are left alone: by rule, and the replicas while an autoscaler has them. */
export async function ignoredFields(pass: Pass, target: Target, live: LiveObject | undefined): Promise<string[]> {
  return ignoredIf(
    target,
    mayBeAutoscaled(target, live) ? await pass.watches.hasAutoscaler(target) : target.autoscaled,
  );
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

function matches(pass: Pass, target: Target, live: LiveObject | undefined, ignored: string[]): boolean {
  const entry = pass.owner.inventory.get(target.id);
  if (!entry) return false;
  if (!live) return entry.run?.hash === target.hash;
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

export async function isInPlace(pass: Pass, target: Target, live: LiveObject | undefined): Promise<boolean> {
  return matches(pass, target, live, await ignoredFields(pass, target, live));
}

/** Without waiting, which is what most objects cost a pass. It says no where it can't tell. */
export function isSurelyInPlace(pass: Pass, target: Target, live: LiveObject | undefined): boolean {
  return !mayBeAutoscaled(target, live) && matches(pass, target, live, ignoredIf(target, target.autoscaled));
}
