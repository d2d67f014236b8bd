import type { Manifest } from "../../../shared/kube/objects.ts";
import { configMaps } from "../../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../../shared/names.ts";
import type { Source } from "./collector-contract.ts";
import { endpointOf, type MetricsInput } from "./endpoints.ts";
import type { Facts } from "../../addons/facts.ts";
import { PLATFORM_COLLECTOR } from "./objects/collector.ts";
import { clusterRoleBinding, manifest } from "./objects/manifests.ts";
import type { PodSettings } from "./objects/workloads.ts";
import { MONITORING_NAMESPACE, OPENSHIFT_URLS, type OpenShift } from "./openshift.ts";
import type { PrometheusSettings } from "./own-stack/prometheus-config.ts";
import { ownSource, ownStack } from "./own-stack/stack.ts";

export interface Sources {
  kind: "Existing" | "OpenShift" | "Installed";
  platform: Source;
  userWorkload?: { source: Source; querySource: Source };
  /** What makes the source, or opens it to the collectors. */
  objects: Manifest[];
}

const SERVICE_CA = `${PLATFORM_COLLECTOR}-serving-certs-ca-bundle`;

/** Where the collectors read, or why there is no such place. */
export async function chooseSources(
  facts: Facts,
  input: MetricsInput,
  openShift: OpenShift | undefined,
  settings: PodSettings & PrometheusSettings,
): Promise<Sources | { unsupported: string }> {
  const { url, secretRef, install } = input.spec.prometheus;
  if (url) return { kind: "Existing", platform: endpointOf(input, "prometheus", { url, secretRef }), objects: [] };
  if (openShift?.hasPrometheus) return openShiftSources(facts, openShift);
  if (openShift) {
    const missing = `Service ${MONITORING_NAMESPACE}/prometheus-k8s`;
    return { unsupported: `This OpenShift cluster has no ${missing}. Turn its monitoring on, or set prometheus.url` };
  }
  if (!install) return { unsupported: "This cluster is not OpenShift. Set prometheus.url, or prometheus.install" };
  return { kind: "Installed", platform: ownSource(settings.pki), objects: await ownStack(facts, settings) };
}

async function openShiftSources(facts: Facts, { hasUserWorkloadPrometheus }: OpenShift): Promise<Sources> {
  const at = { namespace: METRICS_NAMESPACE, name: SERVICE_CA };
  const ca = await facts.get(configMaps, at, ({ data }) => data?.["service-ca.crt"]);
  // Until OpenShift has put the CA in, the collector trusts none and sends its token nowhere.
  const source = (url: string): Source => ({ url, useServiceAccount: true, tls: { ca: ca ?? "none yet" } });
  const annotations = {
    "service.alpha.openshift.io/inject-cabundle": "true",
    "service.beta.openshift.io/inject-cabundle": "true",
  };
  return {
    kind: "OpenShift",
    platform: source(OPENSHIFT_URLS.platform),
    userWorkload: hasUserWorkloadPrometheus
      ? { source: source(OPENSHIFT_URLS.userWorkload), querySource: source(OPENSHIFT_URLS.querier) }
      : undefined,
    objects: [
      clusterRoleBinding(`${PLATFORM_COLLECTOR}-view`, "cluster-monitoring-view", PLATFORM_COLLECTOR),
      manifest("v1", "ConfigMap", SERVICE_CA, { metadata: { annotations } }),
    ],
  };
}
