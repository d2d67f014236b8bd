import { HELD } from "../../shared/agent-records.ts";
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import type { Condition } from "../../shared/api/condition.ts";
import { placementName } from "../../shared/api/resources.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { selects } from "../../shared/kube/label-selector.ts";
import type { HubContext } from "../context.ts";
import { confirmedChanges } from "../desired/confirmations.ts";
import { AWAITING_DEPENDENCY } from "../desired/dependencies.ts";
import { belongsOn, labelsOf } from "../fleet.ts";
import type { Replicas } from "../replicas.ts";
import type { Member } from "./planner.ts";
import type { Policy } from "./policy.ts";
import { entryOf, type Rollout } from "./record.ts";

export interface FleetMember extends Member {
  /** Missing until it can take a pin. */
  placement?: ClusterAddon;
}

const changedAt = (condition: Condition | undefined) => Date.parse(condition?.lastTransitionTime ?? "") || 0;

function healthOf(placement: ClusterAddon): Member["health"] {
  const [available, degraded] = [findCondition(placement, "Available"), findCondition(placement, "Degraded")];
  if (!available || available.status === "Unknown") return undefined;
  const ailment = degraded?.status === "True" ? "Degraded" : "Progressing";
  return {
    state: available.status === "True" ? "Available" : ailment,
    unavailableSince: changedAt(available),
    degradedSince: changedAt(degraded),
    reason: available.reason,
    message: available.message,
  };
}

/** What it was sent has not been tried there. */
function isBlocked(cluster: SpokeCluster, placement: ClusterAddon | undefined): boolean {
  const reason = findCondition(placement, "Applied")?.reason;
  return Boolean(cluster.status?.suspendedInEpoch) || reason === HELD || reason === AWAITING_DEPENDENCY;
}

function presenceOf(
  cluster: SpokeCluster,
  placement: ClusterAddon | undefined,
  replicas: Replicas,
): Member["presence"] {
  const { session, hold } = cluster.status ?? {};
  // The statuses that a dead replica wrote are stale, even before its clusters are marked as not connected.
  if (!session || !isTrue(cluster, "Connected") || !replicas.isAlive(session.replica)) return "Away";
  return hold || isBlocked(cluster, placement) ? "Blocked" : "Ready";
}

/** The Addon's clusters as the planner sees them, by name. Before `leadingSince`, no one may have been storing their reports. */
export function membersOf(
  { fleet, replicas }: HubContext,
  addon: Addon,
  { rollout, policy, leadingSince }: { rollout: Rollout; policy: Policy; leadingSince: number },
): FleetMember[] {
  const selected = fleet.clusters.list().filter((cluster) => belongsOn(addon, cluster));
  const { question, confirmation } = fleet.record("withdrawals", addon.metadata.name)?.value ?? {};
  const confirmed = confirmedChanges(fleet, addon.metadata.name);
  const members = selected.map((cluster): FleetMember => {
    const { name } = cluster.metadata;
    const labels = labelsOf(cluster);
    const found = fleet.placements.get(placementName(addon.metadata.name, name));
    const placement = found?.metadata.deletionTimestamp || found?.spec.removal ? undefined : found;
    const pinned = entryOf(rollout, placement?.spec.revisionID)?.id;
    const connection = findCondition(cluster, "Connected");
    const presence = presenceOf(cluster, placement, replicas);
    const connectedAt = presence === "Away" ? 0 : changedAt(connection);
    const hasReported =
      presence !== "Away" && pinned && placement?.status?.revisionID === pinned && !isBlocked(cluster, placement);
    const asked = pinned && placement?.status?.revisionID === pinned ? placement.status.pendingRemoval : undefined;
    // What a cluster asked before it went away may be out of date, and then the guard has no question.
    const unconfirmed = asked && !confirmed?.has(asked.change) && (presence !== "Away" || question !== undefined);
    const confirmedAt = pinned && confirmation?.revisions.includes(pinned) ? confirmation.at : 0;
    return {
      name,
      unconfirmed,
      wave: policy.waves.findIndex(({ clusterSelector }) => selects(clusterSelector, labels)),
      placement,
      pinned,
      presence,
      awaySince: connection?.status === "False" ? changedAt(connection) : undefined,
      since: Math.max(Date.parse(placement?.spec.revisionSince ?? "") || 0, leadingSince, connectedAt, confirmedAt),
      health: hasReported ? healthOf(placement) : undefined,
    };
  });
  return members.sort((one, other) => (one.name < other.name ? -1 : 1));
}
