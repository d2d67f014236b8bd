// An object may be refused only because another of the same addon still holds what it needs, such as a node port.
import pMap from "p-map";
import { objectKey } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { describeObject, describeSome, groupKind, objectId, type InventoryEntry } from "./inventory.ts";
import { toLiveObject } from "./marks.ts";
import { checkAsNew, isContention } from "./obstacles.ts";
import { holdsData, isAgentsOwn } from "./ordering.ts";
import { CONCURRENCY, type Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

export interface Contention {
  /** Refused objects that will pass once these holders have gone, or have been updated. */
  passing: Set<Target>;
  /** What would have to be deleted first. */
  holders: Set<InventoryEntry>;
  /** Why, in words, if anything would. */
  question?: string;
}

const VALUE = /Invalid value: (?:\[\]string\{|\[)?"?([\w.:-]+?)"?[\]}]?: /;

const mentions = (text: string, word: string) => text.split(/[^\w.:/-]+|:(?!\w)|(?<="):/).includes(word);

/** The owner's objects of the target's kind that hold what it is refused for, and that are to let go of it. */
function createHolderSearch({ kube, owner }: Pass, targets: Map<string, Target>) {
  const specs = new Map<InventoryEntry, Promise<string | undefined>>();
  const searches = new Map<string, Promise<InventoryEntry[]>>();

  async function readSpec(target: Target, entry: InventoryEntry): Promise<string | undefined> {
    const object = await kube.get(target.resource, entry);
    return object && !toLiveObject(object).kept ? JSON.stringify(object.spec ?? {}) : undefined;
  }

  return (target: Target, message: string): Promise<InventoryEntry[]> => {
    const value = VALUE.exec(message)?.[1];
    const isQuota = !value && message.includes("exceeded quota");

    async function holds(entry: InventoryEntry): Promise<boolean> {
      const next = targets.get(objectId(entry));
      if (next && (!value || mentions(JSON.stringify(next.manifest.spec ?? {}), value))) return false;
      if (!value && (isQuota ? entry.namespace !== target.namespace : !mentions(message, objectKey(entry))))
        return false;
      if (!specs.has(entry)) specs.set(entry, readSpec(target, entry));
      const spec = await specs.get(entry);
      return spec !== undefined && (!value || mentions(spec, value));
    }
    async function search(): Promise<InventoryEntry[]> {
      const siblings = [...owner.inventory.values()].filter(
        (entry) => entry.uid && groupKind(entry) === groupKind(target),
      );
      const verdicts = await pMap(siblings, holds, { concurrency: CONCURRENCY });
      return siblings.filter((_, index) => verdicts[index]);
    }
    const key = `${groupKind(target)} ${isQuota ? target.namespace : (value ?? message)}`;
    const found = searches.get(key) ?? search();
    searches.set(key, found);
    return found;
  };
}

/**
 * Finds the owner's own objects behind refusals: those that it drops, and those whose update frees what is needed.
 * A refusal that hides another fault is replaced by that fault.
 */
export async function findContention(pass: Pass, targets: Map<string, Target>, refusals: Map<Target, unknown>) {
  const found: Contention = { passing: new Set(), holders: new Set() };
  const holdersFor = createHolderSearch(pass, targets);
  const mayGo = (entry: InventoryEntry) => !holdsData(entry) && !isAgentsOwn(entry) && pass.deletionPolicy !== "Orphan";

  for (const [target, error] of refusals) {
    if (!isContention(error)) continue;
    const holders = await holdersFor(target, error.message);
    // Two objects that swap what they hold are both refused, and one has to go first.
    const stuck = holders.filter((entry) => {
      const next = targets.get(objectId(entry));
      return !next || refusals.has(next);
    });
    if (holders.length === 0 || !stuck.every(mayGo)) continue;
    // Nothing must be deleted for an object that would be refused all the same. Its namespace may be yet to come.
    const fault = await checkAsNew(pass, target, target.manifest).catch((cause: unknown) => cause);
    if (fault && !isApiError(fault, 404)) {
      refusals.set(target, fault);
      continue;
    }
    found.passing.add(target);
    for (const entry of stuck) found.holders.add(entry);
    if (stuck.length > 0)
      found.question ??= `${describeObject(target)} needs what ${describeSome(stuck)} still holds, which would have to be deleted first (${error.message})`;
  }
  return found;
}
