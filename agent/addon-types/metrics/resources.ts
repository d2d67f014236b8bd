// The kinds that the addon reads, with the fields that it needs of each.
import type { KubeObject, Resource } from "../../../shared/kube/objects.ts";

function resource<Fields = object>(apiVersion: string, kind: string, plural: string): Resource<KubeObject & Fields> {
  return { apiVersion, kind, plural };
}

export interface MonitorSpec {
  selector?: object;
  namespaceSelector?: object;
  endpoints?: { port?: string; targetPort?: string | number; tlsConfig?: object }[];
}

export const statefulSets = resource("apps/v1", "StatefulSet", "statefulsets");

export const clusterVersions = resource<{ spec?: { clusterID?: string } }>(
  "config.openshift.io/v1",
  "ClusterVersion",
  "clusterversions",
);
export const infrastructures = resource<{ status?: { controlPlaneTopology?: string } }>(
  "config.openshift.io/v1",
  "Infrastructure",
  "infrastructures",
);
export const hostedClusters = resource<{ spec?: { clusterID?: string } }>(
  "hypershift.openshift.io/v1beta1",
  "HostedCluster",
  "hostedclusters",
);
export const serviceMonitors = resource<{ spec?: MonitorSpec }>(
  "monitoring.coreos.com/v1",
  "ServiceMonitor",
  "servicemonitors",
);
export const prometheusRules = resource("monitoring.coreos.com/v1", "PrometheusRule", "prometheusrules");
