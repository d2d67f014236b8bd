import type { DeletionPolicy } from "../../shared/api/addon.ts";
import type { InventoryEntry } from "../applier/inventory.ts";
import type { StoredCursor } from "../state/cursor.ts";
import type { DocumentKind } from "../state/documents.ts";
import type { DesiredState } from "./planner.ts";

/** All that the spoke needs to keep an addon running without the hub. */
export interface AddonRecord {
  desired: DesiredState;
  /** The last state that passed its check: "desired" if that is it. The cluster keeps it while a newer one fails. */
  planned?: DesiredState | "desired";
  /** Set by the hub's order, and by nothing else. */
  removal?: DeletionPolicy;
  /** Another addon carries this one's work on, so its removal undoes nothing. */
  hasSuccessor?: boolean;
  /** The inventory is that of an earlier Addon of this name, whose objects are to be left as they are. */
  mustOrphan?: boolean;
  /** The inventory may lack objects, which have to be looked for. */
  mustRecover?: boolean;
  inventory: InventoryEntry[];
  cursor: StoredCursor;
}

export const ADDON_RECORDS: DocumentKind<AddonRecord> = { prefix: "addon.", version: 1 };

/** A stored entry lacks the fields that are undefined. */
function isSameEntry(one: InventoryEntry, other: InventoryEntry | undefined): boolean {
  for (const field in { ...one, ...other }) {
    const [here, there] = [one[field as keyof InventoryEntry], other?.[field as keyof InventoryEntry]];
    if (here !== there && (here || there) && JSON.stringify(here) !== JSON.stringify(there)) return false;
  }
  return true;
}

/** The cursor alone is no reason to write. States are large, and are compared by identity. */
export function isSameRecord(one: AddonRecord, other: AddonRecord): boolean {
  const fields = ["desired", "planned", "removal", "hasSuccessor", "mustOrphan", "mustRecover"] as const;
  return (
    fields.every((field) => one[field] === other[field]) &&
    one.inventory.length === other.inventory.length &&
    one.inventory.every((entry, index) => isSameEntry(entry, other.inventory[index]))
  );
}
