import { isDeepStrictEqual } from "node:util";
import type { KubeClient } from "../../shared/kube/client.ts";
import type { Informer } from "../../shared/kube/informer.ts";
import type { KubeObject, Manifest } from "../../shared/kube/objects.ts";
import { startOnDemand, type OnDemandInformer } from "../../shared/kube/on-demand-informer.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import type { Logger } from "../../shared/log.ts";
import { ADDON_LABEL } from "../../shared/names.ts";
import { autoscalers, scaledBy } from "./autoscalers.ts";
import type { ServedKind } from "./discovery.ts";
import { groupKind, objectId, type InventoryEntry } from "./inventory.ts";
import { toLiveObject, type LiveObject } from "./marks.ts";

export type LiveObjects = Informer<Manifest, LiveObject>;

export interface WatchOptions {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  /** The agent may watch all namespaces at once, so a kind needs one watch however many it is in. */
  clusterWide: boolean;
}

export interface WatchHandlers {
  /** An object has changed in a way that matters. `labelled` has the owners that it named before and after. */
  onChanged(id: string, labelled: (string | undefined)[]): void;
  /** An autoscaler has come or gone. */
  wake(owner: string): void;
  /** With the object as it was at its end. Not called for a deletion that the watch has missed. */
  onDeleted(id: string, last: LiveObject): void;
}

/** Holds on to watches. An owner has one for what it runs, and one for the update that it proposes. */
export interface WatchUser {
  owner: string;
}

interface Watch<Kept extends KubeObject> extends OnDemandInformer<Manifest, Kept> {
  users: Set<WatchUser>;
}

/** These have no status and can be large. */
const METADATA_ONLY = new Set(["ConfigMap", "Secret"]);

const essenceOf = ({ owner, hash, seal, holdings, finished, ailment, workload }: LiveObject) => [
  owner,
  hash,
  seal,
  holdings,
  finished,
  ailment,
  workload,
];

/** Watches the applied objects of the kinds in use, and the autoscalers that may be in charge of them. */
export function createWatches(options: WatchOptions, { onChanged, wake, onDeleted }: WatchHandlers) {
  const { kube, log, signal, clusterWide } = options;
  const ofObjects = new Map<string, Watch<LiveObject>>();
  const ofAutoscalers = new Map<string, Watch<KubeObject & { scales: string }>>();

  function watchObjects(resource: ServedKind, namespace: string | undefined, name: string | undefined) {
    const { apiVersion, kind } = resource;
    const idOf = ({ metadata }: LiveObject) => objectId({ apiVersion, kind, ...metadata });
    const started = startOnDemand({
      kube,
      log,
      signal,
      resource,
      namespace,
      labelSelector: ADDON_LABEL,
      fieldSelector: name && `metadata.name=${name}`,
      metadataOnly: METADATA_ONLY.has(groupKind(resource)),
      keep: (object) => toLiveObject({ ...object, apiVersion, kind }),
      onDeleted: (last) => onDeleted(idOf(last), last),
    });
    started.informer.onChange(
      (current, previous) => {
        const changed = current ?? previous;
        if (changed) onChanged(idOf(changed), [current?.owner, previous?.owner]);
      },
      (current, previous) => !isDeepStrictEqual(essenceOf(current), essenceOf(previous)),
    );
    return { ...started, users: new Set<WatchUser>() };
  }

  function watchAutoscalers(namespace: string | undefined) {
    const users = new Set<WatchUser>();
    const started = startOnDemand({
      kube,
      log,
      signal,
      resource: autoscalers,
      namespace,
      keep(object) {
        const { name, namespace: at, uid, resourceVersion } = object.metadata;
        const scales = scaledBy({ ...object, ...autoscalers }) ?? "";
        return { metadata: { name, namespace: at, uid, resourceVersion }, scales };
      },
      indexes: { scales: ({ scales }) => [scales] },
    });
    started.informer.onChange(
      () => users.forEach(({ owner }) => wake(owner)),
      (current, previous) => current.scales !== previous.scales,
    );
    return { ...started, users };
  }

  return {
    /** Starts one pass. At its `end`, the user lets go of each watch that the pass didn't use. */
    beginPass(user: WatchUser) {
      const used = new Set<object>();

      async function use<Kept extends KubeObject>(
        watches: Map<string, Watch<Kept>>,
        key: string,
        start: () => Watch<Kept>,
      ) {
        const watch = watches.get(key) ?? start();
        watches.set(key, watch);
        watch.users.add(user);
        used.add(watch);
        await watch.ready();
        return watch.informer;
      }

      return {
        of(resource: ServedKind, object: InventoryEntry): Promise<LiveObjects> {
          const namespace = clusterWide || object.watchedByName ? undefined : object.namespace;
          const name = object.watchedByName ? object.name : undefined;
          const key = `${resource.apiVersion} ${resource.plural} ${namespace} ${name}`;
          return use(ofObjects, key, () => watchObjects(resource, namespace, name));
        },

        async hasAutoscaler(object: InventoryEntry): Promise<boolean> {
          const namespace = clusterWide ? undefined : object.namespace;
          try {
            const informer = await use(ofAutoscalers, namespace ?? "", () => watchAutoscalers(namespace));
            return informer.byIndex("scales", objectId(object)).length > 0;
          } catch (error) {
            if (!isApiError(error, 403)) throw error;
            used.delete(ofAutoscalers.get(namespace ?? "") ?? {});
            return false;
          }
        },

        end(): void {
          for (const watches of [ofObjects, ofAutoscalers]) {
            for (const [key, watch] of watches) {
              if (!used.has(watch)) watch.users.delete(user);
              if (watch.users.size > 0) continue;
              watch.end();
              watches.delete(key);
            }
          }
        },
      };
    },
  };
}

export type WatchPass = ReturnType<ReturnType<typeof createWatches>["beginPass"]>;
