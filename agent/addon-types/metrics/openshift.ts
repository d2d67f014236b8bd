import { configMaps, nodes, services, type ConfigMap } from "../../../shared/kube/resources.ts";
import type { Facts } from "../../addons/facts.ts";
import { clusterVersions, infrastructures, statefulSets } from "./resources.ts";

export const MONITORING_NAMESPACE = "openshift-monitoring";
export const USER_WORKLOAD_NAMESPACE = "openshift-user-workload-monitoring";

export const OPENSHIFT_URLS = {
  platform: `https://prometheus-k8s.${MONITORING_NAMESPACE}.svc:9091`,
  userWorkload: `https://prometheus-user-workload.${USER_WORKLOAD_NAMESPACE}.svc:9092`,
  querier: `https://thanos-querier.${MONITORING_NAMESPACE}.svc:9091`,
};

export interface OpenShift {
  clusterId: string | undefined;
  singleNode: boolean;
  hasPrometheus: boolean;
  hasUserWorkloadPrometheus: boolean;
  /** Signs the certificate with which the cluster's Prometheus scrapes. */
  clientCa: string | undefined;
}

const exists = () => true;

/** Undefined on other clusters. One sign is enough, so that a cluster which is still coming up gets no second stack. */
export async function detectOpenShift(facts: Facts): Promise<OpenShift | undefined> {
  const [hasVersionKind, hasPrometheus = false] = await Promise.all([
    facts.serves(clusterVersions),
    facts.get(services, { namespace: MONITORING_NAMESPACE, name: "prometheus-k8s" }, exists),
  ]);
  if (!hasVersionKind && !hasPrometheus) return undefined;
  const userWorkloadPrometheus = { namespace: USER_WORKLOAD_NAMESPACE, name: "prometheus-user-workload" };
  const authentication = { namespace: "kube-system", name: "extension-apiserver-authentication" };
  const [clusterId, singleNode, hasUserWorkloadPrometheus = false, clientCa] = await Promise.all([
    hasVersionKind ? facts.get(clusterVersions, { name: "version" }, ({ spec }) => spec?.clusterID) : undefined,
    isSingleNode(facts),
    facts.get(statefulSets, userWorkloadPrometheus, exists),
    facts.get(configMaps, authentication, ({ data }: ConfigMap) => data?.["client-ca-file"]),
  ]);
  return { clusterId, singleNode, hasPrometheus, hasUserWorkloadPrometheus, clientCa };
}

async function isSingleNode(facts: Facts): Promise<boolean> {
  // Where it can't be read, the masters decide.
  const topology =
    (await facts.serves(infrastructures)) &&
    (await facts
      .get(infrastructures, { name: "cluster" }, ({ status }) => status?.controlPlaneTopology)
      .catch(() => undefined));
  if (topology) return topology === "SingleReplica";
  const masters = await facts.list(
    nodes,
    { labelSelector: "node-role.kubernetes.io/master", metadataOnly: true },
    exists,
  );
  return masters.length === 1;
}
