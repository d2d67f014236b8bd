// Who has which object, and who wants it. An object passes from one owner to another only by what is known here.
import type { Inventory, InventoryEntry } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";

type Ids = Pick<ReadonlySet<string>, "has">;

export interface Owner {
  name: string;
  /** The addon for which it works: its own name, if it is one. */
  addon?: string;
  inventory: Inventory;
  /** What it runs. Until that is known, it gives up nothing. */
  runs?: Ids;
  /** What an update that has yet to be applied would run. */
  proposes?: Ids;
  /** Only objects that other addons' updates would drop stand in its way. Two addons could not swap objects if both held on. */
  offersSwap?: boolean;
  /** Another owner has taken over one of its objects. */
  hasHeir?: boolean;
  /** It is woken as soon as one of these holds. They are tested whenever an owner's wishes change. */
  awaits: (() => boolean)[];
  wake(): void;
  save(): Promise<void>;
}

export type Owners = ReturnType<typeof createOwners>;

const wants = ({ runs, proposes }: Owner, id: string) => Boolean(runs?.has(id) || proposes?.has(id));

export const keeps = ({ runs, proposes, offersSwap }: Owner, id: string) =>
  (offersSwap ? proposes : runs)?.has(id) ?? true;

export function createOwners() {
  const byName = new Map<string, Owner>();
  const others = (owner: Owner) => [...byName.values()].filter((other) => other !== owner);

  /** Call after changing what an owner runs or proposes. */
  function changed(): void {
    for (const owner of byName.values()) {
      if (!owner.awaits.some((holds) => holds())) continue;
      owner.awaits = [];
      owner.wake();
    }
  }

  const labelledHolder = (id: string, live: LiveObject) => {
    const labelled = byName.get(live.owner ?? "");
    return labelled?.inventory.has(id) ? labelled : undefined;
  };

  return {
    changed,
    get: (name: string | undefined) => byName.get(name ?? ""),
    all: () => [...byName.values()],
    add: (owner: Owner) => void byName.set(owner.name, owner),
    remove(owner: Owner): void {
      if (byName.get(owner.name) === owner) byName.delete(owner.name);
      changed();
    },

    /** The UID still tells when someone has stripped the label. While an object changes hands, the label decides. */
    isOwnedBy(owner: Owner, id: string, entry: InventoryEntry, live: LiveObject): boolean {
      return live.owner === owner.name || (entry.uid === live.metadata.uid && !labelledHolder(id, live));
    },

    /** The other owner that has this very object, if there is one. */
    holderOf: (id: string, live: LiveObject, except: Owner): Owner | undefined =>
      labelledHolder(id, live) ?? others(except).find(({ inventory }) => inventory.get(id)?.uid === live.metadata.uid),

    /** Another addon that wants this object. */
    heirOf: (id: string, except: Owner): Owner | undefined =>
      others(except).find((other) => other.addon === other.name && other.name !== except.addon && wants(other, id)),
  };
}
