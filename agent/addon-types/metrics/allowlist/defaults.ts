import type { Allowlist } from "../../../../shared/api/addon-types/metrics-allowlist.ts";
import { nameMatcher } from "../selectors.ts";

const CONTROL_PLANE = [
  "up",
  "etcd_server_has_leader",
  "etcd_server_leader_changes_seen_total",
  "etcd_mvcc_db_total_size_in_bytes",
  "apiserver_current_inflight_requests",
];

const HEALTH = [
  "ALERTS",
  "kubernetes_build_info",
  "cluster_version",
  "cluster_operator_conditions",
  "cluster_operator_up",
  "kube_node_status_condition",
  "kube_node_spec_unschedulable",
  "kube_pod_container_status_restarts_total",
  "kube_pod_container_status_waiting_reason",
  "kube_deployment_spec_replicas",
  "kube_deployment_status_replicas_available",
  "kube_statefulset_replicas",
  "kube_statefulset_status_replicas_ready",
  "kube_daemonset_status_desired_number_scheduled",
  "kube_daemonset_status_number_unavailable",
];

const CAPACITY = [
  "machine_cpu_cores",
  "machine_memory_bytes",
  "kube_node_info",
  "kube_node_status_allocatable",
  "kube_node_status_capacity",
  "kube_pod_info",
  "kube_pod_owner",
  "kube_pod_container_resource_limits",
  "kube_pod_container_resource_requests",
  "kube_resourcequota",
  "kubelet_volume_stats_capacity_bytes",
  "node_filesystem_size_bytes",
  "node_memory_MemTotal_bytes",
];

const USAGE = [
  "kubelet_running_pods",
  "kubelet_volume_stats_available_bytes",
  "node_cpu_seconds_total",
  "node_filesystem_avail_bytes",
  "node_load5",
  "node_memory_MemAvailable_bytes",
  // OpenShift's Prometheus and the own one both record these.
  "instance:node_cpu_utilisation:rate1m",
  "instance:node_memory_utilisation:ratio",
  "instance:node_network_receive_bytes_excluding_lo:rate1m",
  "instance:node_network_transmit_bytes_excluding_lo:rate1m",
];

const POD_USAGE = {
  names: ["kube_pod_container_resource_limits", "kube_pod_container_resource_requests"],
  matches: [
    '__name__="container_memory_working_set_bytes",container!=""',
    '__name__="container_cpu_usage_seconds_total",container!=""',
  ],
};

/** `_id` keeps the API servers of hosted clusters apart from each other, and from their management cluster's. */
function apiServerRules(...scope: string[]) {
  const rate = (metric: string, ...matchers: string[]) => `rate(${metric}{${[...scope, ...matchers].join()}}[5m])`;
  const timed = (part: string, ...matchers: string[]) =>
    `sum by (_id) (${rate(`apiserver_request_duration_seconds_${part}`, 'verb!~"WATCH|CONNECT"', ...matchers)})`;
  return [
    { record: "code:apiserver_requests:rate5m", expr: `sum by (_id, code) (${rate("apiserver_request_total")})` },
    {
      record: "cluster:apiserver_requests_within_1s:ratio_rate5m",
      // Prometheus 3 stores the bound as 1.0.
      expr: `${timed("bucket", 'le=~"1|1[.]0"')} / ${timed("count")}`,
    },
  ];
}

/** Enough for an overview of a fleet's capacity, usage and health. */
export const PLATFORM_ALLOWLIST: Allowlist = {
  names: [...CONTROL_PLANE, ...HEALTH, ...CAPACITY, ...USAGE],
  matches: POD_USAGE.matches,
  recording_rules: [
    ...apiServerRules(),
    { record: "rcode:coredns_dns_responses:rate5m", expr: "sum by (rcode) (rate(coredns_dns_responses_total[5m]))" },
    { record: "namespace_phase:kube_pods:count", expr: "sum by (namespace, phase) (kube_pod_status_phase)" },
    {
      record: "namespace:container_cpu_usage_seconds:rate5m",
      expr: 'sum by (namespace) (rate(container_cpu_usage_seconds_total{container!=""}[5m]))',
    },
    {
      record: "namespace:container_memory_working_set_bytes:sum",
      expr: 'sum by (namespace) (container_memory_working_set_bytes{container!=""})',
    },
  ],
  collect_rules: [
    {
      group: "SNOResourceUsage",
      selector: { matchExpressions: [{ key: "clusterType", operator: "In", values: ["SNO"] }] },
      rules: [
        {
          collect: "SNOHighCPUUsage",
          expr: '1 - avg(rate(node_cpu_seconds_total{mode="idle"}[5m])) > 0.7',
          for: "2m",
          dynamic_metrics: POD_USAGE,
        },
        {
          collect: "SNOHighMemoryUsage",
          expr: "1 - sum(node_memory_MemAvailable_bytes) / sum(node_memory_MemTotal_bytes) > 0.7",
          for: "2m",
          dynamic_metrics: POD_USAGE,
        },
      ],
    },
  ],
};

/** What the addon's own ServiceMonitors scrape. HyperShift's have `_id` too, and would count each request again. */
const HOSTED = '_id!="",cluster_id!=""';

/** The user-workload default where there are hosted clusters, whose control planes that Prometheus usually scrapes. */
export const HOSTED_ALLOWLIST: Allowlist = {
  matches: CONTROL_PLANE.map((name) => `${nameMatcher(name)},${HOSTED}`),
  // The querier also has the platform's series, and the other collector records those.
  recording_rules: apiServerRules(HOSTED, 'prometheus!="openshift-monitoring/k8s"'),
};
