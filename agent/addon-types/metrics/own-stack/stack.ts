import { digest } from "../../../../shared/hash.ts";
import type { Manifest } from "../../../../shared/kube/objects.ts";
import { GROUP } from "../../../../shared/names.ts";
import { LOCAL_SERVER_NAME, type LocalPki } from "../certificates.ts";
import type { Source } from "../collector-contract.ts";
import type { Facts } from "../../../addons/facts.ts";
import { clusterRoleBinding, manifest, secret, service, serviceAccount } from "../objects/manifests.ts";
import { deployment, type PodSettings } from "../objects/workloads.ts";
import { kubeStateMetrics, nodeExporter } from "./exporters.ts";
import { CONFIG_DIR, prometheusFiles, TARGETS_DIR, type PrometheusSettings } from "./prometheus-config.ts";
import { readTargets } from "./targets.ts";

const PROMETHEUS = "prometheus";
const TARGETS = "prometheus-targets";
const PORT = 9090;
const DATA_DIR = "/data";

export function ownSource({ ca, client }: LocalPki): Source {
  return { url: `https://${LOCAL_SERVER_NAME}:${PORT}`, tls: { ca, cert: client.certificate, key: client.key } };
}

/** A Prometheus that only the collector can read, and the exporters that are switched on. */
export async function ownStack(facts: Facts, settings: PodSettings & PrometheusSettings): Promise<Manifest[]> {
  const { images, prometheus } = settings.spec;
  const files = prometheusFiles(settings);
  const role = `spokewise-metrics-${PROMETHEUS}`;
  const pod = {
    // Prometheus follows its target files by itself, but not its configuration.
    annotations: { [`${GROUP}/configuration`]: digest(JSON.stringify(files)) },
    volumes: [
      { name: "config", secret: { secretName: PROMETHEUS } },
      { name: "targets", configMap: { name: TARGETS } },
      { name: "data", emptyDir: {} },
    ],
    container: {
      image: images?.prometheus ?? settings.image,
      command: ["prometheus"],
      args: [
        `--config.file=${CONFIG_DIR}/prometheus.yml`,
        `--web.config.file=${CONFIG_DIR}/web.yml`,
        `--web.listen-address=:${PORT}`,
        `--storage.tsdb.path=${DATA_DIR}`,
        "--storage.tsdb.retention.time=24h",
      ],
      ports: [{ name: "https", containerPort: PORT }],
      volumeMounts: [
        { name: "config", mountPath: CONFIG_DIR, readOnly: true },
        { name: "targets", mountPath: TARGETS_DIR, readOnly: true },
        { name: "data", mountPath: DATA_DIR },
      ],
      // The kubelet has no certificate to show, and Prometheus logs each such connection: so only at the start.
      startupProbe: { tcpSocket: { port: "https" }, periodSeconds: 1, failureThreshold: 300 },
      resources: prometheus.resources ?? { requests: { cpu: "50m", memory: "256Mi" } },
    },
  };
  return [
    serviceAccount(PROMETHEUS),
    clusterRoleBinding(role, role, PROMETHEUS),
    secret(PROMETHEUS, files),
    manifest("v1", "ConfigMap", TARGETS, { data: await readTargets(facts, settings.spec) }),
    service(PROMETHEUS, "https", PORT),
    deployment(PROMETHEUS, settings, pod),
    ...(prometheus.nodeExporter.enabled ? nodeExporter(settings) : []),
    ...(prometheus.kubeStateMetrics.enabled ? kubeStateMetrics(settings) : []),
  ];
}
