// What a group must leave to the cluster's other groups, and to other clusters.
import { ALL_ROUTER_IDS, routerIDGrant, type RouterIDGrant } from "../../../../shared/api/addon-types/keepalived.ts";
import type { KeepalivedGroup } from "../../../../shared/api/keepalived-group.ts";
import { GROUP } from "../../../../shared/names.ts";
import { byAge, isMemberOf, type Node } from "../cluster-view.ts";
import type { RouterIDRules } from "./router-ids.ts";

/** On a group that is on a segment: the hub's grant, which so holds with the hub or the Addon gone. */
export const GRANT_ANNOTATION = `${GROUP}/router-ids`;

const DEFAULT_METRICS_PORT = 9650;

export function grantOf({ metadata }: KeepalivedGroup): RouterIDGrant | undefined {
  try {
    return routerIDGrant.parse(JSON.parse(metadata.annotations?.[GRANT_ANNOTATION] ?? ""));
  } catch {
    return undefined;
  }
}

export const routerIDsOf = ({ status }: KeepalivedGroup) => Object.values(status?.routerIDs ?? {});

const mayShareInterface = ({ spec: one }: KeepalivedGroup, { spec: other }: KeepalivedGroup) =>
  Boolean(one?.interfaceFromIP || other?.interfaceFromIP) || one?.interface === other?.interface;

/** Those that no new instance of the group may take. */
export function routerIDsToAvoid(group: KeepalivedGroup, others: KeepalivedGroup[]): number[] {
  const used = others.filter((other) => mayShareInterface(group, other)).flatMap(routerIDsOf);
  const avoided = new Set([...(group.spec?.blacklistRouterIDs ?? []), ...used]);
  return ALL_ROUTER_IDS.filter((id) => avoided.has(id));
}

const onSameNodes = (group: KeepalivedGroup, others: KeepalivedGroup[], nodes: Node[]) =>
  others.filter((other) => nodes.some((node) => isMemberOf(group, node) && isMemberOf(other, node)));

export function routerIDRules(group: KeepalivedGroup, others: KeepalivedGroup[], nodes: Node[]): RouterIDRules {
  const grant = grantOf(group);
  const avoided = routerIDsToAvoid(group, others);
  const usable = (grant?.granted ?? ALL_ROUTER_IDS).filter((id) => !avoided.includes(id));
  // Devices of different names may be on one network, so the IDs of any other group are the last resort.
  const elsewhere = new Set(others.flatMap((other) => [...routerIDsOf(other), ...(grantOf(other)?.granted ?? [])]));
  const elders = onSameNodes(group, others, nodes).filter(
    (other) => mayShareInterface(group, other) && byAge(other, group) < 0,
  );
  return {
    forbidden: [...(group.spec?.blacklistRouterIDs ?? []), ...(grant?.contested ?? []), ...elders.flatMap(routerIDsOf)],
    candidates: usable.sort((one, other) => Number(elsewhere.has(one)) - Number(elsewhere.has(other))),
  };
}

/** A group keeps its port, unless an older one on the same nodes has it too, or any asks for it. */
export function chooseMetricsPort(group: KeepalivedGroup, others: KeepalivedGroup[], nodes: Node[]): number {
  if (group.spec?.metricsPort) return group.spec.metricsPort;
  const rivals = onSameNodes(group, others, nodes);
  const holderOf = (port: number) =>
    rivals.filter(({ spec, status }) => (spec?.metricsPort ?? status?.metricsPort) === port);
  const current = group.status?.metricsPort;
  if (current && holderOf(current).every((other) => !other.spec?.metricsPort && byAge(group, other) < 0))
    return current;
  let port = DEFAULT_METRICS_PORT;
  while (holderOf(port).length > 0) port++;
  return port;
}
