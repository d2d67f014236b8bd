// Telling a controller that keeps taking a field back from a person who has edited it, and giving way to the former.
import { digest } from "../../../shared/hash.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { beyond, has, leavesOf, valueAt, type FieldPath, type FieldSet } from "./field-set.ts";
import type { Addition, Holding } from "./foreign.ts";
import { isPerson } from "./managers.ts";

/** A field that the owner has given up. */
export interface Yield {
  path: FieldPath;
  /** Missing if the field keeps being removed, which leaves no name. */
  manager?: string;
  /** A digest of what the manifest has there. An edit of that is tried afresh. */
  value: string;
  /** With no name it may be a person after all, so it is tried again then, by Date.now(). */
  until?: number;
}

/** What is remembered of an object from one repair to the next. */
export interface Fight {
  /** The owner's fields, as the last repair left them. */
  regained?: FieldSet;
  repairedAt: number;
  /** By manager and field. */
  takes: Map<string, { inARow: number; times: number[] }>;
}

/** No person undoes a repair this fast. */
const AT_ONCE_MS = 2000;
/** Repairs that must have been undone: at once and in a row, or else within the hour. */
const UNDONE = { atOnce: 2, atOnceAndNameless: 7, inAnHour: 10 };
const HOUR_MS = 3_600_000;
const FIRST_TRUCE_MS = 10_000;
/** Platforms that overrule users by design. This one is AKS's: https://github.com/Azure/AKS/issues/4002 */
const OVERRULING = new Set(["admissionsenforcer"]);

const wantedAt = (manifest: Manifest, path: FieldPath) => digest(JSON.stringify([valueAt(manifest, path)]));

/** A yield lasts while the field is as the controller left it. So when a person edits it, that is put back. */
export function lastingYields(yields: Yield[] = [], manifest: Manifest, holdings: Holding[] = []): Yield[] {
  return yields.filter(({ path, manager, value, until = Infinity }) => {
    const holders = holdings.filter(({ fields }) => has(fields, path));
    const isUnchanged = manager ? holders.some((holder) => holder.manager === manager) : holders.length === 0;
    return isUnchanged && value === wantedAt(manifest, path) && until > Date.now();
  });
}

/** Counts what has been undone since the last repair, and returns the fields that it is time to give up. */
export function concede(
  fight: Fight,
  drift: { manifest: Manifest; own: FieldSet; holdings: Holding[]; unwanted: Addition[] },
): Yield[] {
  const { manifest, own, holdings, unwanted } = drift;
  const now = Date.now();
  const isWanted = (path: FieldPath) => valueAt(manifest, path) !== undefined;
  const yieldOf = (path: FieldPath, manager?: string): Yield => ({ path, manager, value: wantedAt(manifest, path) });
  const yields = holdings
    .filter(({ manager }) => OVERRULING.has(manager))
    .flatMap(({ manager, fields }) =>
      leavesOf(fields).flatMap((path) => (isWanted(path) && !has(own, path) ? yieldOf(path, manager) : [])),
    );
  if (!fight.regained) return yields;

  const lost = beyond(fight.regained, own)
    .filter(isWanted)
    .map((path) => ({ path, manager: holdings.find(({ fields }) => has(fields, path))?.manager }));
  fight.regained = undefined;
  for (const { path, manager } of [...lost, ...unwanted]) {
    if (manager && (isPerson(manager) || OVERRULING.has(manager))) continue;
    const key = JSON.stringify([manager, path]);
    const before = fight.takes.get(key) ?? { inARow: 0, times: [] };
    const inARow = now - fight.repairedAt < AT_ONCE_MS ? before.inARow + 1 : 0;
    const times = [...before.times.filter((at) => now - at < HOUR_MS), now];
    fight.takes.set(key, { inARow, times });
    if (manager && (inARow >= UNDONE.atOnce || times.length >= UNDONE.inAnHour)) yields.push(yieldOf(path, manager));
    const truces = inARow - UNDONE.atOnceAndNameless;
    if (!manager && truces >= 0) yields.push({ ...yieldOf(path), until: now + FIRST_TRUCE_MS * 10 ** truces });
  }
  return yields;
}
