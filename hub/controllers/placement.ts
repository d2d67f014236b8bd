import { isDeepStrictEqual } from "node:util";
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { clusterAddons, placementName, splitPlacementName } from "../../shared/api/resources.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { finalizerPatch, hasFinalizer, releaseFinalizer } from "../../shared/kube/finalizers.ts";
import { ADDON_LABEL, CLUSTER_LABEL, FINALIZER } from "../../shared/names.ts";
import type { Outcome } from "../../shared/work-queue.ts";
import type { LeaderContext } from "../context.ts";
import { wasInstalled } from "../desired/orders.ts";
import { belongsOn } from "../fleet.ts";
import type { RecordTypes } from "../records.ts";
import { unknownStatus, writePlacementStatus } from "../status/placement.ts";
import { awaitRemoval, withdraw } from "./withdrawal.ts";

const MAX_ADDON_UIDS = 8;

function withUID(earlier: string[], addon: Addon): string[] {
  const uid = addon.metadata.uid ?? "";
  return [...new Set(earlier.filter((other) => other !== uid)), uid].slice(-MAX_ADDON_UIDS);
}

/** The Addons of this name that the spoke may hold, from the tombstone and the ClusterAddon that are being replaced. */
function historyOf(addon: Addon, tombstone: RecordTypes["tombstone"] | undefined, placement: ClusterAddon | undefined) {
  const earlier = [tombstone, placement && { ...placement.spec, deletionPolicy: placement.spec.removal }];
  const addonUIDs = withUID(
    earlier.flatMap((each) => each?.addonUIDs ?? []),
    addon,
  );
  const orphaned = earlier.flatMap((each) => (each?.deletionPolicy === "Orphan" ? each.addonUIDs : each?.orphanedUIDs));
  const orphanedUIDs = addonUIDs.slice(0, -1).filter((uid) => orphaned.includes(uid));
  return { addonUIDs, orphanedUIDs: orphanedUIDs.length > 0 ? orphanedUIDs : undefined };
}

/** Keeps one ClusterAddon for each pair of an Addon and a cluster that it selects. */
export async function reconcilePlacement(context: LeaderContext, key: string): Promise<Outcome> {
  const { fleet } = context;
  const names = splitPlacementName(key);
  const addon = fleet.addons.get(names.addon);
  const cluster = fleet.clusters.get(names.cluster);
  const placement = fleet.placements.get(key);

  if (addon && cluster && belongsOn(addon, cluster)) {
    // Their finalizers come first, or deleting one of them would leave the addon behind.
    if (hasFinalizer(addon) && hasFinalizer(cluster)) await place(context, addon, cluster, placement);
    return;
  }
  if (!placement) return;
  return placement.spec.removal
    ? awaitRemoval(context, placement, addon, cluster)
    : withdraw(context, placement, addon, cluster);
}

async function place(
  context: LeaderContext,
  addon: Addon,
  cluster: SpokeCluster,
  placement: ClusterAddon | undefined,
): Promise<void> {
  const { kube, fleet } = context;
  const tombstone = fleet.record("tombstone", placementName(addon.metadata.name, cluster.metadata.name));
  const history = historyOf(addon, tombstone?.value, placement);

  if (!placement || placement.metadata.deletionTimestamp || placement.spec.removal) {
    if (placement) {
      // Wanted again, or deleted by hand. Either way it starts afresh, and the spoke keeps what it has.
      await releaseFinalizer(kube, clusterAddons, placement);
      if (!placement.metadata.deletionTimestamp) await kube.delete(clusterAddons, placement.metadata);
    }
    const hasObjects = tombstone?.value.wasInstalled || (placement && wasInstalled(placement));
    const mayBeLost =
      hasObjects &&
      !history.orphanedUIDs &&
      tombstone?.value.deletionPolicy !== "Orphan" &&
      placement?.spec.removal !== "Orphan";
    return create(context, addon, cluster, { ...history, ...(mayBeLost && { wasInstalled: true }) });
  }

  const { addonUIDs, orphanedUIDs } = placement.spec;
  if (!hasFinalizer(placement) || !isDeepStrictEqual(history, { addonUIDs, orphanedUIDs })) {
    const spec = { ...history, orphanedUIDs: history.orphanedUIDs ?? null };
    const patch = { metadata: finalizerPatch(placement, true), spec };
    return fleet.placements.observe(await kube.patch(clusterAddons, placement.metadata, patch));
  }
  if (tombstone) await fleet.deleteRecord(tombstone);
  if (isTrue(cluster, "Connected")) return;
  const message = `${cluster.metadata.name} is not connected: ${findCondition(cluster, "Connected")?.message ?? "it has not joined yet"}`;
  await writePlacementStatus(context, placement, unknownStatus(placement, { reason: "Disconnected", message }));
}

async function create(
  { kube, fleet, creating }: LeaderContext,
  { metadata: { name: addon } }: Addon,
  { metadata: { name: cluster } }: SpokeCluster,
  history: Pick<ClusterAddon["spec"], "addonUIDs" | "orphanedUIDs" | "wasInstalled">,
) {
  const name = placementName(addon, cluster);
  const metadata = { name, labels: { [ADDON_LABEL]: addon, [CLUSTER_LABEL]: cluster }, finalizers: [FINALIZER] };
  creating.add(name);
  try {
    fleet.placements.observe(await kube.create(clusterAddons, { metadata, spec: { addon, cluster, ...history } }));
  } finally {
    creating.delete(name);
  }
}
