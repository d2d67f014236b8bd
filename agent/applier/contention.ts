// An object may be refused only because another of the same addon still holds what it needs, such as a node port.
import pMap from "p-map";
import { errorMessage } from "../../shared/errors.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { describeObject, groupKind, objectId, type InventoryEntry } from "./inventory.ts";
import { toLiveObject } from "./marks.ts";
import { holdsData, isAgentsOwn } from "./ordering.ts";
import { CONCURRENCY, type Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

export interface Contention {
  /** Refused objects that will pass once these holders have gone, or have been updated. */
  passing: Set<Target>;
  /** What would have to be deleted first. */
  holders: InventoryEntry[];
  /** Why, in words, if anything would. */
  question?: string;
}

const TAKEN = /\balready (allocated|in use|defined|used|taken|claimed)\b|exceeded quota/;
const VALUE = /Invalid value: (?:\[\]string\{|\[)?"?([\w.:-]+?)"?[\]}]?: /;

export const isContention = (error: unknown) => isApiError(error, 400, 403, 422) && TAKEN.test(error.message);

const mentions = (text: string, word: string) => text.split(/[^\w.:/-]+|:(?!\w)|(?<="):/).includes(word);

/** Finds the owner's own objects behind refusals: those that it drops, and those whose update frees what is needed. */
export async function findContention(pass: Pass, targets: Map<string, Target>, refusals: Map<Target, unknown>) {
  const { kube, owner } = pass;
  const found: Contention = { passing: new Set(), holders: [] };

  for (const [target, error] of refusals) {
    if (!isContention(error)) continue;
    const message = errorMessage(error);
    const value = VALUE.exec(message)?.[1];

    async function holds(entry: InventoryEntry): Promise<boolean> {
      const next = targets.get(objectId(entry));
      if (next && (!value || mentions(JSON.stringify(next.manifest.spec ?? {}), value))) return false;
      const object = await kube.get(target.resource, entry);
      if (!object || toLiveObject(object).kept) return false;
      if (value) return mentions(JSON.stringify(object.spec ?? {}), value);
      return message.includes("exceeded quota")
        ? entry.namespace === target.namespace
        : mentions(message, objectKey(entry));
    }
    const siblings = [...owner.inventory.values()].filter(
      (entry) => entry.uid && groupKind(entry) === groupKind(target) && objectId(entry) !== target.id,
    );
    const verdicts = await pMap(siblings, holds, { concurrency: CONCURRENCY });
    const holders = siblings.filter((_, index) => verdicts[index]);
    // Two objects that swap what they hold are both refused, and one has to go first.
    const stuck = holders.filter((entry) => {
      const next = targets.get(objectId(entry));
      return !next || refusals.has(next);
    });
    const mayGo = (entry: InventoryEntry) =>
      !holdsData(entry) && !isAgentsOwn(entry) && pass.deletionPolicy !== "Orphan";
    if (holders.length === 0 || !stuck.every(mayGo)) continue;
    found.passing.add(target);
    found.holders.push(...stuck.filter((entry) => !found.holders.includes(entry)));
    if (stuck.length > 0)
      found.question ??= `${describeObject(target)} needs what ${stuck.map(describeObject).join(", ")} still holds, which would have to be deleted first (${message})`;
  }
  return found;
}
