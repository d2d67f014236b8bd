// What lets a cluster's own monitoring watch the collectors.
import type { Manifest } from "../../../../shared/kube/objects.ts";
import { METRICS_NAMESPACE } from "../../../../shared/names.ts";
import { LOCAL_SERVER_NAME } from "../certificates.ts";
import { MONITORING_NAMESPACE } from "../openshift.ts";
import { prometheusRules, serviceMonitors } from "../resources.ts";
import { labelsOf, manifest, roleAndBinding } from "./manifests.ts";

export const SCRAPER_ROLE = "prometheus-k8s-addon-obs";

/** Where OpenShift's Prometheus has the certificate that it scrapes with. */
const SCRAPER_CERTIFICATES = "/etc/prometheus/secrets/metrics-client-certs";

export function monitoringLabel(): Manifest {
  const metadata = { labels: { "openshift.io/cluster-monitoring": "true" } };
  return manifest("v1", "Namespace", METRICS_NAMESPACE, { metadata });
}

export function monitoringAccess() {
  const rules = [{ apiGroups: [""], resources: ["services", "endpoints", "pods"], verbs: ["get", "list", "watch"] }];
  return roleAndBinding(SCRAPER_ROLE, rules, "prometheus-k8s", MONITORING_NAMESPACE);
}

/** With `ca`, the collector serves over TLS under that CA and wants the scraper's certificate. */
export function collectorMonitor(collector: string, ca: string | undefined): Manifest[] {
  const caName = `${collector}-ca`;
  const tlsConfig = {
    ca: { configMap: { name: caName, key: "ca.crt" } },
    serverName: LOCAL_SERVER_NAME,
    certFile: `${SCRAPER_CERTIFICATES}/tls.crt`,
    keyFile: `${SCRAPER_CERTIFICATES}/tls.key`,
  };
  const endpoint = { port: "metrics", ...(ca && { scheme: "https", tlsConfig }) };
  const spec = { selector: { matchLabels: labelsOf(collector) }, endpoints: [endpoint] };
  const monitor = manifest(serviceMonitors.apiVersion, serviceMonitors.kind, collector, { spec });
  return ca ? [monitor, manifest("v1", "ConfigMap", caName, { data: { "ca.crt": ca } })] : [monitor];
}

export function collectorAlerts(collector: string) {
  const failing = (alert: string, counter: string, summary: string) => {
    const rate = (matchers: string) => `sum by (job) (rate(${counter}{job="${collector}"${matchers}}[10m]))`;
    const expr = `${rate(',status_code!~"2.."')} / ${rate("")} > 0.2`;
    return { alert, expr, for: "10m", labels: { severity: "critical" }, annotations: { summary } };
  };
  return {
    name: collector,
    rules: [
      failing(
        "MetricsCollectorFederationFailing",
        "federate_requests_total",
        "Over 20% of reads from the source fail.",
      ),
      failing(
        "MetricsCollectorForwardingFailing",
        "forward_write_requests_total",
        "Over 20% of writes to the store fail.",
      ),
    ],
  };
}

export function collectorRule(collector: string): Manifest {
  const spec = { groups: [collectorAlerts(collector)] };
  return manifest(prometheusRules.apiVersion, prometheusRules.kind, collector, { spec });
}
