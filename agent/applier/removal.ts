import pMap from "p-map";
import type { Failure } from "../../proto/service.ts";
import type { DeletionPolicy } from "../../shared/api/addon.ts";
import { errorMessage } from "../../shared/errors.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { bequeath, spareContainers, userOf } from "./bequest.ts";
import { isGhost } from "./by-design.ts";
import type { ServedKind } from "./discovery.ts";
import { managerOf } from "./fields/managers.ts";
import { describeObject, objectId, type InventoryEntry } from "./inventory.ts";
import { HASH_ANNOTATION, toLiveObject } from "./marks.ts";
import { holdsData, inTiers, isAgentsOwn, isContainer } from "./ordering.ts";
import { CONCURRENCY, type Pass } from "./pass.ts";

export interface Leftovers {
  /** Held by finalizers, or about to pass to another addon. The owner is woken when they go. */
  waiting: Failure[];
  failures: Failure[];
}

/** "done" strikes the entry from the inventory. With "stays", the owner itself still has a use for the object. */
type Fate = "done" | "stays" | { waitsFor: string };

/**
 * Deletes objects in the reverse of their creation, and strikes each from the inventory once it is gone.
 * A tier begins only when the one before is gone, since a finalizer may need what comes later.
 */
export async function removeEntries(pass: Pass, entries: InventoryEntry[], policy: DeletionPolicy): Promise<Leftovers> {
  const { owner, history } = pass;
  const leftovers: Leftovers = { waiting: [], failures: [] };
  async function remove(entry: InventoryEntry): Promise<void> {
    const [id, object] = [objectId(entry), describeObject(entry)];
    try {
      // An edit that has yet to pass its check may want it back.
      if (owner.proposes?.has(id)) return;
      const fate = await (holdsData(entry) && !entry.patch ? removeData : removeObject)(pass, entry, policy);
      if (typeof fate === "object") leftovers.waiting.push({ object, message: fate.waitsFor });
      if (fate === "done")
        for (const map of [owner.inventory, history.repairs, history.fights, history.tolerated]) map.delete(id);
    } catch (error) {
      leftovers.failures.push({ object, message: errorMessage(error) });
    }
  }
  for (const tier of inTiers(entries).reverse()) {
    await pMap(tier, remove, { concurrency: CONCURRENCY });
    if (leftovers.waiting.length + leftovers.failures.length > 0) return leftovers;
  }
  for (const entry of entries.filter(({ aggregated }) => aggregated)) await removeGhost(pass, entry);
  return leftovers;
}

async function removeData(pass: Pass, entry: InventoryEntry, policy: DeletionPolicy): Promise<Fate> {
  const { owner, owners } = pass;
  const id = objectId(entry);
  const user = policy === "Purge" && isContainer(entry) ? await userOf(pass, entry) : undefined;
  const heir = owners.heirOf(id, owner) ?? user;
  if (heir === owner) return "stays";
  if (!heir && policy !== "Delete") return removeObject(pass, entry, policy);
  if (entry.uid) await (heir ? bequeath(entry, heir, policy) : spareContainers(pass, entry));
  return "done";
}

async function removeObject(pass: Pass, entry: InventoryEntry, policy: DeletionPolicy): Promise<Fate> {
  const { kube, owner, owners, discovery } = pass;
  const id = objectId(entry);
  const resource = await discovery.findInAnyVersion(entry.apiVersion, entry.kind);
  // With its CRD, or with the CRD's earlier scope, the object has gone too.
  if (!resource || resource.namespaced !== (entry.namespace !== undefined)) return "done";
  const found = await findOwn(pass, resource, entry).catch((error: unknown) => {
    // Orphaning needs no rights, and is the way out where the agent has lost them.
    if (policy !== "Orphan") throw error;
    return undefined;
  });
  if (!found) return "done";

  const { name, namespace, uid, deletionTimestamp } = found.metadata;
  const heir = deletionTimestamp ? undefined : owners.heirOf(id, owner);
  // An orphan loses nothing if an edit that is refused for now can't have it.
  if (heir && (policy !== "Orphan" || heir.runs?.has(id))) {
    owner.awaits.push(() => !owners.heirOf(id, owner));
    return { waitsFor: `it is to pass to the addon ${heir.name}` };
  }
  if (entry.patch && policy !== "Orphan") {
    const nothing = { apiVersion: resource.apiVersion, kind: resource.kind, metadata: { name, namespace, uid } };
    await kube.apply(resource, nothing, { manager: managerOf(owner.name) });
    return "done";
  }
  const adopted = found.adopted || entry.adopted;
  const isSpared = holdsData(entry) && (adopted || entry.spared);
  if (policy === "Orphan" || found.kept || isSpared || isAgentsOwn({ ...entry, adopted })) {
    await spareContainers(pass, entry);
    // Without its hash, no search for a lost inventory takes it for the addon's. It keeps the label, to be picked up by.
    const disowned = { metadata: { uid, annotations: { [HASH_ANNOTATION]: null } } };
    if (policy === "Orphan") await kube.patch(resource, entry, disowned).catch(() => {});
    return "done";
  }
  const held = deletionTimestamp ? found : await kube.delete(resource, { name, namespace, uid });
  return held ? { waitsFor: `its deletion waits for ${held.metadata.finalizers?.join(", ") || "Kubernetes"}` } : "done";
}

async function findOwn(pass: Pass, resource: ServedKind, entry: InventoryEntry) {
  const cache = await pass.watches.of(resource, entry).catch((error: unknown) => {
    if (isApiError(error, 404)) pass.discovery.forget(resource.apiVersion);
    throw error;
  });
  const found =
    cache.get(objectKey(entry)) ??
    (await pass.kube.get(resource, entry).then((object) => object && toLiveObject(object)));
  return found && pass.owners.isOwnedBy(pass.owner, objectId(entry), entry, found) ? found : undefined;
}

async function removeGhost({ kube, discovery }: Pass, entry: InventoryEntry): Promise<void> {
  const resource = await discovery.find(entry.apiVersion, entry.kind);
  const found = resource && (await kube.get(resource, entry));
  if (found && isGhost(found)) await kube.delete(resource, found.metadata);
}
