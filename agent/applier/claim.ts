// Whether an owner may write to an object that is there already.
import type { Manifest } from "../../shared/kube/objects.ts";
import { isGhost } from "./by-design.ts";
import { isPartOf } from "./fields/part-of.ts";
import { DEFINITION, groupKind, type InventoryEntry } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";
import { holdsData, isContainer } from "./ordering.ts";
import { keeps, type Owner } from "./owners.ts";
import type { Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

/** The object is someone else's. */
export class Conflict extends Error {
  readonly holder?: Owner;

  constructor(holder?: Owner) {
    super(
      holder
        ? `it belongs to the addon ${holder.name}`
        : "it already exists and is not this addon's; set spec.adopt to take it over",
    );
    this.holder = holder;
  }
}

export type Title =
  | { kind: "own" }
  /** It stays someone else's, and serves as it is. */
  | { kind: "shared" }
  | { kind: "adopted" }
  /** Another owner has let go of it. */
  | { kind: "inherited"; from?: Owner };

/** For an object that need only exist: whether it stays someone else's. */
export function isOnlyUsed({ owners, owner }: Pass, target: Target, entry: InventoryEntry, live: LiveObject): boolean {
  // Another addon's CRD may be the newer one, and an older schema would drop fields from its objects.
  if (groupKind(target) === DEFINITION && live.owner && live.owner !== owner.name && live.hash !== target.hash)
    return true;
  if (owners.isOwnedBy(owner, target.id, entry, live)) return false;
  const holder = owners.holderOf(target.id, live, owner);
  return !holder || keeps(holder, target.id);
}

/** Throws a Conflict if the object is not to be had. */
export function titleTo(pass: Pass, target: Target, entry: InventoryEntry, found: Manifest, live: LiveObject): Title {
  const { owners, owner } = pass;
  if (target.unlessPresent && isOnlyUsed(pass, target, entry, live)) return { kind: "shared" };
  if (owners.isOwnedBy(owner, target.id, entry, live)) return { kind: "own" };
  const holder = owners.holderOf(target.id, live, owner);
  if (holder && !keeps(holder, target.id)) return { kind: "inherited", from: holder };
  if (holder) {
    const isAlike = live.hash === target.hash || isPartOf(target.manifest, found);
    if (isContainer(target) && isAlike && !target.patch) return { kind: "shared" };
    owner.awaits.push(() => !keeps(holder, target.id));
    throw new Conflict(holder);
  }
  if (isGhost(found)) return { kind: "inherited" };
  // What an addon has left behind because it holds data is there to be picked up again.
  if (pass.adopt || target.patch || (live.owner && holdsData(target))) return { kind: "adopted" };
  throw new Conflict();
}
