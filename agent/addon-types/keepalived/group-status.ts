// Who holds each address, and what that says of the group.
import type { GroupStatus, KeepalivedGroup, VipStatus } from "../../../shared/api/keepalived-group.ts";
import { truncate } from "../../../shared/errors.ts";
import { findCondition, stampConditions, type Verdict } from "../../../shared/kube/conditions.ts";
import { STATUS_LIMITS } from "../../../shared/status-limits.ts";
import { worst, type Health } from "../../applier/health.ts";
import type { Members } from "./group-facts.ts";
import { grantOf } from "./layout/neighbours.ts";
import type { MemberReport } from "./member-contract.ts";

export interface Observation {
  group: KeepalivedGroup;
  /** As planned, or as it was if there is no plan. */
  status: GroupStatus;
  members: Members;
  isReady(node: string): boolean;
  /** Why the group's objects are not as its spec asks. */
  failure?: Health;
  /** That of its DaemonSet. */
  ailment?: Health;
  /** Whether an address has lacked its one holder for longer than an election and `graceMs`. */
  isOverdue(unsettled: VipStatus[], graceMs: number): boolean;
}

/** For members to reload and report, and for a new group's pods to pull their image. */
const GRACE_MS = { running: 5000, starting: 120_000 };
const AVAILABLE = { Available: "True", Progressing: "Unknown", Degraded: "False" } as const;
const progressing = (reason: string, message: string): Health => ({ state: "Progressing", reason, message });

/** By address. A claim whose member has not seen a rival's is from before that member was cut off. */
export function findHolders(reports: Map<string, MemberReport>): Map<string, string[]> {
  const claims = [...reports].flatMap(([node, report]) => report.held.map((address) => ({ address, node, report })));
  return new Map(
    [...Map.groupBy(claims, ({ address }) => address)].map(([address, rivals]) => {
      const current = rivals.filter(({ report }) =>
        rivals.every((rival) => rival.report === report || report.seen.includes(rival.report.claim)),
      );
      return [address, (current.length > 0 ? current : rivals).map(({ node }) => node).sort()];
    }),
  );
}

function holderTrouble([first, ...others]: VipStatus[]): Health | undefined {
  if (!first) return undefined;
  const { address, services, holders } = first;
  const fact = holders.length === 0 ? "has no holder" : `is held by ${holders.join(" and ")}`;
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  const reason = holders.length === 0 ? "NoHolder" : "SeveralHolders";
  return { state: "Degraded", reason, message: `${address} of ${services[0]} ${fact}${more}` };
}

function judge(observation: Observation, vips: VipStatus[], reports: Map<string, MemberReport>): Health {
  const { group, status, members, failure, ailment } = observation;
  const [troubledNode, troubled] = [...reports].find(([, { problem }]) => problem) ?? [];
  const problem: Health | undefined = troubled && {
    state: "Degraded",
    reason: "MemberFailed",
    message: `${troubledNode}: ${troubled.problem}`,
  };
  const theirs = members.pods.filter(({ ours }) => !ours).map(({ name }) => name);
  // The operator's pods don't report.
  const unsettled = theirs.length === 0 ? vips.filter(({ holders }) => holders.length !== 1) : [];
  const isStarting =
    ailment !== undefined && !members.pods.some(({ ready }) => ready) && members.reports.size === reports.size;
  const trouble = holderTrouble(unsettled);
  const overdue = observation.isOverdue(unsettled, isStarting ? GRACE_MS.starting : GRACE_MS.running);
  const lagging = [...reports].find(([, { generation }]) => generation !== group.metadata.generation)?.[0];
  const segment = (status.routerIDsWanted ?? 0) > Object.keys(status.routerIDs ?? {}).length && grantOf(group)?.segment;
  return (
    worst(
      failure,
      problem,
      overdue ? trouble : undefined,
      theirs.length > 0
        ? progressing("Adopting", `Pods of keepalived-operator remain: ${theirs.join(", ")}`)
        : undefined,
      ailment,
      trouble && progressing("Electing", trouble.message),
      segment
        ? progressing("NoRouterID", `It waits for the hub to grant router IDs on the segment ${segment}`)
        : undefined,
      lagging ? progressing("Reloading", `${lagging} has not loaded the change yet`) : undefined,
    ) ?? { state: "Available", reason: "OneHolder", message: "Each address has one holder" }
  );
}

/** Running out of router IDs is an error too, though the rest of the group is served. */
function reconcileVerdicts({ group, status, failure }: Observation): Verdict[] {
  const lacking = (status.routerIDsWanted ?? 0) - Object.keys(status.routerIDs ?? {}).length;
  const error =
    failure ??
    (lacking > 0 ? { reason: "NoRouterID", message: `Instances without a router ID: ${lacking}` } : undefined);
  const note = group.spec?.image ? `. spec.image is ignored: members run ${status.image}` : "";
  const { reason, message } = error ?? { reason: "Reconciled", message: `The objects are as the group asks${note}` };
  return [
    { type: "ReconcileSuccess", status: error ? "False" : "True", reason, message },
    { type: "ReconcileError", status: error ? "True" : "False", reason, message },
  ];
}

export function observedStatus(observation: Observation): GroupStatus {
  const { group, status, members, isReady } = observation;
  const reports = new Map(
    [...members.reports].filter(([node, { pod }]) => isReady(node) && members.pods.some(({ uid }) => uid === pod)),
  );
  const holders = findHolders(reports);
  const vips = (status.vips ?? []).map((vip) => ({ ...vip, holders: holders.get(vip.address) ?? [] }));
  const { state, reason, message } = judge(observation, vips, reports);
  const verdicts = [
    ...reconcileVerdicts(observation),
    { type: "Available", status: AVAILABLE[state], reason, message },
  ];
  const bounded = verdicts.map((verdict) => ({
    ...verdict,
    message: truncate(verdict.message, STATUS_LIMITS.messageLength),
  }));
  return {
    ...status,
    observedGeneration: group.metadata.generation,
    vips,
    members: members.pods
      .filter(({ ours, ready }) => ours && ready)
      .map(({ node }) => node)
      .sort(),
    conditions: stampConditions(group, bounded),
  };
}

/** What the group's status says, for the hub. */
export function healthOf(group: KeepalivedGroup | undefined): Health {
  const condition = findCondition(group, "Available");
  if (!condition || condition.observedGeneration !== group?.metadata.generation)
    return progressing("NotReady", "The controller has not seen it yet");
  const state = ({ True: "Available", Unknown: "Progressing", False: "Degraded" } as const)[condition.status];
  return { state, reason: condition.reason, message: condition.message };
}
