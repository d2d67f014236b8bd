// What one group reads of the cluster. Each read stays watched.
import type { V1PodSpec, V1PodStatus } from "@kubernetes/client-node";
import type { KeepalivedGroup } from "../../../shared/api/keepalived-group.ts";
import { objectKey, type KubeObject, type ObjectName, type Resource } from "../../../shared/kube/objects.ts";
import { configMaps, daemonSets, endpointSlices, pods, secrets } from "../../../shared/kube/resources.ts";
import { ADDON_LABEL, AGENT_NAMESPACE } from "../../../shared/names.ts";
import { named, type Facts } from "../../addons/facts.ts";
import { canonical } from "./addresses.ts";
import { ownerOf, type Service } from "./cluster-view.ts";
import { parseOperatorConfig } from "./layout/handover.ts";
import { readPassword } from "./layout/settings.ts";
import { readReports, type MemberReport } from "./member-contract.ts";
import { GROUP_LABEL, MEMBER_CONTAINER, reportsName } from "./objects.ts";

type ApiPod = KubeObject & { spec?: V1PodSpec; status?: V1PodStatus };
export const podMonitors: Resource = {
  apiVersion: "monitoring.coreos.com/v1",
  kind: "PodMonitor",
  plural: "podmonitors",
};
const SERVICE_LABEL = "kubernetes.io/service-name";

export const podsOf = ({ name, namespace }: ObjectName) => ({ namespace, labelSelector: `${GROUP_LABEL}=${name}` });

const hasContainer = (pod: V1PodSpec | undefined, wanted: string) =>
  pod?.containers.some(({ name }) => name === wanted) ?? false;
export const isOurs = (pod: V1PodSpec | undefined) => hasContainer(pod, MEMBER_CONTAINER);

function toMemberPod({ metadata, spec, status }: ApiPod) {
  return {
    name: metadata.name,
    uid: metadata.uid,
    node: spec?.nodeName ?? "",
    hostIPs: (status?.hostIPs ?? [{ ip: status?.hostIP }]).flatMap(({ ip }) => canonical(ip ?? "") ?? []),
    ready: status?.conditions?.some((condition) => condition.type === "Ready" && condition.status === "True") ?? false,
    isMember:
      (isOurs(spec) || hasContainer(spec, "keepalived")) && !["Failed", "Succeeded"].includes(status?.phase ?? ""),
    /** Any other member is keepalived-operator's. */
    ours: isOurs(spec),
  };
}

export async function readMembers(facts: Facts, { metadata }: KeepalivedGroup) {
  const [listed, reports] = await Promise.all([
    // A name that is too long for a label is refused later.
    metadata.name.length > 63 ? [] : facts.list(pods, podsOf(metadata), toMemberPod),
    facts.get(configMaps, { ...metadata, name: reportsName(metadata.name) }, readReports),
  ]);
  return { pods: listed.filter(({ isMember }) => isMember), reports: reports ?? new Map<string, MemberReport>() };
}
export type Members = Awaited<ReturnType<typeof readMembers>>;

/** The DaemonSet of the group's name, if there is one. */
export function readDaemonSet(facts: Facts, at: ObjectName) {
  return facts.get(daemonSets, at, ({ spec }) => ({
    ours: isOurs(spec?.template.spec),
    selectsGroup: spec?.selector.matchLabels?.[GROUP_LABEL] === at.name,
  }));
}

/** Why nothing of keepalived-operator's can be taken over yet, if anything is in the way. */
export async function obstacleToAdoption(facts: Facts, adopt: boolean): Promise<string | undefined> {
  if (!adopt) return "To take over, stop keepalived-operator and set spec.adopt in the Addon";
  // Its manifests, its Helm chart and its OLM bundle all give its pod this label.
  const selection = { labelSelector: "operator=keepalived-operator", fieldSelector: "status.phase=Running" };
  const [running] = await facts.list(pods, selection, ({ metadata }) => objectKey(metadata));
  return running && `keepalived-operator still runs in the pod ${running}; scale it to zero`;
}

export function readOperatorConfig(facts: Facts, at: ObjectName) {
  return facts.get(configMaps, at, ({ data }) => {
    const text = data?.["keepalived.conf"];
    return text === undefined ? undefined : parseOperatorConfig(text);
  });
}

/** The operator's configuration is a ConfigMap, so its users may have a Secret of the group's name, which must stay theirs. */
export async function chooseSecretName(facts: Facts, { name, namespace }: ObjectName): Promise<string> {
  const selection = { ...named(name), namespace, metadataOnly: true };
  const owners = await facts.list(secrets, selection, ({ metadata }) => metadata.labels?.[ADDON_LABEL]);
  return owners.every((owner) => owner === ownerOf(`${namespace}/${name}`)) ? name : `${name}-config`;
}

const readSecret = (facts: Facts, at: ObjectName) => facts.get(secrets, at, ({ data = {} }) => data);

export async function readGroupPassword(facts: Facts, { metadata: { namespace }, spec = {} }: KeepalivedGroup) {
  const name = spec.passwordAuth?.secretRef?.name;
  if (!name) return undefined;
  // Anything else would not be a valid field selector.
  return readPassword(spec, /^[a-z0-9.-]+$/.test(name) ? await readSecret(facts, { namespace, name }) : undefined);
}

/** Members run the agent's image, so they pull as it does. */
export async function readDockerConfig(facts: Facts, name: string | undefined) {
  return name && (await readSecret(facts, { namespace: AGENT_NAMESPACE, name }))?.[".dockerconfigjson"];
}

/** By Service, which of `nodes` have a ready endpoint. It takes a watch for each namespace, of these Services alone. */
export async function readEndpoints(facts: Facts, services: Service[], nodes: string[]) {
  const lists = [...Map.groupBy(services, ({ metadata }) => metadata.namespace)].map(([namespace, own]) => {
    const labelSelector = `${SERVICE_LABEL} in (${own.map(({ metadata }) => metadata.name).join()})`;
    return facts.list(endpointSlices, { namespace, labelSelector }, ({ metadata, endpoints }) => ({
      service: `${namespace}/${metadata.labels?.[SERVICE_LABEL]}`,
      ready: new Set(
        (endpoints ?? []).filter(({ conditions }) => conditions?.ready ?? true).map(({ nodeName }) => nodeName),
      ),
    }));
  });
  const byService = Map.groupBy((await Promise.all(lists)).flat(), ({ service }) => service);
  return new Map(
    [...byService].map(([service, slices]) => [
      service,
      nodes.filter((node) => slices.some(({ ready }) => ready.has(node))),
    ]),
  );
}
