import type { Addon } from "../shared/api/addon.ts";
import { addons, clusterAddons, spokeClusters } from "../shared/api/resources.ts";
import type { SpokeCluster } from "../shared/api/spoke-cluster.ts";
import { cutToDepth } from "../shared/json.ts";
import type { KubeClient } from "../shared/kube/client.ts";
import { startInformer } from "../shared/kube/informer.ts";
import { selects } from "../shared/kube/label-selector.ts";
import { objectKey, versionOf, type KubeObject } from "../shared/kube/objects.ts";
import { secrets, type Secret } from "../shared/kube/resources.ts";
import type { Logger } from "../shared/log.ts";
import { HUB_NAMESPACE, NAME_LABEL, RECORD_LABEL, SECRETS_NAMESPACE } from "../shared/names.ts";
import { placementsIn } from "./keepalived/grants.ts";
import { deleteRecord, recordLocation, toRecord, type HubRecord, type RecordKind } from "./records.ts";

export type Fleet = ReturnType<typeof watchFleet>;

/** One replica's view of everything on the hub: five watches, however large the fleet. */
export function watchFleet(kube: KubeClient, log: Logger, signal: AbortSignal) {
  const rewindHandlers: (() => void)[] = [];
  const common = { kube, log, signal, onRewind: () => rewindHandlers.forEach((handler) => handler()) };
  const informers = {
    addons: startInformer({
      ...common,
      resource: addons,
      keep: (addon: Addon) => lean({ ...addon, spec: cutToDepth(addon.spec) }),
      indexes: { dependency: ({ spec }) => spec.dependsOn ?? [] },
    }),
    clusters: startInformer({
      ...common,
      resource: spokeClusters,
      keep: lean,
      indexes: { replica: ({ status }) => (status?.session ? [status.session.replica] : []) },
    }),
    placements: startInformer({
      ...common,
      resource: clusterAddons,
      indexes: { addon: ({ spec }) => [spec.addon], cluster: ({ spec }) => [spec.cluster] },
    }),
    secrets: startInformer({ ...common, resource: secrets, namespace: SECRETS_NAMESPACE, keep: lean }),
    records: startInformer<Secret, HubRecord>({
      ...common,
      resource: secrets,
      namespace: HUB_NAMESPACE,
      labelSelector: RECORD_LABEL,
      keep: toRecord,
      indexes: {
        kind: ({ recordKind, value }) => [recordKind, `${recordKind}/${value.cluster}`],
        placement: placementsIn,
      },
    }),
  };
  return {
    ...informers,
    synced: Promise.all(Object.values(informers).map((informer) => informer.synced)),
    /** The API server has gone back in time. */
    onRewind: (handler: () => void) => void rewindHandlers.push(handler),
    record: <Kind extends RecordKind>(kind: Kind, name: string) =>
      informers.records.get(objectKey(recordLocation(kind, name))) as HubRecord<Kind> | undefined,
    recordsOf: <Kind extends RecordKind>(kind: Kind, cluster?: string) =>
      informers.records.byIndex("kind", cluster ? `${kind}/${cluster}` : kind) as HubRecord<Kind>[],
    /** From the cache too, or the record would go on counting until the watch has caught up. */
    async deleteRecord(record: HubRecord): Promise<void> {
      await deleteRecord(kube, record);
      informers.records.forget(record);
    },
  };
}

/** kubectl's annotation repeats the whole object. */
function lean<T extends KubeObject>(object: T): T {
  const { managedFields: _, annotations: all = {}, ...metadata } = object.metadata;
  const { "kubectl.kubernetes.io/last-applied-configuration": __, ...annotations } = all;
  return { ...object, metadata: { ...metadata, annotations } };
}

/** With the name label as it will be, whether or not the leader has written it yet. */
export function labelsOf({ metadata }: SpokeCluster): Record<string, string> {
  return metadata.labels?.[NAME_LABEL] === metadata.name
    ? metadata.labels
    : { ...metadata.labels, [NAME_LABEL]: metadata.name };
}

/** Whether the operator wants this addon on this cluster. */
export function belongsOn(addon: Addon, cluster: SpokeCluster): boolean {
  return (
    !addon.metadata.deletionTimestamp &&
    !cluster.metadata.deletionTimestamp &&
    selects(addon.spec.clusterSelector, labelsOf(cluster))
  );
}

/** An informer filter that passes over status writes. Deletion raises the generation too. */
export function specChanged(current: KubeObject, previous: KubeObject): boolean {
  return current.metadata.generation !== previous.metadata.generation || versionOf(current) < versionOf(previous);
}

export function specOrLabelsChanged(current: KubeObject, previous: KubeObject): boolean {
  return (
    specChanged(current, previous) ||
    JSON.stringify(current.metadata.labels) !== JSON.stringify(previous.metadata.labels)
  );
}
