import pMap from "p-map";
import type { Addon, DeletionPolicy } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { addons, clusterAddons, spokeClusters } from "../../shared/api/resources.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { finalizerPatch, hasFinalizer, releaseFinalizer } from "../../shared/kube/finalizers.ts";
import { timestamp, type KubeObject } from "../../shared/kube/objects.ts";
import { FORCE_ANNOTATION, REMOVAL_WAITS } from "../../shared/names.ts";
import type { Outcome } from "../../shared/work-queue.ts";
import { isEnrolled } from "../authority/identities.ts";
import type { LeaderContext } from "../context.ts";
import { outlastedBy, placedDependents } from "../desired/dependencies.ts";
import { wasInstalled } from "../desired/orders.ts";
import { belongsOn } from "../fleet.ts";
import { readRecord, writeRecord, type HubRecord } from "../records.ts";
import { howToConfirm } from "../rollout/removal-guard.ts";
import { unknownStatus, writePlacementStatus } from "../status/placement.ts";

const CACHE_LAG_MS = 200;

/** Whether the guard or a dependent holds the removal back. Either wakes the placement when it lets go. */
async function mustWait(
  context: LeaderContext,
  placement: ClusterAddon,
  owners: (KubeObject | undefined)[],
): Promise<boolean> {
  const { addon, cluster } = placement.spec;
  const verdict = context.removalGuard.verdictOn(placement);
  const dependents = placedDependents(context.fleet, addon, cluster);
  if (verdict === "cleared" && dependents.length === 0) return false;
  if (verdict === "undecided") return true;
  // Deleting the CRDs removes nothing from a spoke, so there is nothing to hold back.
  const isDeleted = [placement, ...owners].some((object) => object?.metadata.deletionTimestamp);
  if (isDeleted && (await context.isUninstalling())) return false;
  const message =
    verdict === "waiting"
      ? `The addon would leave many clusters at once, and keeps running; ${howToConfirm(addon)}`
      : `On ${cluster} it stays until these addons, which depend on it, have gone: ${dependents.slice(0, 10).join(", ")}`;
  await writePlacementStatus(context, placement, unknownStatus(placement, { reason: REMOVAL_WAITS, message }));
  return true;
}

/** Orders the removal of a placement that is no longer wanted, if an operator has really said so. */
export async function withdraw(
  context: LeaderContext,
  placement: ClusterAddon,
  cachedAddon: Addon | undefined,
  cachedCluster: SpokeCluster | undefined,
): Promise<Outcome> {
  const { kube, fleet } = context;
  let [addon, cluster] = [cachedAddon, cachedCluster];
  const isCached = addon && cluster;
  if (isCached && (await mustWait(context, placement, [addon, cluster]))) return;
  // Deletion is for good, but a label or an absence may be only this cache's lag behind another leader's.
  if (!addon || !cluster || !(addon.metadata.deletionTimestamp || cluster.metadata.deletionTimestamp)) {
    [addon, cluster] = await Promise.all([
      kube.get(addons, { name: placement.spec.addon }),
      kube.get(spokeClusters, { name: placement.spec.cluster }),
    ]);
    if (addon && cluster && (!isCached || belongsOn(addon, cluster))) return { againInMs: CACHE_LAG_MS };
  }

  // Uninstalling the hub takes the finalizers off. Without one, the order would vanish with the object.
  if (addon && cluster && !placement.metadata.deletionTimestamp && !hasFinalizer(placement)) {
    const metadata = finalizerPatch(placement, true);
    return fleet.placements.observe(await kube.patch(clusterAddons, placement.metadata, { metadata }));
  }

  const doomed = placement.metadata.deletionTimestamp
    ? placement
    : await kube.delete(clusterAddons, placement.metadata);
  if (!doomed) return;
  // Absence never deletes: the addon goes on running, and shows as an orphan.
  if (!addon || !cluster || (await context.isUninstalling())) return releaseFinalizer(kube, clusterAddons, doomed);
  const patch = { metadata: { uid: doomed.metadata.uid }, spec: { removal: addon.spec.deletionPolicy } };
  fleet.placements.observe(await kube.patch(clusterAddons, doomed.metadata, patch));
}

/** The replica with the agent's stream releases the finalizer on its word. This is for when that word doesn't come. */
export async function awaitRemoval(
  context: LeaderContext,
  placement: ClusterAddon,
  addon: Addon | undefined,
  cluster: SpokeCluster | undefined,
): Promise<Outcome> {
  const { kube, fleet, settings } = context;
  const { deletionTimestamp } = placement.metadata;
  // A restore brings the order back, but not the deletion.
  if (!deletionTimestamp) await kube.delete(clusterAddons, placement.metadata);
  if (!deletionTimestamp || !hasFinalizer(placement)) return;

  if (addon?.spec.deletionPolicy === "Orphan" && placement.spec.removal !== "Orphan") {
    const patch = { metadata: { uid: placement.metadata.uid }, spec: { removal: "Orphan" } };
    return fleet.placements.observe(await kube.patch(clusterAddons, placement.metadata, patch));
  }
  // Orphan leaves nothing to wait for, so a spoke that can't answer holds up no deletion. It gets a tombstone.
  const canAnswer = isTrue(cluster, "Connected") && findCondition(placement, "Applied")?.reason !== "TypeNotAllowed";
  const isLetGo = placement.spec.removal === "Orphan" && addon?.metadata.deletionTimestamp && !canAnswer;
  const forced = cluster?.metadata.deletionTimestamp && cluster.metadata.annotations?.[FORCE_ANNOTATION] === "true";
  if (cluster && !forced && !isLetGo && isEnrolled(fleet.record("identity", placement.spec.cluster))) {
    if (isTrue(cluster, "Connected")) return;
    const awaySince = findCondition(cluster, "Connected")?.lastTransitionTime ?? deletionTimestamp;
    const deadline = Math.max(Date.parse(deletionTimestamp), Date.parse(awaySince)) + settings.removalDeadlineMs;
    if (Date.now() < deadline) {
      const message = `Waiting for ${cluster.metadata.name} to connect and remove the addon, until ${timestamp(new Date(deadline))}`;
      await writePlacementStatus(context, placement, unknownStatus(placement, { reason: "AwaitingRemoval", message }));
      return { againInMs: deadline - Date.now() };
    }
  }
  await giveUp(context, placement, placement.spec.removal ?? "Delete", cluster);
}

/** Orphan counts also where the hub has stopped waiting for the spoke. */
export async function orphanTombstones({ kube, fleet }: LeaderContext, { metadata, spec }: Addon): Promise<void> {
  if (spec.deletionPolicy !== "Orphan") return;
  const outdated = fleet
    .recordsOf("tombstone")
    .filter(({ value }) => value.addon === metadata.name && value.deletionPolicy !== "Orphan")
    .filter(({ value }) => value.addonUIDs.at(-1) === metadata.uid);
  async function orphan(record: HubRecord<"tombstone">): Promise<void> {
    const value = { ...record.value, deletionPolicy: "Orphan" } as const;
    fleet.records.observe(await writeRecord(kube, "tombstone", record.name, value, record));
  }
  await pMap(outdated, orphan, { concurrency: 16 });
}

async function giveUp(
  { kube, fleet, recordEvent }: LeaderContext,
  placement: ClusterAddon,
  deletionPolicy: DeletionPolicy,
  record: SpokeCluster | undefined,
) {
  const { addon, cluster, addonUIDs, orphanedUIDs } = placement.spec;
  const { name } = placement.metadata;
  const identity = await readRecord(kube, "identity", cluster);
  if (isEnrolled(identity)) {
    const { fingerprint } = identity.value;
    const tombstone = {
      addon,
      cluster,
      addonUIDs,
      orphanedUIDs,
      deletionPolicy,
      wasInstalled: wasInstalled(placement),
      fingerprint,
      outlastedBy: outlastedBy(fleet, addon),
    };
    fleet.records.observe(
      await writeRecord(kube, "tombstone", name, tombstone, await readRecord(kube, "tombstone", name)),
    );
  }
  await releaseFinalizer(kube, clusterAddons, placement);
  if (!identity || !record || deletionPolicy === "Orphan") return;
  const outlook =
    isEnrolled(identity) && !record.metadata.deletionTimestamp
      ? "it will be removed when the cluster returns"
      : "it is left there";
  recordEvent(
    spokeClusters,
    record,
    "Warning",
    "RemovalUnconfirmed",
    `${cluster} did not confirm the removal of the addon ${addon}; ${outlook}`,
  );
}
