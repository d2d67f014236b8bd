import { isDeepStrictEqual } from "node:util";
import { addons } from "../../shared/api/resources.ts";
import { finalizerPatch, hasFinalizer, releaseFinalizer } from "../../shared/kube/finalizers.ts";
import type { Outcome } from "../../shared/work-queue.ts";
import type { LeaderContext } from "../context.ts";
import { addonStatus } from "../status/addon.ts";
import { RECHECK_DEPENDENTS, withoutPlacements } from "./dependents.ts";
import { orphanTombstones } from "./withdrawal.ts";

/** Most changes are confirmed within this time, and then need one status write instead of two. */
const INTERIM_STATUS_DELAY_MS = 150;
/** A write costs the API server by the Addon's size. Resting after each leaves it to the clusters' own statuses. */
const REST = { timesTheWrite: 4, maxMs: 2000 };

/** Keeps each Addon's finalizer and its summary of the fleet. */
export function createAddonReconciler(context: LeaderContext) {
  const { kube, fleet } = context;
  const interimSince = new Map<string, number>();
  const restsUntil = new Map<string, number>();

  return async (name: string): Promise<Outcome> => {
    const addon = fleet.addons.get(name);
    const restMs = (restsUntil.get(name) ?? 0) - performance.now();
    if (restMs > 0 && addon && !addon.metadata.deletionTimestamp && hasFinalizer(addon)) return { againInMs: restMs };
    restsUntil.delete(name);
    const since = interimSince.get(name) ?? performance.now();
    interimSince.delete(name);
    if (!addon) return;
    const { deletionTimestamp, uid } = addon.metadata;
    if (!deletionTimestamp && !hasFinalizer(addon)) {
      return fleet.addons.observe(await kube.patch(addons, { name }, { metadata: finalizerPatch(addon, true) }));
    }
    await orphanTombstones(context, addon);
    // An Addon that is made again under this name must not inherit the rollout.
    const mayGo = deletionTimestamp && !fleet.record("rollout", name);
    if (mayGo && (await withoutPlacements(context, "addon", [name])).length > 0)
      return releaseFinalizer(kube, addons, addon);

    const isRolling = addon.spec.rollout && !deletionTimestamp;
    const rollout = isRolling ? context.rollouts.viewOf(addon) : undefined;
    if (isRolling && !rollout) return;
    const status = addonStatus(fleet, addon, rollout);
    if (!isDeepStrictEqual(addon.status, status)) {
      const final = !deletionTimestamp && status.applied + status.unknown === status.clusters;
      const delayMs = final ? 0 : since + INTERIM_STATUS_DELAY_MS - performance.now();
      if (delayMs > 0) {
        interimSince.set(name, since);
        return { againInMs: delayMs };
      }
      // A merge patch keeps what it doesn't name.
      const pendingRemoval = status.pendingRemoval ? { edit: null, ...status.pendingRemoval } : null;
      const patch = { metadata: { uid }, status: { rollout: null, ...status, pendingRemoval } };
      const start = performance.now();
      fleet.addons.observe(await kube.patch(addons, { name }, patch, "status"));
      const end = performance.now();
      restsUntil.set(name, end + Math.min((end - start) * REST.timesTheWrite, REST.maxMs));
    }
    return deletionTimestamp ? RECHECK_DEPENDENTS : undefined;
  };
}
