import pLimit from "p-limit";
import { createAmend, type Amend } from "./amend.ts";
import { createDiscovery, type Discovery } from "./discovery.ts";
import { objectId, type ObjectIdentity } from "./inventory.ts";
import { openObjectSet, type ObjectSet, type OwnerOptions } from "./object-set.ts";
import { createOwners, type Owner } from "./owners.ts";
import { noteDeletion } from "./runs.ts";
import { createWatches, type WatchOptions } from "./watches.ts";

export interface Applier {
  discovery: Discovery;
  open(options: OwnerOptions): ObjectSet;
  amend: Amend;
  /** The open owner that has written this object, if one has. */
  ownerOf(object: ObjectIdentity): string | undefined;
  /** An applier on a client that only pretends to write, which knows who owns what. Nothing that it does reaches this one. */
  copy(using: Omit<WatchOptions, "clusterWide">): Applier;
}

/** The one way in which addons write to the cluster. */
export function createApplier(options: WatchOptions, rehearsing?: Owner[]): Applier {
  const discovery = createDiscovery(options.kube);
  const owners = createOwners();
  const oneSearchAtATime = pLimit(1);
  const watches = createWatches(options, {
    wake: (owner) => owners.get(owner)?.wake(),
    onChanged(id, labelled) {
      // An object that was bequeathed still has its giver's label.
      for (const owner of owners.all()) if (labelled.includes(owner.name) || owner.inventory.get(id)?.uid) owner.wake();
    },
    onDeleted(id, last) {
      const entry = owners.get(last.owner)?.inventory.get(id);
      if (entry) noteDeletion(entry, last);
    },
  });
  for (const owner of rehearsing ?? [])
    owners.add({ ...owner, inventory: structuredClone(owner.inventory), awaits: [], wake() {}, save: async () => {} });

  return {
    discovery,
    amend: createAmend(options.kube),
    open: (owned) =>
      openObjectSet(
        { ...options, discovery, owners, watches, oneSearchAtATime, isRehearsal: Boolean(rehearsing) },
        owned,
      ),
    ownerOf: (object) => owners.all().find(({ inventory }) => inventory.get(objectId(object))?.uid)?.name,
    copy: (using) => createApplier({ ...options, ...using }, owners.all()),
  };
}
