import type { Manifest } from "../../../shared/kube/objects.ts";
import { secrets } from "../../../shared/kube/resources.ts";
import { AGENT_NAMESPACE, METRICS_NAMESPACE } from "../../../shared/names.ts";
import type { Proxy } from "../../../shared/remote-write/http.ts";
import { STATUS_LIMITS } from "../../../shared/status-limits.ts";
import type { AddonContext, Plan } from "../../addons/addon-type.ts";
import { worst } from "../../applier/health.ts";
import { alertmanagerOf } from "./alerts/alertmanager.ts";
import { createAlertForwarding } from "./alerts/forwarding.ts";
import { readSelections } from "./allowlist/selections.ts";
import { createHubCertificateKeeper, ensureLocalPki } from "./certificates.ts";
import { CERTIFICATE_REFUSED, type CollectorConfig } from "./collector-contract.ts";
import { planCollector, statusOf } from "./collectors.ts";
import { endpointOf, proxyOf, type MetricsInput } from "./endpoints.ts";
import type { Facts } from "../../addons/facts.ts";
import { degraded, podHealth } from "./health.ts";
import { planHyperShift } from "./hypershift.ts";
import { collectorAccess, PLATFORM_COLLECTOR, USER_WORKLOAD_COLLECTOR } from "./objects/collector.ts";
import { HOST_NAMESPACE } from "./objects/manifests.ts";
import { monitoringAccess, monitoringLabel } from "./objects/monitoring.ts";
import { pullSecret } from "./objects/workloads.ts";
import { detectOpenShift } from "./openshift.ts";
import { chooseSources } from "./sources.ts";
import type { State } from "./state.ts";

/** Returns the function from the spec and the cluster's facts to the addon's objects and health. */
export function createMetricsPlanner(context: AddonContext, state: State) {
  const keepHubCertificate = createHubCertificateKeeper(context, state);
  const forwardAlerts = createAlertForwarding(context, state);

  async function planReceiver(facts: Facts, input: MetricsInput, proxy: Proxy | undefined) {
    const { remoteWrite } = input.spec;
    if (remoteWrite) return { receiver: { direct: { ...endpointOf(input, "remoteWrite", remoteWrite), proxy } } };
    const status = await statusOf(facts, PLATFORM_COLLECTOR);
    const { checkInMs, ...pair } = await keepHubCertificate(status?.causes.includes(CERTIFICATE_REFUSED) ?? false);
    return { receiver: { hub: { ...context.hub.endpoint(), ...pair, proxy } }, checkInMs };
  }

  return async (facts: Facts, input: MetricsInput): Promise<Plan> => {
    const { spec } = input;
    const proxy = proxyOf(input) ?? context.hub.proxy;
    const alertmanager = alertmanagerOf(input, proxy);
    const [openShift, hyperShift, dockerConfig, pki] = await Promise.all([
      detectOpenShift(facts),
      planHyperShift(facts),
      readDockerConfig(facts, input, context.image.pullSecret),
      ensureLocalPki(state),
    ]);
    const cluster = {
      name: input.cluster.name,
      id: openShift?.clusterId || input.cluster.name,
      type: openShift?.singleNode ? "SNO" : "",
      hosted: hyperShift?.names,
    };
    const settings = {
      spec,
      pki,
      alertmanager,
      clusterId: cluster.id,
      image: context.image.name,
      hasPullSecret: dockerConfig !== undefined,
      isOpenShift: openShift !== undefined,
    };
    const sources = await chooseSources(facts, input, openShift, settings);
    const selections = await readSelections(facts, spec, cluster);
    const forwarding = openShift && alertmanager && { alertmanager, clusterId: cluster.id };
    const alerts = await forwardAlerts(facts, forwarding, input.isProposal);
    const base = { patches: [monitoringLabel()], watchedByName: alerts.objects, againInMs: alerts.checkInMs };
    const objects: Manifest[] = [...monitoringAccess(), ...alerts.objects];
    if ("unsupported" in sources) return { ...base, objects, health: degraded("NotSupported", sources.unsupported) };

    const { receiver, checkInMs } = await planReceiver(facts, input, proxy);
    const serving: CollectorConfig["serving"] = openShift && {
      cert: pki.server.certificate,
      key: pki.server.key,
      // Without the cluster's CA, no scraper gets in.
      ca: openShift.clientCa ?? pki.ca,
    };
    const common = { cluster, receiver, serving };
    const platform = { source: sources.platform, querySource: sources.platform, ...selections.platform };
    const userWorkload = sources.userWorkload && { ...sources.userWorkload, ...selections.userWorkload };
    const collectors = await Promise.all([
      planCollector(facts, PLATFORM_COLLECTOR, { ...common, ...platform }, settings),
      ...(userWorkload?.selectors.length
        ? [planCollector(facts, USER_WORKLOAD_COLLECTOR, { ...common, ...userWorkload }, settings)]
        : []),
    ]);

    const monitors = hyperShift?.monitors ?? [];
    objects.push(...sources.objects, ...collectorAccess(), ...collectors.flatMap((each) => each.objects), ...monitors);
    if (dockerConfig)
      objects.push(...[METRICS_NAMESPACE, HOST_NAMESPACE].map((each) => pullSecret(each, dockerConfig)));
    const notices = [
      ...selections.skipped.map((cause) => `Skipped the custom allowlist ${cause}`),
      ...(hyperShift?.awaited.map((monitor) => `Waiting for HyperShift's ServiceMonitor ${monitor}`) ?? []),
      ...(alertmanager && !openShift && sources.kind === "Existing"
        ? ["Alerts are not forwarded: the agent can't configure the Prometheus at prometheus.url"]
        : []),
    ].slice(0, STATUS_LIMITS.listed);
    const pods = await podHealth(facts, spec.prometheus.nodeExporter.port);
    // A failure to forward says more than an exporter's, and a collector that can't start never reports one.
    const health = worst(...collectors.map((each) => each.health), pods, alerts.health);
    const waits = [checkInMs, alerts.checkInMs].filter((ms) => ms !== undefined);
    return {
      ...base,
      objects,
      watchedByName: [...alerts.objects, ...monitors],
      health: health && { ...health, message: [health.message, ...notices.slice(0, 1)].join(". ") },
      details: { source: sources.kind, clusterID: cluster.id, clusterType: cluster.type, notices },
      againInMs: waits.length > 0 ? Math.min(...waits) : undefined,
    };
  };
}

/** In base64. By default the pods pull as the agent does, since they run its image. */
async function readDockerConfig(facts: Facts, { spec, secrets: sent }: MetricsInput, agentSecret: string | undefined) {
  const key = ".dockerconfigjson";
  if (spec.imagePullSecret) {
    const config = sent[spec.imagePullSecret]?.[key];
    if (!config) throw new Error(`The Secret ${spec.imagePullSecret} of metrics.imagePullSecret has no key ${key}`);
    return config;
  }
  if (!agentSecret) return undefined;
  return facts.get(secrets, { namespace: AGENT_NAMESPACE, name: agentSecret }, ({ data }) => data?.[key]);
}
