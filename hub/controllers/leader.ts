import { placementName } from "../../shared/api/resources.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import type { Addon } from "../../shared/api/addon.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { hasFinalizer } from "../../shared/kube/finalizers.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { REMOVAL_WAITS } from "../../shared/names.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import { startChartController } from "../charts/controller.ts";
import type { HubContext, LeaderContext } from "../context.ts";
import { EPOCH_RECORD } from "../epoch.ts";
import { belongsOn, specChanged, specOrLabelsChanged } from "../fleet.ts";
import { leadSegments } from "../keepalived/segments.ts";
import type { HubRecord } from "../records.ts";
import { leadRollouts } from "../rollout/controller.ts";
import { leadRemovalGuard } from "../rollout/removal-guard.ts";
import { createAddonReconciler } from "./addon.ts";
import { createClusterReconciler } from "./cluster.ts";
import { reconcilePlacement } from "./placement.ts";
import { reconcileRecord } from "./records.ts";
import { createUninstallGuard } from "./uninstall-guard.ts";

/** Summing up an addon takes a look at every cluster, so a larger fleet does it less often. */
const SUMMARY_MS_PER_CLUSTER = 0.1;

/** What placements and rollouts heed in a cluster's status. */
function presenceOf(cluster: SpokeCluster | undefined): string {
  const { hold, suspendedInEpoch, session } = cluster?.status ?? {};
  return [findCondition(cluster, "Connected")?.message, hold !== undefined, suspendedInEpoch, session?.replica].join();
}

const annotationsChanged = (current: Addon, previous: Addon) =>
  JSON.stringify(current.metadata.annotations) !== JSON.stringify(previous.metadata.annotations);

/** Runs the controllers that only one replica may run, until `hub.signal` ends its term. This says what wakes which. */
export function lead(hub: HubContext): void {
  const { fleet, replicas, log, signal } = hub;
  const rollouts = leadRollouts(hub, (addon) => addons.add(addon));
  const removalGuard = leadRemovalGuard(hub, (addon) => {
    wakePlacements("addon", addon);
    addons.add(addon);
    rollouts.wake(addon);
  });
  const isUninstalling = createUninstallGuard(hub.kube);
  const context: LeaderContext = { ...hub, isUninstalling, creating: new Set(), rollouts, removalGuard };
  const queue = (name: string, concurrency: number, reconcile: (key: string) => Promise<Outcome>) =>
    createWorkQueue({ name, log, signal, concurrency, reconcile });
  const placements = queue("placements", 16, (key) => reconcilePlacement(context, key));
  const addons = queue("addons", 8, createAddonReconciler(context));
  const clusters = queue("clusters", 16, createClusterReconciler(context));
  const records = queue("records", 4, (key) => reconcileRecord(context, key));

  function summarize(addon: string): void {
    const delayMs = fleet.clusters.size() * SUMMARY_MS_PER_CLUSTER;
    if (delayMs < 1) addons.add(addon);
    else addons.addAfter(addon, delayMs);
    rollouts.wake(addon, delayMs);
    removalGuard.wake(addon, delayMs);
  }

  /** An edit that changes no placement queues nothing. */
  function consider(addon: Addon, cluster: SpokeCluster): void {
    const key = placementName(addon.metadata.name, cluster.metadata.name);
    const placement = fleet.placements.get(key);
    const settled =
      placement &&
      hasFinalizer(placement) &&
      !placement.spec.removal &&
      findCondition(placement, "Applied")?.reason !== REMOVAL_WAITS &&
      placement.spec.addonUIDs.at(-1) === addon.metadata.uid;
    if (belongsOn(addon, cluster) ? !settled : placement) placements.add(key);
  }

  function wakePlacements(index: "addon" | "cluster", name: string): void {
    for (const { metadata } of fleet.placements.byIndex(index, name)) placements.add(metadata.name);
  }

  function addonChanged(current: Addon | undefined, previous: Addon | undefined): void {
    const name = (current ?? previous)?.metadata.name ?? "";
    addons.add(name);
    if (!current || !previous || specChanged(current, previous) || annotationsChanged(current, previous)) {
      rollouts.wake(name);
      removalGuard.wake(name, 0);
    }
    // A cycle can come or go anywhere along a chain.
    if (previous && previous.spec.dependsOn?.join() !== current?.spec.dependsOn?.join()) {
      const dependencies = [previous, ...fleet.addons.list()].flatMap(({ spec }) => spec.dependsOn ?? []);
      for (const dependency of new Set(dependencies)) wakePlacements("addon", dependency);
    }
    if (!current) return wakePlacements("addon", name);
    if (previous && !specChanged(current, previous) && hasFinalizer(current) === hasFinalizer(previous)) return;
    for (const cluster of fleet.clusters.list()) consider(current, cluster);
  }

  function clusterChanged(current: SpokeCluster | undefined, previous: SpokeCluster | undefined): void {
    const name = (current ?? previous)?.metadata.name ?? "";
    clusters.add(name);
    const moved =
      !current ||
      !previous ||
      specOrLabelsChanged(current, previous) ||
      hasFinalizer(current) !== hasFinalizer(previous);
    const [now, before] = [current, previous].map(presenceOf);
    if (!moved && now === before && !current.metadata.deletionTimestamp) return;
    wakePlacements("cluster", name);
    for (const addon of fleet.addons.list()) {
      if (current) consider(addon, current);
      if ([current, previous].some((cluster) => cluster && belongsOn(addon, cluster))) summarize(addon.metadata.name);
    }
  }

  function recordChanged(current: HubRecord | undefined, previous: HubRecord | undefined): void {
    const record = current ?? previous;
    if (!record) return;
    records.add(record.recordKind === "epoch" ? EPOCH_RECORD : objectKey(record.metadata));
    if (record.recordKind === "rollout" && !current) addons.add(record.name);
    const { cluster } = record.value;
    if (!cluster || !["identity", "tombstone"].includes(record.recordKind)) return;
    clusters.add(cluster);
    wakePlacements("cluster", cluster);
    for (const { metadata } of fleet.recordsOf("tombstone", cluster)) records.add(objectKey(metadata));
  }

  const stops = [
    fleet.addons.onChange(addonChanged),
    fleet.clusters.onChange(clusterChanged),
    fleet.records.onChange(recordChanged),
    fleet.placements.onChange((current, previous) => {
      const { addon = "", cluster = "" } = (current ?? previous)?.spec ?? {};
      placements.add(placementName(addon, cluster));
      summarize(addon);
      if (current) return;
      clusters.add(cluster);
      for (const dependency of fleet.addons.get(addon)?.spec.dependsOn ?? [])
        placements.add(placementName(dependency, cluster));
    }),
    replicas.onLost((replica) =>
      fleet.clusters.byIndex("replica", replica).forEach(({ metadata }) => clusters.add(metadata.name)),
    ),
  ];
  signal.addEventListener("abort", () => stops.forEach((stop) => stop()), { once: true });

  startChartController(hub);
  leadSegments(hub);
  records.add(EPOCH_RECORD);
  for (const { metadata } of fleet.records.list()) records.add(objectKey(metadata));
  for (const { metadata } of fleet.clusters.list()) clusters.add(metadata.name);
  for (const { metadata } of fleet.placements.list()) placements.add(metadata.name);
  for (const addon of fleet.addons.list()) addonChanged(addon, undefined);
}
