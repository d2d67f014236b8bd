// Namespaces, CRDs and volumes outlive an addon for as long as another has a use for them.
import { groupOf } from "../../shared/kube/objects.ts";
import { DEFINITION, groupKind, objectId, type InventoryEntry } from "./inventory.ts";
import type { Owner } from "./owners.ts";
import type { Pass } from "./pass.ts";

async function isUnder({ discovery }: Pass, entry: InventoryEntry, container: InventoryEntry): Promise<boolean> {
  if (groupKind(container) === "Namespace") return entry.namespace === container.name;
  const group = groupOf(entry.apiVersion);
  if (groupKind(container) !== DEFINITION || !container.name.endsWith(`.${group}`)) return false;
  return `${(await discovery.findInAnyVersion(entry.apiVersion, entry.kind))?.plural}.${group}` === container.name;
}

/** An addon that has objects under this Namespace or CRD. The pass's own comes first. */
export async function userOf(pass: Pass, container: InventoryEntry): Promise<Owner | undefined> {
  const others = pass.owners.all().filter((other) => other !== pass.owner && other.addon === other.name);
  for (const user of [pass.owner, ...others])
    for (const entry of user.inventory.values()) if (entry.uid && (await isUnder(pass, entry, container))) return user;
  return undefined;
}

/** Makes an object the heir's, to keep or to purge in its own time. Nothing is written to the object. */
export async function bequeath(entry: InventoryEntry, heir: Owner): Promise<void> {
  const id = objectId(entry);
  const known = heir.inventory.get(id);
  if (known?.uid) return;
  const { uid, adopted } = entry;
  heir.inventory.set(id, known ? Object.assign(known, { uid, adopted }) : { ...entry, seal: undefined });
  await heir.save();
  heir.wake();
}

/** For an object that is left in the cluster: these owners' Purge must no longer take the Namespace or CRD that it is under. */
export async function spareContainers(pass: Pass, entry: InventoryEntry, owners: Owner[]): Promise<void> {
  const served = await pass.discovery.findInAnyVersion(entry.apiVersion, entry.kind);
  const ids = [`Namespace ${entry.namespace}`, `${DEFINITION} ${served?.plural}.${groupOf(entry.apiVersion)}`];
  for (const owner of owners) {
    const containers = ids.flatMap((id) => owner.inventory.get(id) ?? []).filter(({ uid, adopted }) => uid && !adopted);
    for (const container of containers) container.adopted = true;
    if (containers.length > 0) await owner.save();
  }
}
