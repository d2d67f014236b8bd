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

/** The cursor alone is no reason to write. States are large, and are compared by identity. */
export function isSameRecord(one: AddonRecord, other: AddonRecord): boolean {
  const sorted = (entry: InventoryEntry) =>
    Object.entries(entry)
      .filter(([, value]) => value)
      .sort(([a], [b]) => (a < b ? -1 : 1));
  const rest = ({ removal, hasSuccessor, mustOrphan, mustRecover, inventory }: AddonRecord) =>
    JSON.stringify([removal, !hasSuccessor, !mustOrphan, !mustRecover, inventory.map(sorted)]);
  return one.desired === other.desired && one.planned === other.planned && rest(one) === rest(other);
}
