// The fleet as an operator thinks of it, from the hub's objects.
import { HELD } from "../../shared/agent-records.ts";
import { vipHolders } from "../../shared/api/addon-types/keepalived.ts";
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { NAME_LABEL, REMOVAL_WAITS } from "../../shared/names.ts";
import { rolloutProgress } from "../rollout/progress.ts";
import { STATES, type State } from "./states.ts";

export interface FleetObjects {
  addons: Addon[];
  clusters: SpokeCluster[];
  placements: ClusterAddon[];
}

export type FleetView = ReturnType<typeof viewFleet>;
export type ClusterView = FleetView["clusters"][number];
export type AddonView = FleetView["addons"][number];
export type PlacementView = ClusterView["addons"][number];

const byName = (one: { name: string }, other: { name: string }) => (one.name < other.name ? -1 : 1);

export function viewFleet({ addons, clusters, placements }: FleetObjects) {
  const generations = new Map(addons.map(({ metadata }) => [metadata.name, metadata.generation]));
  const placed = Map.groupBy(placements, ({ spec }) => spec.cluster);
  return {
    addons: addons.map(viewAddon).sort(byName),
    clusters: clusters
      .map((cluster) => {
        const connected = isTrue(cluster, "Connected");
        const own = placed.get(cluster.metadata.name) ?? [];
        const views = own.map((placement) =>
          viewPlacement(placement, connected, generations.get(placement.spec.addon)),
        );
        const view = viewCluster(cluster);
        return { ...view, health: healthOf(view, views), addons: views.sort(byName) };
      })
      .sort(byName),
  };
}

/** The worst that can be said of a cluster and its addons. */
function healthOf(cluster: ReturnType<typeof viewCluster>, placements: { state: State }[]): State {
  if (!cluster.connected) return "Unknown";
  // A hold is someone's choice.
  if (cluster.problems.some(({ reason }) => reason !== HELD)) return "Degraded";
  return STATES.find((state) => placements.some((placement) => placement.state === state)) ?? "Available";
}

function viewAddon(addon: Addon) {
  const { name, generation, deletionTimestamp } = addon.metadata;
  const {
    type = "",
    clusters = 0,
    applied = 0,
    available = 0,
    degraded = 0,
    unknown = 0,
    pendingRemoval,
    observedGeneration,
  } = addon.status ?? {};
  const condition = observedGeneration === generation ? findCondition(addon, "Available") : undefined;
  const isFailing = degraded > 0 || ["RollingBack", "RolledBack"].includes(condition?.reason ?? "");
  const settled =
    condition &&
    ({ True: "Available", Unknown: "Unknown", False: isFailing ? "Degraded" : "Progressing" } as const)[
      condition.status
    ];
  const state: State = deletionTimestamp ? "Removing" : (settled ?? "Progressing");
  return {
    name,
    type,
    state,
    message: addon.status?.pendingRemoval?.message ?? condition?.message ?? "The hub has not seen this version yet",
    clusters,
    applied,
    available,
    degraded,
    unknown,
    rollout: rolloutProgress(addon),
    pendingRemoval,
  };
}

function viewCluster(cluster: SpokeCluster) {
  const { name, labels: all = {}, deletionTimestamp } = cluster.metadata;
  const { [NAME_LABEL]: _, ...labels } = all;
  const {
    conditions = [],
    agentVersion,
    kubernetesVersion,
    platform,
    certificateExpiry,
    authority,
    orphans = [],
    differences = [],
  } = cluster.status ?? {};
  return {
    name,
    labels,
    connected: isTrue(cluster, "Connected"),
    state: deletionTimestamp ? "Unenrolling" : (findCondition(cluster, "Connected")?.reason ?? "NotJoined"),
    problems: conditions.filter(({ status }) => status !== "True").map(({ reason, message }) => ({ reason, message })),
    agentVersion,
    kubernetesVersion,
    platform,
    certificateExpiry,
    authority,
    orphans,
    differences,
  };
}

function viewPlacement(placement: ClusterAddon, connected: boolean, generation: number | undefined) {
  const { addonGeneration, revision, objects, failures = [], foreignFields = [], details } = placement.status ?? {};
  // In a rollout, a cluster is meant to run an earlier generation until its wave.
  const isCurrent = placement.spec.revisionID
    ? placement.spec.revisionID === placement.status?.revisionID
    : addonGeneration === generation;
  const isWaiting = [HELD, REMOVAL_WAITS].includes(findCondition(placement, "Applied")?.reason ?? "");
  const outdated = connected && !isCurrent && !isWaiting && !placement.metadata.deletionTimestamp;
  const { reason, message } = (!outdated && findCondition(placement, "Available")) || {
    reason: "Pending",
    message: "The cluster has not confirmed this version yet",
  };
  const reported =
    (["Degraded", "Available"] as const).find((type) => !outdated && isTrue(placement, type)) ?? "Progressing";
  const state: State = placement.metadata.deletionTimestamp ? "Removing" : connected ? reported : "Unknown";
  return {
    name: placement.spec.addon,
    state,
    reason,
    message,
    revision,
    objects,
    failures,
    foreignFields,
    vips: vipHolders(details),
    details,
  };
}
