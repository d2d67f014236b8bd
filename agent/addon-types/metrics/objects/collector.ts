import type { Manifest } from "../../../../shared/kube/objects.ts";
import { CONFIG_KEY, statusName, type CollectorConfig } from "../collector-contract.ts";
import { manifest, roleAndBinding, secret, service, serviceAccount } from "./manifests.ts";
import { deployment, type PodSettings } from "./workloads.ts";

export const PLATFORM_COLLECTOR = "metrics-collector";
export const USER_WORKLOAD_COLLECTOR = `uwl-${PLATFORM_COLLECTOR}`;
export const COLLECTOR_METRICS_PORT = 8081;

/** A small young generation saves memory, and costs little since no series outlives its line. */
const COLLECTOR_COMMAND = ["node", "--max-semi-space-size=1", "--expose-gc", "/app/collector.js"];

const SPOOL_DIR = "/spool";
const MEBIBYTE = 2 ** 20;

export function spoolBytesOf(size: string): number {
  return parseInt(size) * (size.endsWith("Gi") ? 1024 : 1) * MEBIBYTE;
}

/** What the collectors share. */
export function collectorAccess(): Manifest[] {
  const collectors = [PLATFORM_COLLECTOR, USER_WORKLOAD_COLLECTOR];
  const rules = [
    { apiGroups: [""], resources: ["secrets"], resourceNames: collectors, verbs: ["list", "watch"] },
    {
      apiGroups: [""],
      resources: ["configmaps"],
      resourceNames: collectors.map(statusName),
      verbs: ["list", "watch", "patch"],
    },
  ];
  return [serviceAccount(PLATFORM_COLLECTOR), ...roleAndBinding(PLATFORM_COLLECTOR, rules, PLATFORM_COLLECTOR)];
}

export function collectorObjects(name: string, config: CollectorConfig, settings: PodSettings): Manifest[] {
  const { enableMetrics, images, resources, spool } = settings.spec;
  // A pod that fills its emptyDir is evicted, so the volume has room beyond the spool's own limit.
  const storage = `${Math.ceil((config.spoolBytes / MEBIBYTE) * 1.1) + 16}Mi`;
  const claim =
    spool.storageClass === undefined
      ? undefined
      : manifest("v1", "PersistentVolumeClaim", `${name}-spool`, {
          spec: {
            accessModes: ["ReadWriteOnce"],
            storageClassName: spool.storageClass,
            resources: { requests: { storage } },
          },
        });
  const volume = claim
    ? { persistentVolumeClaim: { claimName: claim.metadata.name } }
    : { emptyDir: { sizeLimit: storage } };
  const pod = {
    serviceAccountName: PLATFORM_COLLECTOR,
    annotations: { "target.workload.openshift.io/management": '{"effect":"PreferredDuringScheduling"}' },
    terminationGracePeriodSeconds: 15,
    volumes: [{ name: "spool", ...volume }],
    container: {
      image: images?.collector ?? settings.image,
      command: COLLECTOR_COMMAND,
      env: [
        // Else glibc keeps freed memory apart for each of Node's threads.
        { name: "MALLOC_ARENA_MAX", value: "1" },
        { name: "SPOKEWISE_COLLECTOR", value: name },
        { name: "SPOKEWISE_SPOOL_DIR", value: SPOOL_DIR },
        { name: "SPOKEWISE_METRICS_PORT", value: String(COLLECTOR_METRICS_PORT) },
      ],
      ports: [
        { name: "health", containerPort: 8080 },
        { name: "metrics", containerPort: COLLECTOR_METRICS_PORT },
      ],
      volumeMounts: [{ name: "spool", mountPath: SPOOL_DIR }],
      startupProbe: { httpGet: { path: "/healthz", port: "health" }, periodSeconds: 1, failureThreshold: 120 },
      readinessProbe: { httpGet: { path: "/readyz", port: "health" }, periodSeconds: 5, timeoutSeconds: 5 },
      livenessProbe: { httpGet: { path: "/healthz", port: "health" }, timeoutSeconds: 5, failureThreshold: 6 },
      resources: resources ?? { requests: { cpu: "10m", memory: "100Mi" } },
    },
  };
  return [
    secret(name, { [CONFIG_KEY]: JSON.stringify(config) }),
    service(name, "metrics", COLLECTOR_METRICS_PORT),
    deployment(name, settings, pod, enableMetrics ? 1 : 0),
    ...(claim ? [claim] : []),
    // It goes while metrics are off, so that an old success doesn't count when they come back.
    ...(enableMetrics ? [manifest("v1", "ConfigMap", statusName(name))] : []),
  ];
}
