import { isDeepStrictEqual } from "node:util";
import type { KubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { objectKey, type ObjectName } from "../../../../shared/kube/objects.ts";
import { configMaps } from "../../../../shared/kube/resources.ts";
import type { Logger } from "../../../../shared/log.ts";
import { createWorkQueue } from "../../../../shared/work-queue.ts";
import { readStatus, STATUS_KEY, type CollectorStatus } from "../collector-contract.ts";

/** Returns the way to tell the agent the status. Only a transition is written, also across a restart. */
export function startStatusWriter(kube: KubeClient, at: ObjectName, log: Logger, signal: AbortSignal) {
  const key = objectKey(at);
  const fieldSelector = `metadata.name=${at.name}`;
  const informer = startInformer({ kube, log, signal, resource: configMaps, namespace: at.namespace, fieldSelector });
  let latest: CollectorStatus | undefined;

  async function reconcile(): Promise<void> {
    const stored = informer.get(key);
    // The agent makes the ConfigMap, and the informer tells when it has.
    if (!latest || !stored) return;
    if (isDeepStrictEqual({ ...readStatus(stored), message: "" }, { ...latest, message: "" })) return;
    informer.observe(await kube.patch(configMaps, at, { data: { [STATUS_KEY]: JSON.stringify(latest) } }));
  }

  const queue = createWorkQueue({ name: "status", log, signal, reconcile });
  informer.onChange(() => queue.add(key));
  return (status: CollectorStatus): void => {
    latest = status;
    queue.add(key);
  };
}
