import { PLATFORM_COLLECTOR } from "../objects/collector.ts";

const traffic = (direction: string) => ({
  record: `instance:node_network_${direction}_bytes_excluding_lo:rate1m`,
  expr: `sum without (device) (irate(node_network_${direction}_bytes_total{device!="lo"}[5m]))`,
});

const alert = (name: string, expr: string, duration: string, severity: string, summary: string) => ({
  alert: name,
  expr,
  for: duration,
  labels: { severity },
  annotations: { summary },
});

/**
 * The recorded names are those of OpenShift's Prometheus, so one dashboard serves both kinds of cluster.
 * They use irate, which needs only the last two scrapes, whatever the interval.
 */
export const OWN_RULES = {
  name: "spokewise",
  rules: [
    {
      record: "instance:node_cpu_utilisation:rate1m",
      expr: '1 - avg without (cpu, mode) (irate(node_cpu_seconds_total{mode="idle"}[5m]))',
    },
    {
      record: "instance:node_memory_utilisation:ratio",
      expr: "1 - node_memory_MemAvailable_bytes / node_memory_MemTotal_bytes",
    },
    traffic("receive"),
    traffic("transmit"),
    alert("Watchdog", "vector(1)", "0s", "none", "Always fires, to show that this cluster's alerts arrive."),
    // The collector is down on purpose while enableMetrics is false.
    alert("TargetDown", `up{job!="${PLATFORM_COLLECTOR}"} == 0`, "10m", "warning", "A target can't be scraped."),
    alert(
      "KubeNodeNotReady",
      'kube_node_status_condition{condition="Ready",status="true"} == 0',
      "15m",
      "warning",
      "A node is not ready.",
    ),
    alert(
      "KubePodCrashLooping",
      'max_over_time(kube_pod_container_status_waiting_reason{reason="CrashLoopBackOff"}[5m]) > 0',
      "15m",
      "warning",
      "A container keeps crashing.",
    ),
    alert(
      "NodeFilesystemAlmostOutOfSpace",
      'node_filesystem_avail_bytes{fstype=~"ext4|xfs|btrfs|zfs"} / node_filesystem_size_bytes < 0.05',
      "30m",
      "critical",
      "A file system has under 5% of its space left.",
    ),
  ],
};
