import { Counter } from "@prometheus-io/client";
import { backoffMs } from "../backoff.ts";
import type { Logger } from "../log.ts";
import { pause } from "../wait.ts";
import { createCache, type ChangeHandler, type Indexes } from "./cache.ts";
import type { KubeClient, Selection } from "./client.ts";
import { objectKey, versionOf, type KubeObject, type Resource } from "./objects.ts";
import { isApiError } from "./transport.ts";

export interface InformerOptions<T extends KubeObject, Kept extends KubeObject> extends Selection {
  kube: KubeClient;
  resource: Resource<T>;
  log: Logger;
  /** Ends the informer. */
  signal: AbortSignal;
  /** Reduces an object to what is cached; name, namespace, uid and resourceVersion must stay. Default: drop managedFields. */
  keep?: (object: T) => Kept;
  indexes?: Indexes<Kept>;
  /** A watch this silent is taken for dead. The server sends a bookmark each minute. Default: 90 s. */
  silenceMs?: number;
  /** Told of each failed list or watch. The informer retries regardless. */
  onError?: (error: unknown) => void;
  /** Told once the cache is complete, and again after each recovery. */
  onListed?: () => void;
  /** Told of each deletion that the watch brings, with the object as it was at its end. */
  onDeleted?: (last: Kept) => void;
  /** Told, before the cache changes, that the server has gone back in time, as after a restore of etcd. */
  onRewind?: () => void;
}

export interface Informer<T extends KubeObject, Kept extends KubeObject = T> {
  /** Resolves once the first list is in the cache. */
  synced: Promise<void>;
  /** By `namespace/name`, or by name if cluster-scoped. */
  get(key: string): Kept | undefined;
  list(): Kept[];
  size(): number;
  byIndex(index: string, value: string): Kept[];
  /** Calls `handler` for each later change; `matters` filters the updates. Returns the way to stop. */
  onChange(handler: ChangeHandler<Kept>, matters?: (current: Kept, previous: Kept) => boolean): () => void;
  /** Caches the answer to one's own write, so that the next read doesn't act on what came before it. */
  observe(object: T): void;
  /** Likewise for one's own deletion. */
  forget(object: KubeObject): void;
  /** The resourceVersion up to which the cache is complete. */
  version(): number;
}

const restarts = new Counter({
  name: "spokewise_informer_restarts_total",
  help: "Lists and watches that failed or expired, and were started again.",
  labelNames: ["resource", "cause"],
});

/** Mirrors a resource in memory until `signal` aborts, through any error. */
export function startInformer<T extends KubeObject, Kept extends KubeObject = T>(
  options: InformerOptions<T, Kept>,
): Informer<T, Kept> {
  const { kube, resource, signal, namespace, labelSelector, fieldSelector, metadataOnly, silenceMs = 90_000 } = options;
  const selection = { namespace, labelSelector, fieldSelector, metadataOnly, signal };
  const log = options.log.child({ resource: resource.plural });
  const keep = options.keep ?? (withoutManagedFields as (object: KubeObject) => Kept);
  const handlers = new Set<ChangeHandler<Kept>>();
  const synced = Promise.withResolvers<void>();
  /** The UIDs of forgotten objects, whose earlier changes the watch may still bring. */
  const forgotten = new Set<string | undefined>();
  let version = 0;

  const cache = createCache<Kept>(options.indexes ?? {}, (current, previous) => {
    for (const handler of handlers) {
      try {
        handler(current, previous);
      } catch (err) {
        log.error({ err }, "change handler threw");
      }
    }
  });

  function put(object: Kept): void {
    if (!forgotten.has(object.metadata.uid)) cache.put(object);
  }

  async function relist(): Promise<void> {
    // The list is newer than whatever was cached or forgotten before it began, even where its numbers are lower.
    const outdated = new Set(cache.list());
    forgotten.clear();
    const listed = new Map<string, Kept>();
    let listVersion = 0;
    for await (const page of kube.pages(resource, selection)) {
      for (const object of page.items) listed.set(objectKey(object.metadata), keep(object));
      listVersion = Number(page.metadata.resourceVersion);
    }
    const older = [...outdated].flatMap((cached) => {
      const fresh = listed.get(objectKey(cached.metadata));
      return fresh && versionOf(fresh) < versionOf(cached) ? [fresh] : [];
    });
    if (listVersion < version || older.length > 0) options.onRewind?.();
    older.forEach(cache.rewind);
    for (const cached of cache.list()) {
      const key = objectKey(cached.metadata);
      if (!listed.has(key)) cache.remove(key, outdated.has(cached) ? Infinity : listVersion);
    }
    listed.forEach(put);
    version = listVersion;
    synced.resolve();
    options.onListed?.();
  }

  async function follow(onProgress: () => void): Promise<void> {
    // Spread out, so that watches which began together don't renew together.
    const timeoutSeconds = 1800 + Math.floor(Math.random() * 1800);
    const watch = kube.watch(resource, { ...selection, resourceVersion: String(version), timeoutSeconds, silenceMs });
    for await (const { type, object } of watch) {
      version = versionOf(object);
      if (type === "DELETED") {
        forgotten.delete(object.metadata.uid);
        options.onDeleted?.(keep(object));
        cache.remove(objectKey(object.metadata), version);
      } else if (type !== "BOOKMARK") put(keep(object));
      onProgress();
    }
  }

  async function run(): Promise<void> {
    let listed = false;
    let failures = 0;
    while (!signal.aborted) {
      try {
        if (!listed) await relist();
        listed = true;
        await follow(() => (failures = 0));
      } catch (err) {
        if (signal.aborted) return;
        // A server that was away may come back with a restored etcd, where the old version means nothing.
        listed = false;
        const expired = isApiError(err, 410);
        restarts.inc({ resource: resource.plural, cause: expired ? "expired" : "error" });
        if (!expired) {
          log.warn({ err }, "list or watch failed");
          options.onError?.(err);
        }
      }
      await pause(backoffMs(++failures, 50, 5000), signal);
    }
  }
  void run();

  return {
    synced: synced.promise,
    get: cache.get,
    list: cache.list,
    size: cache.size,
    byIndex: cache.byIndex,
    version: () => version,
    observe(object) {
      // Once the watch has passed this version it knows better: the object may be gone already.
      if (versionOf(object) > version) put(keep(object));
    },
    forget({ metadata }) {
      const key = objectKey(metadata);
      if (cache.get(key)?.metadata.uid !== metadata.uid) return;
      forgotten.add(metadata.uid);
      cache.remove(key, Infinity);
    },
    onChange(handler, matters) {
      const filtered: ChangeHandler<Kept> = (current, previous) => {
        if (!current || !previous || !matters || matters(current, previous)) handler(current, previous);
      };
      handlers.add(filtered);
      return () => handlers.delete(filtered);
    },
  };
}

function withoutManagedFields(object: KubeObject): KubeObject {
  const { managedFields: _, ...metadata } = object.metadata;
  return { ...object, metadata };
}
