// The kinds that the controller watches across the cluster, and the little that it keeps of each object.
import type { V1NodeStatus, V1ServiceSpec, V1ServiceStatus } from "@kubernetes/client-node";
import { keepalivedGroups, type KeepalivedGroup } from "../../../shared/api/keepalived-group.ts";
import { digest } from "../../../shared/hash.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import { selects } from "../../../shared/kube/label-selector.ts";
import { objectKey, type KubeObject } from "../../../shared/kube/objects.ts";
import { startOnDemand } from "../../../shared/kube/on-demand-informer.ts";
import { nodes, services } from "../../../shared/kube/resources.ts";
import type { Logger } from "../../../shared/log.ts";
import { managerOf } from "../../applier/fields/managers.ts";
import { canonical } from "./addresses.ts";
import { MAX_ANNOTATION_LENGTH } from "./layout/directives.ts";

const PREFIX = "keepalived-operator.redhat-cop.io/";
export const GROUP_ANNOTATION = `${PREFIX}keepalivedgroup`;

/** Of a group's owner in the applier, and of its document in the store. No addon's name has a dot. */
export const OWNER_PREFIX = "keepalived.";
export const ownerOf = (groupKey: string) => OWNER_PREFIX + digest(groupKey);

type ApiService = KubeObject & { spec?: V1ServiceSpec; status?: V1ServiceStatus };
type ApiNode = KubeObject & { status?: V1NodeStatus };

/** Of most Services, only the identity is kept. */
export interface Service extends KubeObject {
  ingress?: string[];
  externalIPs?: string[];
  /** The owner of the group from whose pool `ingress` is. */
  assignedBy?: string;
  /** As annotated: it may be malformed. The fields below are kept only with it. */
  group?: string;
  spread?: boolean;
  verbatim?: string;
  local?: { healthPort?: number; selector?: Record<string, string> };
  loadBalancer?: { class?: string; requested?: string; families: string[]; hasHostname: boolean };
}

export interface Node extends KubeObject {
  ready: boolean;
  addresses: string[];
  /** Of `addresses`, those that its pods have as their hostIPs. */
  hostIPs: string[];
}

const spelled = (texts: (string | undefined)[]) => texts.flatMap((text) => (text ? (canonical(text) ?? text) : []));
export const addressesOf = ({ ingress = [], externalIPs = [] }: Service) => [...ingress, ...externalIPs];

export function toService({ metadata, spec = {}, status }: ApiService): Service {
  const { name, namespace, uid, resourceVersion, creationTimestamp, annotations = {}, managedFields } = metadata;
  const service: Service = { metadata: { name, namespace, uid, resourceVersion } };
  const ingress = status?.loadBalancer?.ingress ?? [];
  if (spec.externalIPs) service.externalIPs = spelled(spec.externalIPs);
  if (ingress.length > 0) {
    service.ingress = spelled(ingress.map(({ ip }) => ip));
    const writer = managedFields?.find(
      ({ manager, fieldsV1 }) =>
        manager?.startsWith(managerOf(OWNER_PREFIX)) && JSON.stringify(fieldsV1).includes('"f:ingress"'),
    );
    service.assignedBy = writer?.manager?.slice(managerOf("").length);
  }
  const group = annotations[GROUP_ANNOTATION];
  if (group === undefined) return service;
  return {
    ...service,
    metadata: { ...service.metadata, creationTimestamp },
    group: group.trim().slice(0, 400),
    spread: annotations[`${PREFIX}spreadvips`] === "true",
    verbatim: annotations[`${PREFIX}verbatimconfig`]?.slice(0, MAX_ANNOTATION_LENGTH + 1),
    ...(spec.externalTrafficPolicy === "Local" && {
      local: { healthPort: spec.healthCheckNodePort, selector: spec.selector },
    }),
    ...(spec.type === "LoadBalancer" && {
      loadBalancer: {
        class: spec.loadBalancerClass,
        requested: spelled([spec.loadBalancerIP])[0],
        families: spec.ipFamilies ?? ["IPv4"],
        hasHostname: ingress.some(({ hostname }) => hostname),
      },
    }),
  };
}

export function toNode({ metadata: { name, uid, resourceVersion, labels }, status }: ApiNode): Node {
  const ofType = (wanted: string) =>
    (status?.addresses ?? []).flatMap(({ type, address }) => (type === wanted && canonical(address)) || []);
  const [internal, external] = [ofType("InternalIP"), ofType("ExternalIP")];
  return {
    metadata: { name, uid, resourceVersion, labels },
    ready: status?.conditions?.some((condition) => condition.type === "Ready" && condition.status === "True") ?? false,
    addresses: [...internal, ...external],
    hostIPs: internal.length > 0 ? internal : external,
  };
}

export const nodeSelectorOf = ({ spec }: KeepalivedGroup) => ({ "kubernetes.io/os": "linux", ...spec?.nodeSelector });

export const isMemberOf = (group: KeepalivedGroup, node: Node) =>
  selects({ matchLabels: nodeSelectorOf(group) }, node.metadata.labels ?? {});

/** The oldest first, and by name within one second. */
export function byAge(one: KubeObject, other: KubeObject): number {
  const rank = ({ metadata }: KubeObject) => `${metadata.creationTimestamp} ${objectKey(metadata)}`;
  return rank(one) < rank(other) ? -1 : 1;
}

export type ClusterView = ReturnType<typeof watchCluster>;

export function watchCluster(common: { kube: KubeClient; log: Logger; signal: AbortSignal }) {
  const watches = {
    groups: startOnDemand<KeepalivedGroup, KeepalivedGroup>({ ...common, resource: keepalivedGroups }),
    nodes: startOnDemand({ ...common, resource: nodes, keep: toNode }),
    // No selector can match an annotation.
    services: startOnDemand({
      ...common,
      resource: services,
      keep: toService,
      indexes: {
        group: ({ group }) => (group ? [group] : []),
        assignedBy: ({ assignedBy }) => (assignedBy ? [assignedBy] : []),
        address: addressesOf,
      },
    }),
  };
  return {
    groups: watches.groups.informer,
    nodes: watches.nodes.informer,
    services: watches.services.informer,
    ready: () => Promise.all(Object.values(watches).map((watch) => watch.ready())),
  };
}
