import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { KubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { objectKey, type ObjectName } from "../../../../shared/kube/objects.ts";
import { configMaps } from "../../../../shared/kube/resources.ts";
import type { Logger } from "../../../../shared/log.ts";
import { createWorkQueue } from "../../../../shared/work-queue.ts";
import { readReports, type MemberReport } from "../member-contract.ts";
import type { MemberState } from "./supervisor.ts";

export interface ReporterOptions {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  /** Of the group's ConfigMap. */
  at: ObjectName;
  node: string;
  pod: string;
  /** Is given an earlier pod's report before that is overwritten. */
  onPredecessor(report: MemberReport): void;
}

/** Keeps this member's report in the group's ConfigMap. It writes only what has changed. */
export function startReporter({ kube, log, signal, at, node, pod, onPredecessor }: ReporterOptions) {
  const fieldSelector = `metadata.name=${at.name}`;
  const informer = startInformer({ kube, log, signal, resource: configMaps, namespace: at.namespace, fieldSelector });
  let latest: (MemberState & { claim: string }) | undefined;
  let inherited = false;

  async function reconcile(): Promise<void> {
    const stored = informer.get(objectKey(at));
    // The controller makes the ConfigMap, and the informer tells when it has.
    if (!stored) return;
    const reports = readReports(stored);
    const previous = reports.get(node);
    if (previous && previous.pod !== pod && !inherited) onPredecessor(previous);
    inherited = true;
    if (!latest) return;
    reports.delete(node);
    const held = new Set(latest.held);
    const rivals = [...reports.values()].filter((other) => other.held.some((address) => held.has(address)));
    const text = JSON.stringify({ ...latest, pod, seen: rivals.map(({ claim }) => claim) } satisfies MemberReport);
    if (text !== stored.data?.[node]) informer.observe(await kube.patch(configMaps, at, { data: { [node]: text } }));
  }

  const queue = createWorkQueue({ name: "report", log, signal, maxBackoffMs: 5000, reconcile });
  informer.onChange(() => queue.add(""));
  return {
    report(state: MemberState): void {
      const claim = latest && isDeepStrictEqual(latest.held, state.held) ? latest.claim : randomUUID().slice(0, 8);
      latest = { ...state, claim };
      queue.add("");
    },
    idle: () => queue.idle(),
  };
}
