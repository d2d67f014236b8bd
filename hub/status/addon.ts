import { typeOf, type Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { placementName } from "../../shared/api/resources.ts";
import { truncate } from "../../shared/errors.ts";
import { findCondition, isTrue, stampConditions, type Verdict } from "../../shared/kube/conditions.ts";
import { REMOVAL_WAITS } from "../../shared/names.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import type { RolloutView } from "../rollout/controller.ts";
import { REVISION_NOT_STORED } from "../rollout/record.ts";
import { pendingRemovalOf } from "../rollout/removal-guard.ts";
import { fleetValidity } from "./validity.ts";

type Status = NonNullable<Addon["status"]>;

function obstacleIn(placements: ClusterAddon[]): string {
  const [first] = placements
    .map((placement) => findCondition(placement, "Applied"))
    .flatMap((applied) => (applied?.reason === REMOVAL_WAITS ? [applied.message] : []))
    .sort();
  return first ? `. ${first}` : "";
}

function rolledOut({ status, trouble = "" }: RolloutView): Verdict {
  const { phase = REVISION_NOT_STORED, message = truncate(trouble, STATUS_LIMITS.messageLength) } = status ?? {};
  return { type: "RolledOut", status: phase === "Complete" ? "True" : "False", reason: phase, message };
}

/** Counts from the selector, not from the ClusterAddons that exist, so that nothing is true before it is placed. */
export function addonStatus(fleet: Fleet, addon: Addon, rollout?: RolloutView): Status {
  const { name, uid, generation = 0, deletionTimestamp } = addon.metadata;
  const counts = { clusters: 0, applied: 0, available: 0, degraded: 0, unknown: 0 };
  const failing: Status["failing"] = [];
  const answered: ClusterAddon[] = [];
  let placed = 0;
  let firstPending: { cluster: string; message: string } | undefined;

  for (const record of fleet.clusters.list()) {
    if (!belongsOn(addon, record)) continue;
    const cluster = record.metadata.name;
    const placement = fleet.placements.get(placementName(name, cluster));
    const isCurrent =
      placement?.status?.addonGeneration === generation && (!rollout || placement.status.revisionID === rollout.target);
    counts.clusters++;
    if (placement && !placement.metadata.deletionTimestamp) placed++;
    if (!isTrue(record, "Connected")) counts.unknown++;
    else if (
      placement &&
      (isCurrent || rollout) &&
      placement.spec.addonUIDs.at(-1) === uid &&
      !placement.metadata.deletionTimestamp
    ) {
      const { reason = "", message = "" } = findCondition(placement, "Available") ?? {};
      // In a rollout, a cluster that fails on an earlier revision is no less degraded.
      if (isTrue(placement, "Degraded")) failing.push({ cluster, reason, message });
      if (!isCurrent) continue;
      answered.push(placement);
      if (isTrue(placement, "Applied")) counts.applied++;
      if (isTrue(placement, "Available")) counts.available++;
      if (isTrue(placement, "Progressing") && (!firstPending || cluster < firstPending.cluster))
        firstPending = { cluster, message };
    }
  }
  counts.degraded = failing.length;
  failing.sort((one, other) => (one.cluster < other.cluster ? -1 : 1));
  const placements = fleet.placements.byIndex("addon", name);
  const removing = placements.length - placed;
  const pendingRemoval = pendingRemovalOf(fleet, addon);

  function verdict(type: string, count: number): Verdict {
    const { clusters, unknown } = counts;
    const tally = `${type} on ${count} of ${clusters} clusters`;
    if (deletionTimestamp)
      return {
        type,
        status: "False",
        reason: "Removing",
        message:
          pendingRemoval?.message ?? `Waiting for ${removing} clusters to remove the addon${obstacleIn(placements)}`,
      };
    if (clusters === 0)
      return { type, status: "True", reason: "NoClusterSelected", message: "The selector picks no cluster" };
    if (count === clusters) return { type, status: "True", reason: type, message: tally };
    if (rollout?.status && rollout.status.phase !== "Complete") return { ...rolledOut(rollout), type };
    if (count + unknown === clusters)
      return { type, status: "Unknown", reason: "ClustersDisconnected", message: `${tally}; ${unknown} not connected` };
    const cause = failing[0] ?? firstPending;
    const message = truncate(
      cause ? `${tally}; ${cause.cluster}: ${cause.message}` : tally,
      STATUS_LIMITS.messageLength,
    );
    return { type, status: "False", reason: failing.length > 0 ? "Degraded" : "Progressing", message };
  }

  return {
    observedGeneration: generation,
    type: typeOf(addon) ?? "",
    ...counts,
    removing,
    failing: failing
      .slice(0, STATUS_LIMITS.failures)
      .map((entry) => ({ ...entry, message: truncate(entry.message, 300) })),
    ...(rollout?.status && { rollout: rollout.status }),
    ...(pendingRemoval && { pendingRemoval }),
    conditions: stampConditions(addon, [
      verdict("Applied", counts.applied),
      verdict("Available", counts.available),
      fleetValidity(answered),
      ...(rollout ? [rolledOut(rollout)] : []),
    ]),
  };
}
