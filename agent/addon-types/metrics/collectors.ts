import { digest } from "../../../shared/hash.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { configMaps } from "../../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../../shared/names.ts";
import type { Health } from "../../applier/health.ts";
import type { LocalPki } from "./certificates.ts";
import { readStatus, statusName, type CollectorConfig, type CollectorStatus } from "./collector-contract.ts";
import type { Facts } from "../../addons/facts.ts";
import { collectorHealth, DISABLED } from "./health.ts";
import { collectorObjects, spoolBytesOf } from "./objects/collector.ts";
import { collectorMonitor, collectorRule } from "./objects/monitoring.ts";
import type { PodSettings } from "./objects/workloads.ts";
import { prometheusRules, serviceMonitors } from "./resources.ts";

/** The part of a collector's configuration that doesn't come straight from the spec. */
export type Assignment = Omit<
  CollectorConfig,
  "revision" | "intervalMs" | "workers" | "scrapeSizeLimitBytes" | "spoolBytes"
>;

export function statusOf(facts: Facts, collector: string): Promise<CollectorStatus | undefined> {
  return facts.get(configMaps, { namespace: METRICS_NAMESPACE, name: statusName(collector) }, readStatus);
}

export async function planCollector(
  facts: Facts,
  name: string,
  assignment: Assignment,
  settings: PodSettings & { pki: LocalPki },
): Promise<{ objects: Manifest[]; health: Health }> {
  const { enableMetrics, interval, workers, scrapeSizeLimitBytes, spool } = settings.spec;
  const numbers = { intervalMs: interval * 1000, workers, scrapeSizeLimitBytes, spoolBytes: spoolBytesOf(spool.size) };
  const revision = revisionOf({ ...assignment, ...numbers }, settings.pki);
  const [status, hasMonitors, hasRules] = await Promise.all([
    statusOf(facts, name),
    facts.serves(serviceMonitors),
    facts.serves(prometheusRules),
  ]);
  return {
    objects: [
      ...collectorObjects(name, { ...assignment, ...numbers, revision }, settings),
      ...(hasMonitors ? collectorMonitor(name, assignment.serving && settings.pki.ca) : []),
      ...(hasRules ? [collectorRule(name)] : []),
    ],
    health: enableMetrics ? collectorHealth(name, revision, status) : DISABLED,
  };
}

/** Leaves out what changes in the ordinary course of things, so that a renewed certificate doesn't touch the status. */
function revisionOf({ receiver, cluster, ...rest }: Omit<CollectorConfig, "revision">, pki: LocalPki) {
  const lasting = [
    { ...rest, serving: undefined },
    { ...cluster, hosted: undefined },
    "direct" in receiver && receiver,
  ];
  // The revision is public, and the key keeps it from being a way to guess a password.
  return digest(pki.client.key + JSON.stringify(lasting));
}
