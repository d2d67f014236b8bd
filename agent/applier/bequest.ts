// Namespaces, CRDs and volumes outlive an addon for as long as another has a use for them.
import type { DeletionPolicy } from "../../shared/api/addon.ts";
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
export async function bequeath(entry: InventoryEntry, heir: Owner, policy: DeletionPolicy): Promise<void> {
  const id = objectId(entry);
  const known = heir.inventory.get(id);
  // An edit that is undone before it was ever applied must not purge what the giver would have left.
  const spared = entry.spared || known?.spared || (policy !== "Purge" && !heir.runs?.has(id));
  const { uid, adopted } = known?.uid ? known : entry;
  heir.inventory.set(
    id,
    known ? Object.assign(known, { uid, adopted, spared }) : { ...entry, seal: undefined, spared },
  );
  await heir.save();
  heir.wake();
}

/** For an object that is left in the cluster: no Purge may take the Namespace or CRD that it is under. */
export async function spareContainers({ discovery, owners, owner }: Pass, entry: InventoryEntry): Promise<void> {
  // What a hook leaves is its addon's to purge.
  if (owner.addon !== owner.name) return;
  const served = await discovery.findInAnyVersion(entry.apiVersion, entry.kind);
  const ids = [`Namespace ${entry.namespace}`, `${DEFINITION} ${served?.plural}.${groupOf(entry.apiVersion)}`];
  for (const each of owners.all()) {
    const containers = ids.flatMap((id) => each.inventory.get(id) ?? []).filter(({ spared }) => !spared);
    for (const container of containers) container.spared = true;
    if (containers.length > 0) await each.save();
  }
}
