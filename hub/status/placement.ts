import { isDeepStrictEqual } from "node:util";
import { Health, sameContent, type Report } from "../../proto/service.ts";
import { CONFIRMATION_NEEDED, HELD } from "../../shared/agent-records.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { clusterAddons } from "../../shared/api/resources.ts";
import { truncate } from "../../shared/errors.ts";
import { isMap, parseJson } from "../../shared/json.ts";
import { stampConditions, type Verdict } from "../../shared/kube/conditions.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import type { HubContext } from "../context.ts";
import type { DesiredOrder, Origin } from "../desired/orders.ts";
import type { Session } from "../gateway/session.ts";
import { howToConfirm } from "../rollout/removal-guard.ts";
import { validity } from "./validity.ts";

type Status = NonNullable<ClusterAddon["status"]>;
type Cause = Pick<Verdict, "reason" | "message">;

const bounded = ({ reason, message }: Cause): Cause => ({
  reason: /^[A-Z][A-Za-z0-9]*$/.test(reason) ? reason.slice(0, STATUS_LIMITS.reasonLength) : "Unknown",
  message: truncate(message, STATUS_LIMITS.messageLength),
});

function verdicts(applied: boolean, appliedCause: Cause, health: Report["health"], healthCause: Cause): Verdict[] {
  const verdict = (type: string, holds: boolean, cause: Cause): Verdict => ({
    type,
    status: holds ? "True" : "False",
    ...bounded(cause),
  });
  return [
    verdict("Applied", applied, appliedCause),
    verdict("Available", health === Health.HEALTH_AVAILABLE, healthCause),
    verdict("Progressing", health === Health.HEALTH_PROGRESSING, healthCause),
    verdict("Degraded", health === Health.HEALTH_DEGRADED, healthCause),
    validity(bounded(appliedCause)),
  ];
}

/** Which version of the Addon a status is about, with no field that is undefined. */
function versionIn({ addonGeneration, revision, revisionID }: Status = {}): Status {
  return { ...(addonGeneration !== undefined && { addonGeneration }), ...(revisionID && { revision, revisionID }) };
}

const versionOf = ({ generation, pinned }: Origin) =>
  versionIn({ addonGeneration: generation, revision: pinned?.number, revisionID: pinned?.id });

/** It is what tells an agent that has lost its state to look for its objects, so every status carries it on. */
const objectsIn = ({ objects }: Status = {}): Status => (objects === undefined ? {} : { objects });

/** What a connected cluster's ClusterAddon should say, or nothing while the agent's answer is on its way. */
export function reportedStatus(placement: ClusterAddon, session: Session): Status | undefined {
  const order = session.orderFor(placement.spec.addon);
  const report = session.reports.get(placement.spec.addon);
  const fromHub = (health: Report["health"], cause: Cause, version = versionIn(placement.status)) => ({
    ...version,
    ...objectsIn(placement.status),
    conditions: stampConditions(placement, verdicts(false, cause, health, cause)),
  });

  if (!order) return undefined;
  if (order.kind === "problem")
    return fromHub(order.pending ? Health.HEALTH_PROGRESSING : Health.HEALTH_DEGRADED, order, versionOf(order));
  if (
    order.kind === "desired" &&
    report &&
    sameContent(report.revision, order.revision) &&
    report.revision?.uid === order.revision.uid
  ) {
    // A held cluster goes on running the revision that it had.
    const isHeld = order.pinned && report.appliedReason === HELD;
    const version = isHeld ? versionIn(placement.status) : versionOf(order);
    const asks = report.appliedReason === CONFIRMATION_NEEDED;
    return { ...(asks ? fromQuestion(placement, report, order) : fromReport(placement, report)), ...version };
  }
  if (session.standing.kind === "suspended") {
    return fromHub(Health.HEALTH_PROGRESSING, {
      reason: "HubRestored",
      message: 'The change waits for "spokewise restore --resume"',
    });
  }
  return order.kind === "remove" && report && !report.applied ? fromReport(placement, report) : undefined;
}

function fromQuestion(placement: ClusterAddon, report: Report, order: DesiredOrder): Status {
  // Short enough that the way to confirm is never cut off, here or in the Addon's status.
  const message = truncate(report.appliedMessage, STATUS_LIMITS.messageLength / 2).replace(/\.$/, "");
  const advised = { reason: CONFIRMATION_NEEDED, message: `${message}; ${howToConfirm(placement.spec.addon)}` };
  return { ...fromReport(placement, report, advised), pendingRemoval: { change: order.change(), message } };
}

function fromReport(
  placement: ClusterAddon,
  report: Report,
  applied: Cause = { reason: report.appliedReason, message: report.appliedMessage },
): Status {
  const health =
    report.healthReason === CONFIRMATION_NEEDED
      ? applied
      : { reason: report.healthReason, message: report.healthMessage };
  const failures = report.failures.slice(0, STATUS_LIMITS.failures).map(({ object, message }) => ({
    object: truncate(object, STATUS_LIMITS.messageLength),
    message: truncate(message, STATUS_LIMITS.messageLength),
  }));
  const foreignFields = report.foreignFields.slice(0, STATUS_LIMITS.foreignFields).map((foreign) => ({
    object: truncate(foreign.object, 300),
    field: truncate(foreign.field, 300),
    manager: truncate(foreign.manager, 128),
    state: foreign.yielded ? ("Yielded" as const) : ("Added" as const),
  }));
  const details = parseDetails(report.details);
  // An agent that has lost its state counts none until it has found them again.
  const mayBeLost = !report.applied && report.objectCount === 0;
  return {
    conditions: stampConditions(placement, verdicts(report.applied, applied, report.health, health)),
    objects: report.objectCount,
    ...(mayBeLost && objectsIn(placement.status)),
    ...(foreignFields.length > 0 && { foreignFields }),
    ...(failures.length > 0 && { failedObjects: report.failureCount, failures }),
    ...(details && { details }),
  };
}

function parseDetails(json: string): Record<string, unknown> | undefined {
  if (!json) return undefined;
  if (Buffer.byteLength(json) > STATUS_LIMITS.detailsBytes)
    return { omitted: `more than ${STATUS_LIMITS.detailsBytes} bytes` };
  try {
    // Through JSON again, so that it equals what the API server gives back, or it would be written for ever.
    const details = parseJson(JSON.stringify(JSON.parse(json)));
    if (isMap(details)) return details;
  } catch {
    // Shown below.
  }
  return { omitted: "not a JSON object" };
}

/** Nothing is known of a cluster that is away, however well it was. */
export function unknownStatus(placement: ClusterAddon, cause: Cause): Status {
  const { pendingRemoval } = placement.status ?? {};
  const unknown = ["Applied", "Available", "Progressing", "Degraded", "Valid"].map((type): Verdict => ({
    type,
    status: "Unknown",
    ...cause,
  }));
  return {
    ...versionIn(placement.status),
    ...objectsIn(placement.status),
    // It can be confirmed meanwhile.
    ...(pendingRemoval && { pendingRemoval }),
    conditions: stampConditions(placement, unknown),
  };
}

export function isStored(placement: ClusterAddon, status: Status): boolean {
  return isDeepStrictEqual(placement.status, status);
}

export async function writePlacementStatus(
  { kube, fleet }: HubContext,
  placement: ClusterAddon,
  status: Status,
): Promise<void> {
  if (!isStored(placement, status))
    fleet.placements.observe(await kube.replace(clusterAddons, { ...placement, status }, "status"));
}
