import type { KubeObject, Manifest } from "../../../shared/kube/objects.ts";
import { named, type Facts } from "../../addons/facts.ts";
import { manifest } from "./objects/manifests.ts";
import { hostedClusters, serviceMonitors, type MonitorSpec } from "./resources.ts";

interface HostedCluster {
  name: string;
  id: string;
  /** Where its control plane runs. */
  namespace: string;
}

const COMMON_METRICS = ["up", "process_(cpu_seconds_total|resident_memory_bytes)"];

/** By the name of HyperShift's own ServiceMonitor, which drops most of these. */
const COMPONENTS = {
  etcd: {
    job: "etcd",
    metrics: [
      "etcd_server_(has_leader|leader_changes_seen_total|proposals_.+|quota_backend_bytes)",
      "etcd_mvcc_db_total_size_.+",
      "etcd_disk_(wal_fsync|backend_commit)_duration_seconds_.+",
      "etcd_network_(peer_round_trip_time_seconds_.+|(client_grpc|peer)_(received|sent)_bytes_total)",
      "grpc_server_(started|handled)_total",
    ],
  },
  "kube-apiserver": {
    job: "apiserver",
    metrics: [
      "apiserver_(request_total|request_duration_seconds_.+|current_inflight_requests|storage_objects)",
      "workqueue_(adds_total|depth|queue_duration_seconds_.+)",
      "go_goroutines",
    ],
  },
};

/** The hosted clusters' names by ID, and the monitors for their control planes. Undefined without HyperShift. */
export async function planHyperShift(facts: Facts) {
  if (!(await facts.serves(hostedClusters))) return undefined;
  const all = await facts.list(hostedClusters, {}, ({ metadata: { name, namespace }, spec }) => ({
    name,
    id: spec?.clusterID ?? "",
    namespace: `${namespace}-${name}`,
  }));
  // HyperShift fills the ID in a moment after the object is made.
  const clusters = all.filter(({ id }) => id);
  const monitors: Manifest[] = [];
  const awaited: string[] = [];
  const hasMonitors = await facts.serves(serviceMonitors);
  for (const [source, component] of Object.entries(COMPONENTS)) {
    const originals = new Map(hasMonitors ? await facts.list(serviceMonitors, named(source), byNamespace) : []);
    for (const cluster of clusters) {
      const original = originals.get(cluster.namespace);
      if (original?.endpoints?.length === 1) monitors.push(monitorFor(cluster, source, component, original));
      else awaited.push(`${cluster.namespace}/${source}`);
    }
  }
  return { names: Object.fromEntries(clusters.map(({ id, name }) => [id, name])), monitors, awaited };
}

function byNamespace({ metadata, spec }: KubeObject & { spec?: MonitorSpec }) {
  return [metadata.namespace, spec] as const;
}

function monitorFor(
  { name, id, namespace }: HostedCluster,
  source: string,
  { job, metrics }: { job: string; metrics: string[] },
  { selector, namespaceSelector, endpoints }: MonitorSpec,
): Manifest {
  const { port, targetPort, tlsConfig } = endpoints?.[0] ?? {};
  const labels = Object.entries({ job, cluster: name, _id: id, cluster_id: id }).map(([targetLabel, value]) => ({
    action: "replace",
    targetLabel,
    replacement: value.replaceAll("$", "$$$$"),
  }));
  const keep = { action: "keep", sourceLabels: ["__name__"], regex: [...COMMON_METRICS, ...metrics].join("|") };
  // As target labels they also reach `up`, which metric relabelling never sees.
  const relabelings = { relabelings: labels, metricRelabelings: [keep] };
  const endpoint = { port, targetPort, tlsConfig, scheme: "https", interval: "15s", ...relabelings };
  return manifest(serviceMonitors.apiVersion, serviceMonitors.kind, `spokewise-${source}`, {
    metadata: { namespace },
    spec: { selector, namespaceSelector, endpoints: [endpoint] },
  });
}
