import { isDeepStrictEqual } from "node:util";
import type { Cursor } from "../../proto/service.ts";
import type { DocumentKind } from "./documents.ts";

/** The cursor is stored along with whatever moved it, to save a write. The serial tells which copy is the latest. */
export interface StoredCursor extends Cursor {
  serial: number;
}

/** The one document for a cursor that moved with no addon to store it with. Its key is empty. */
export const CURSORS: DocumentKind<StoredCursor> = { prefix: "hub.cursor", version: 1 };

export const NO_CURSOR: StoredCursor = { epoch: "", versions: {}, serial: 0 };

export function latestCursor(copies: StoredCursor[]): StoredCursor {
  return copies.reduce((latest, copy) => (copy.serial > latest.serial ? copy : latest), NO_CURSOR);
}

/** Returns the same cursor if nothing moves. */
export function advanceCursor(cursor: StoredCursor, { epoch, versions }: Cursor, reset: boolean): StoredCursor {
  const next: Cursor["versions"] = reset || epoch !== cursor.epoch ? {} : { ...cursor.versions };
  for (const [resource, version] of Object.entries(versions)) next[resource] = Math.max(next[resource] ?? 0, version);
  const unchanged = epoch === cursor.epoch && isDeepStrictEqual(next, cursor.versions);
  return unchanged ? cursor : { epoch, versions: next, serial: cursor.serial + 1 };
}
