import type { Manifest } from "../../../../shared/kube/objects.ts";
import {
  clusterRoleBinding,
  HOST_NAMESPACE,
  labelsOf,
  manifest,
  service,
  serviceAccount,
} from "../objects/manifests.ts";
import { deployment, podsOf, type PodSettings } from "../objects/workloads.ts";

export const NODE_EXPORTER = "node-exporter";
export const KUBE_STATE_METRICS = "kube-state-metrics";
export const KUBE_STATE_METRICS_PORT = 8080;

const KUBE_STATE_METRICS_IMAGE = "registry.k8s.io/kube-state-metrics/kube-state-metrics:v2.17.0";

/** The chart's ClusterRole lets it list these, and no Secrets or ConfigMaps. */
const STATE_RESOURCES = [
  "cronjobs",
  "daemonsets",
  "deployments",
  "horizontalpodautoscalers",
  "jobs",
  "namespaces",
  "nodes",
  "persistentvolumeclaims",
  "persistentvolumes",
  "pods",
  "replicasets",
  "resourcequotas",
  "statefulsets",
];

/** The chart's admission policy spells this pod out. Change the two together. */
export function nodeExporter(settings: PodSettings): Manifest[] {
  const { images, prometheus } = settings.spec;
  const { port } = prometheus.nodeExporter;
  const pods = podsOf(NODE_EXPORTER, settings, {
    automountServiceAccountToken: false,
    hostNetwork: true,
    // A tainted node uses CPU and memory like any other.
    tolerations: [{ operator: "Exists" }],
    volumes: [{ name: "host", hostPath: { path: "/" } }],
    container: {
      image: images?.nodeExporter ?? settings.image,
      command: images?.nodeExporter ? undefined : ["prometheus-node-exporter"],
      args: [
        `--web.listen-address=:${port}`,
        "--path.rootfs=/host",
        "--path.procfs=/host/proc",
        "--path.sysfs=/host/sys",
        "--collector.filesystem.mount-points-exclude=^/(dev|proc|run|sys|var/lib/(containerd|containers|docker|kubelet)/.+)($|/)",
        "--collector.disable-defaults",
        ..."cpu diskstats filefd filesystem loadavg meminfo netdev netstat pressure stat time uname vmstat"
          .split(" ")
          .map((collector) => `--collector.${collector}`),
      ],
      ports: [{ name: "metrics", containerPort: port, hostPort: port }],
      volumeMounts: [{ name: "host", mountPath: "/host", readOnly: true, mountPropagation: "HostToContainer" }],
      // Late enough for an exporter whose port is taken to have ended: the other program would answer for it.
      readinessProbe: { tcpSocket: { port: "metrics" }, initialDelaySeconds: 2, periodSeconds: 5 },
      resources: { requests: { cpu: "10m", memory: "24Mi" } },
    },
  });
  const metadata = { namespace: HOST_NAMESPACE, labels: labelsOf(NODE_EXPORTER) };
  const spec = { ...pods, revisionHistoryLimit: 1, updateStrategy: { rollingUpdate: { maxUnavailable: "25%" } } };
  return [
    serviceAccount(NODE_EXPORTER, HOST_NAMESPACE),
    manifest("apps/v1", "DaemonSet", NODE_EXPORTER, { metadata, spec }),
  ];
}

export function kubeStateMetrics(settings: PodSettings): Manifest[] {
  const role = `spokewise-metrics-${KUBE_STATE_METRICS}`;
  const container = {
    image: settings.spec.images?.kubeStateMetrics ?? KUBE_STATE_METRICS_IMAGE,
    args: [`--port=${KUBE_STATE_METRICS_PORT}`, `--resources=${STATE_RESOURCES.join(",")}`],
    ports: [{ name: "metrics", containerPort: KUBE_STATE_METRICS_PORT }],
    readinessProbe: { tcpSocket: { port: "metrics" } },
    resources: { requests: { cpu: "10m", memory: "64Mi" } },
  };
  return [
    serviceAccount(KUBE_STATE_METRICS),
    clusterRoleBinding(role, role, KUBE_STATE_METRICS),
    service(KUBE_STATE_METRICS, "metrics", KUBE_STATE_METRICS_PORT),
    deployment(KUBE_STATE_METRICS, settings, { container }),
  ];
}
