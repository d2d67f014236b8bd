// From a group and the facts of the cluster to its objects.
import type { GroupStatus, KeepalivedGroup, Refusal } from "../../../shared/api/keepalived-group.ts";
import { objectKey } from "../../../shared/kube/objects.ts";
import { PlanError, type AgentServices } from "../../addons/addon-type.ts";
import type { Facts } from "../../addons/facts.ts";
import type { Objects } from "../../applier/targets.ts";
import { FAMILIES, familyOf, ofFamily } from "./addresses.ts";
import { byAge, isMemberOf, ownerOf, type ClusterView, type Node, type Service } from "./cluster-view.ts";
import {
  chooseSecretName,
  obstacleToAdoption,
  podMonitors,
  readDaemonSet,
  readDockerConfig,
  readEndpoints,
  readGroupPassword,
  readOperatorConfig,
  type Members,
} from "./group-facts.ts";
import { isAdmitted } from "./layout/claims.ts";
import { safeBeside } from "./layout/handover.ts";
import { layOut } from "./layout/layout.ts";
import { chooseMetricsPort, grantOf, routerIDRules } from "./layout/neighbours.ts";
import { drawFromPool } from "./layout/pool.ts";
import { readSettings, type Heritage } from "./layout/settings.ts";
import type { GroupConfig } from "./member-contract.ts";
import { groupObjects } from "./objects.ts";

export interface PlanContext {
  group: KeepalivedGroup;
  members: Members;
  view: ClusterView;
  facts: Facts;
  image: AgentServices["image"];
  /** Whether an Addon asks for it. */
  adopt: boolean;
  writePool(wanted: Iterable<[Service, string[]]>): Promise<Refusal[]>;
}

export interface GroupPlan extends Objects {
  status: GroupStatus;
  /** All of them; the status lists only the first. */
  refusals: Refusal[];
  /** By instance, in seconds. */
  intervals: Map<string, number>;
}

const LISTED_REFUSALS = 100;

/** Throws if the group's DaemonSet is someone else's and has to stay so. */
async function readHeritage({ group, members, facts, adopt }: PlanContext): Promise<Heritage> {
  const key = objectKey(group.metadata);
  const daemonSet = await readDaemonSet(facts, group.metadata);
  if (daemonSet && !daemonSet.selectsGroup)
    throw new PlanError("Conflict", `The DaemonSet ${key} is someone else's; give the group another name`);
  const isOperators = daemonSet !== undefined && !daemonSet.ours;
  const inHandover = isOperators || members.pods.some(({ ours }) => !ours);
  const adopted = group.status?.adopted ?? false;
  const obstacle = inHandover && (await obstacleToAdoption(facts, adopt || adopted));
  if (obstacle) throw new PlanError("Conflict", `Its pods are keepalived-operator's. ${obstacle}`);
  return inHandover ? "handover" : adopted ? "adopted" : "none";
}

/** A node is listed from the moment that it matches, so that the others know it before its member starts. */
function listPeers(nodes: Node[], { pods }: Members): Record<string, string[]> {
  const peers = new Map<string, string[]>();
  for (const { node, hostIPs } of [...nodes.map((each) => ({ ...each, node: each.metadata.name })), ...pods]) {
    const addresses = FAMILIES.flatMap((family) => ofFamily(hostIPs, family).slice(0, 1));
    if (addresses.length > 0) peers.set(node, addresses);
  }
  return Object.fromEntries([...peers].sort(([one], [other]) => (one < other ? -1 : 1)));
}

function findObjections({ members, view }: PlanContext, others: KeepalivedGroup[], peers: GroupConfig["peers"]) {
  const objections = new Map<string, string>();
  for (const { metadata, status } of others)
    for (const { address } of status?.vips ?? []) objections.set(address, `is in the group ${objectKey(metadata)}`);
  for (const { reserved } of members.reports.values())
    for (const address of reserved) objections.set(address, "is a node's own, gateway or broadcast address");
  for (const { addresses } of view.nodes.list())
    for (const address of addresses) objections.set(address, "is a node's address");
  const peerFamilies = new Set(Object.values(peers ?? {}).flatMap((addresses) => addresses.map(familyOf)));
  return (address: string): string | undefined => {
    if (objections.has(address)) return `${address} ${objections.get(address)}`;
    const hasPeers = peerFamilies.size === 0 || peerFamilies.has(familyOf(address));
    return hasPeers ? undefined : `${address} needs members with an IPv${familyOf(address)} address for unicast`;
  };
}

/** Throws a PlanError if the group can't be run as it is. */
export async function planGroup(context: PlanContext): Promise<GroupPlan> {
  const { group, members, view, facts, image } = context;
  const { metadata, spec = {}, status = {} } = group;
  const key = objectKey(metadata);
  const heritage = await readHeritage(context);
  const settings = readSettings(metadata.name, spec, heritage);
  const [password, configSecret, dockerConfig, hasPodMonitors, operator] = await Promise.all([
    readGroupPassword(facts, group),
    chooseSecretName(facts, metadata),
    readDockerConfig(facts, image.pullSecret),
    facts.serves(podMonitors),
    heritage === "handover" ? readOperatorConfig(facts, metadata) : undefined,
  ]);

  const others = view.groups.list().filter((other) => objectKey(other.metadata) !== key);
  const nodes = view.nodes.list().filter((node) => isMemberOf(group, node));
  const namesOf = (some: Node[]) => some.map((node) => node.metadata.name).sort();
  const peers = spec.unicastEnabled ? listPeers(nodes, members) : undefined;
  const vips = new Map(status.vips?.map((vip) => [vip.address, vip]));
  const common = { settings, vips, objectionTo: findObjections(context, others, peers) };
  // An address from the pool of a group that the Service has just left is about to be taken back.
  const found = view.services
    .byIndex("group", key)
    .map((service) => ((service.assignedBy ?? ownerOf(key)) === ownerOf(key) ? service : { ...service, ingress: [] }))
    .sort(byAge);

  const pool = drawFromPool({
    ...common,
    services: found,
    awaitsSurvey: nodes.length > 0 && ![...members.reports.values()].some(({ reserved }) => reserved.length > 0),
    usersOf: (address) => view.services.byIndex("address", address),
  });
  const poolRefusals = [...pool.refusals, ...(await context.writePool(pool.drawn))];
  const yielded = new Set(poolRefusals.filter(({ reason }) => reason === "StatusTaken").map(({ service }) => service));
  // As drawn, even if a write failed or is wiped again: an address that the layout lacks goes back to the pool.
  const services = found.map((service) => {
    const ingress = pool.drawn.get(service);
    return ingress && !yielded.has(objectKey(service.metadata)) ? { ...service, ingress } : service;
  });
  const local = services.filter((service) => service.local && isAdmitted(settings, service));
  const layout = layOut({
    ...common,
    services,
    routerIDs: status.routerIDs ?? {},
    rules: routerIDRules(group, others, view.nodes.list()),
    segment: grantOf(group)?.segment,
    nodes: namesOf(nodes.filter(({ ready }) => ready)),
    endpoints: await readEndpoints(facts, local, namesOf(nodes)),
    advertised: new Set(
      operator?.instances.flatMap(({ advertised }) => advertised) ??
        status.vips?.filter((vip) => vip.advertised).map((vip) => vip.address),
    ),
  });

  const config: GroupConfig = {
    generation: metadata.generation ?? 0,
    globals: settings.globals,
    ...(spec.interfaceFromIP ? { interfaceFromIP: spec.interfaceFromIP } : { interface: spec.interface }),
    version: settings.version,
    password,
    peers,
    instances: layout.instances,
  };
  if (heritage === "handover") config.instances = safeBeside(operator, config);
  const explained = new Set([
    ...poolRefusals.map(({ service }) => service),
    ...[...pool.drawn.keys()].map((service) => objectKey(service.metadata)),
  ]);
  const refusals = [
    ...poolRefusals,
    ...layout.refusals.filter(({ service, reason }) => reason !== "NoAddress" || !explained.has(service)),
  ];
  const metricsPort = chooseMetricsPort(group, others, view.nodes.list());
  return {
    objects: groupObjects({
      group,
      config,
      configSecret,
      metricsPort,
      image: image.name,
      dockerConfig,
      hasPodMonitors,
    }),
    refusals,
    intervals: new Map(layout.instances.map(({ name, interval }) => [name, interval])),
    status: {
      routerIDs: Object.fromEntries(layout.instances.map(({ name, routerID }) => [name, routerID])),
      routerIDsWanted: layout.wanted,
      vips: layout.vips,
      refusals: refusals.slice(0, LISTED_REFUSALS),
      vrrpVersion: settings.version,
      metricsPort,
      image: image.name,
      adopted: heritage !== "none",
    },
  };
}
