import type { KubeClient } from "../../shared/kube/client.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { versionOf, type KubeObject } from "../../shared/kube/objects.ts";
import { secrets } from "../../shared/kube/resources.ts";
import type { Logger } from "../../shared/log.ts";
import { createWorkQueue } from "../../shared/work-queue.ts";
import { storeOver, type StateStore } from "./documents.ts";
import {
  chunksOf,
  decode,
  documentOf,
  encode,
  isHead,
  isTooNew,
  STATE_SELECTOR,
  type Stored,
} from "./secret-format.ts";

const bare = ({ metadata: { name, namespace, uid, resourceVersion } }: KubeObject) => ({
  metadata: { name, namespace, uid, resourceVersion },
});

/** Keeps documents in Secrets. While the agent runs its memory is the truth, and a Secret that departs from it is put right. */
export async function openStateStore(options: {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  namespace: string;
}): Promise<StateStore> {
  const { kube, log, signal, namespace } = options;
  const documents = new Map<string, Stored>();
  /** By document: its Secrets as they were written. One that this agent has removed has none. */
  const written = new Map<string, KubeObject[]>();
  const turns = new Map<string, Promise<void>>();
  const handlers: ((name: string) => void)[] = [];
  const announce = (name: string) => handlers.forEach((handler) => handler(name));

  const found = await kube.list(secrets, { namespace, labelSelector: STATE_SELECTOR });
  const byName = new Map(found.map((secret) => [secret.metadata.name, secret]));
  for (const head of found.filter(isHead)) {
    const { name: secret } = head.metadata;
    if (isTooNew(head))
      throw new Error(`Secret ${namespace}/${secret} was written by a newer agent; run that version again`);
    try {
      documents.set(documentOf(secret), decode(head, byName));
      written.set(documentOf(secret), [...chunksOf(head).flatMap((chunk) => byName.get(chunk) ?? []), head].map(bare));
    } catch (err) {
      log.error({ err, secret }, "stored state is damaged and is ignored; the hub will send it again");
    }
  }
  const referenced = new Set(found.filter(isHead).flatMap(chunksOf));
  const strays = found.filter((secret) => !isHead(secret) && !referenced.has(secret.metadata.name));
  await Promise.all(strays.map(({ metadata }) => kube.delete(secrets, metadata)));
  // The closures below would keep every Secret's content in memory.
  byName.clear();
  found.length = 0;

  const watched = startInformer({
    ...options,
    resource: secrets,
    labelSelector: STATE_SELECTOR,
    metadataOnly: true,
    keep: bare,
    onRewind: () => [...written.keys()].forEach(announce),
    indexes: { document: ({ metadata }) => [documentOf(metadata.name)] },
  });

  function inTurn(name: string, work: () => Promise<void>): Promise<void> {
    const turn = (turns.get(name) ?? Promise.resolve()).then(work, work);
    turns.set(name, turn);
    return turn.finally(() => turns.get(name) === turn && turns.delete(name));
  }

  async function write(name: string, document: Stored | undefined): Promise<void> {
    const parts: KubeObject[] = [];
    for (const secret of document ? encode(name, namespace, document) : []) {
      const stored = bare(await kube.apply(secrets, secret, { manager: "spokewise" }));
      watched.observe(stored);
      parts.push(stored);
    }
    // The first Secret goes first, so that no document is left with a chunk missing.
    const earlier = [...(written.get(name) ?? []), ...watched.byIndex("document", name)];
    const outdated = new Set(
      earlier
        .map(({ metadata }) => metadata.name)
        .sort()
        .reverse(),
    );
    for (const { metadata } of parts) outdated.delete(metadata.name);
    if (document) documents.set(name, document);
    written.set(name, document ? parts : (written.get(name) ?? []));
    for (const secret of outdated) await kube.delete(secrets, { name: secret, namespace });
    for (const secret of earlier) if (outdated.has(secret.metadata.name)) watched.forget(secret);
    written.set(name, parts);
    if (!document) documents.delete(name);
  }

  async function putRight(name: string): Promise<void> {
    const versions = (parts: KubeObject[]) =>
      parts
        .map(({ metadata }) => `${metadata.name} ${metadata.resourceVersion}`)
        .sort()
        .join();
    const expected = written.get(name);
    if (!expected || versions(expected) === versions(watched.byIndex("document", name))) return;
    log.warn({ document: name }, "stored state was deleted or changed, and is written back");
    const newest = Math.max(...expected.map(versionOf));
    const isEarlier = watched
      .byIndex("document", name)
      .some((part) => expected.length === 0 || versionOf(part) < newest);
    await write(name, documents.get(name));
    if (isEarlier) announce(name);
  }

  const queue = createWorkQueue({
    name: "state",
    log,
    signal,
    reconcile: (name) => inTurn(name, () => putRight(name)),
  });
  void watched.synced.then(() => {
    watched.onChange((current, previous) => queue.add(documentOf((current ?? previous)?.metadata.name ?? "")));
    for (const name of written.keys()) queue.add(name);
  });

  return storeOver(documents, {
    put: (name, document) => inTurn(name, () => write(name, document)),
    onRestored: (handler) => void handlers.push(handler),
  });
}
