import type { MetricsSpec } from "../../../../shared/api/addon-types/metrics.ts";
import { METRICS_NAMESPACE } from "../../../../shared/names.ts";
import { CLUSTER_ID_LABEL, type Alertmanager } from "../alerts/alertmanager.ts";
import type { LocalPki } from "../certificates.ts";
import { COLLECTOR_METRICS_PORT, PLATFORM_COLLECTOR } from "../objects/collector.ts";
import { collectorAlerts } from "../objects/monitoring.ts";
import { KUBE_STATE_METRICS, KUBE_STATE_METRICS_PORT } from "./exporters.ts";
import { OWN_RULES } from "./rules.ts";
import type { TargetFile } from "./targets.ts";

export const CONFIG_DIR = "/etc/spokewise/config";
export const TARGETS_DIR = "/etc/spokewise/targets";
const ACCOUNT_DIR = "/var/run/secrets/kubernetes.io/serviceaccount";

export interface PrometheusSettings {
  spec: MetricsSpec;
  clusterId: string;
  pki: LocalPki;
  alertmanager: Alertmanager | undefined;
}

const fromFile = (file: TargetFile) => ({ file_sd_configs: [{ files: [`${TARGETS_DIR}/${file}`] }] });
const fromService = (name: string, port: number) => ({
  static_configs: [{ targets: [`${name}.${METRICS_NAMESPACE}.svc:${port}`] }],
});
const withToken = (tls: object) => ({
  scheme: "https",
  authorization: { credentials_file: `${ACCOUNT_DIR}/token` },
  tls_config: { ca_file: `${ACCOUNT_DIR}/ca.crt`, ...tls },
});
const dropping = (regex: string) => ({ source_labels: ["__name__"], regex, action: "drop" });

function scrapeConfigs({ prometheus }: MetricsSpec) {
  const byNode = { relabel_configs: [{ source_labels: ["node"], target_label: "instance" }] };
  const kubelet = {
    ...fromFile("kubelet.json"),
    ...byNode,
    ...withToken({ insecure_skip_verify: !prometheus.verifyKubelets }),
  };
  return [
    {
      job_name: "apiserver",
      ...fromFile("apiserver.json"),
      ...withToken({ server_name: "kubernetes.default.svc" }),
      // These buckets are most of an API server's series, and of this Prometheus's memory.
      metric_relabel_configs: [
        dropping("(apiserver_(request_(sli|slo|body)|response|watch|admission|flowcontrol)_.*|etcd_request_.*)_bucket"),
      ],
    },
    { job_name: "coredns", ...fromFile("coredns.json") },
    { job_name: "kubelet", ...kubelet },
    { job_name: "cadvisor", ...kubelet, metrics_path: "/metrics/cadvisor" },
    { job_name: PLATFORM_COLLECTOR, ...fromService(PLATFORM_COLLECTOR, COLLECTOR_METRICS_PORT) },
    prometheus.nodeExporter.enabled && { job_name: "node-exporter", ...fromFile("node-exporter.json"), ...byNode },
    prometheus.kubeStateMetrics.enabled && {
      job_name: KUBE_STATE_METRICS,
      ...fromService(KUBE_STATE_METRICS, KUBE_STATE_METRICS_PORT),
    },
  ].filter(Boolean);
}

function alerting({ url, credentials, proxyUrl }: Alertmanager) {
  const file = (key: keyof typeof credentials) => credentials[key] && `alertmanager-${key}`;
  const alertmanager = {
    api_version: "v2",
    scheme: url.protocol.slice(0, -1),
    path_prefix: url.pathname,
    proxy_url: proxyUrl,
    static_configs: [{ targets: [url.host] }],
    authorization: credentials.token && { credentials_file: file("token") },
    tls_config: { ca_file: file("ca.crt"), cert_file: file("tls.crt"), key_file: file("tls.key") },
  };
  return { alertmanagers: [alertmanager] };
}

/** The files of CONFIG_DIR. They are JSON, which is YAML in which no text can be taken for anything else. */
export function prometheusFiles({ spec, clusterId, pki, alertmanager }: PrometheusSettings): Record<string, string> {
  const interval = `${spec.prometheus.scrapeInterval}s`;
  const config = {
    global: {
      scrape_interval: interval,
      scrape_timeout: interval,
      evaluation_interval: interval,
      external_labels: { [CLUSTER_ID_LABEL]: clusterId },
    },
    rule_files: ["rules.yml"],
    scrape_configs: scrapeConfigs(spec),
    alerting: alertmanager && alerting(alertmanager),
  };
  const tls = {
    cert_file: "tls.crt",
    key_file: "tls.key",
    client_ca_file: "ca.crt",
    client_auth_type: "RequireAndVerifyClientCert",
  };
  const credentials = Object.entries(alertmanager?.credentials ?? {});
  return {
    "prometheus.yml": JSON.stringify(config),
    "rules.yml": JSON.stringify({ groups: [OWN_RULES, collectorAlerts(PLATFORM_COLLECTOR)] }),
    "web.yml": JSON.stringify({ tls_server_config: tls }),
    "ca.crt": pki.ca,
    "tls.crt": pki.server.certificate,
    "tls.key": pki.server.key,
    ...Object.fromEntries(credentials.map(([key, value]) => [`alertmanager-${key}`, value])),
  };
}
