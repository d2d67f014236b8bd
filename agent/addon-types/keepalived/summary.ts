// What the hub is told of an addon's groups.
import {
  locationOf,
  type DeclaredGroup,
  type RouterIDRequest,
  type VipHolder,
} from "../../../shared/api/addon-types/keepalived.ts";
import type { KeepalivedGroup } from "../../../shared/api/keepalived-group.ts";
import { objectKey } from "../../../shared/kube/objects.ts";
import { STATUS_LIMITS } from "../../../shared/status-limits.ts";
import type { Plan } from "../../addons/addon-type.ts";
import { worst } from "../../applier/health.ts";
import { healthOf } from "./group-status.ts";
import { routerIDsOf, routerIDsToAvoid } from "./layout/neighbours.ts";

function requestsOf(declared: DeclaredGroup[], groups: Map<string, KeepalivedGroup>): RouterIDRequest[] {
  return declared.flatMap((declaration) => {
    const { segment, spec } = declaration;
    if (!segment) return [];
    const key = objectKey(locationOf(declaration));
    const group = { metadata: locationOf(declaration), status: groups.get(key)?.status, spec };
    const others = [...groups].flatMap(([otherKey, other]) => (otherKey === key ? [] : [other]));
    const inUse = routerIDsOf(group).sort((one, other) => one - other);
    return {
      group: key,
      segment,
      inUse,
      wanted: group.status?.routerIDsWanted ?? 0,
      avoid: routerIDsToAvoid(group, others),
    };
  });
}

/** `reported` are the keys of the groups that the addon answers for, among all of the cluster's. */
export function summarize(
  declared: DeclaredGroup[],
  reported: string[],
  groups: Map<string, KeepalivedGroup>,
): Pick<Plan, "health" | "details"> {
  const healths = reported.map((key) => {
    const health = healthOf(groups.get(key));
    return { ...health, message: `KeepalivedGroup ${key}: ${health.message}` };
  });
  const all = reported.flatMap((group) =>
    (groups.get(group)?.status?.vips ?? []).map(({ address, services, holders }): VipHolder => ({
      address,
      group,
      services,
      holders,
    })),
  );
  const routerIDRequests = requestsOf(declared, groups);

  // Where not all fit, those in trouble are the ones to show.
  let room = STATUS_LIMITS.detailsBytes - Buffer.byteLength(JSON.stringify(routerIDRequests)) - 100;
  const isSettled = ({ holders }: VipHolder) => Number(holders.length === 1);
  const fitting = new Set(
    all
      .toSorted((one, other) => isSettled(one) - isSettled(other))
      .filter((vip) => (room -= JSON.stringify(vip).length + 1) >= 0),
  );
  const held = {
    state: "Available",
    reason: "OneHolder",
    message: all.length > 0 ? "Each address has one holder" : "No Service asks for an address",
  } as const;
  return {
    health: worst(held, ...healths),
    details: {
      vips: all.filter((vip) => fitting.has(vip)),
      ...(fitting.size < all.length && { vipsOmitted: all.length - fitting.size }),
      routerIDRequests,
    },
  };
}
