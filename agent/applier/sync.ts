import pMap from "p-map";
import type { Failure, ForeignField } from "../../proto/service.ts";
import { errorMessage } from "../../shared/errors.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { Conflict } from "./claim.ts";
import { findContention } from "./contention.ts";
import { describeField } from "./fields/field-set.ts";
import { worst, type Health } from "./health.ts";
import { describeObject, entryFor } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";
import { inTiers, isContainer } from "./ordering.ts";
import { CONCURRENCY, type History, type Pass } from "./pass.ts";
import { removeEntries } from "./removal.ts";
import type { RootCauses } from "./root-causes.ts";
import { isJob, noteRun } from "./runs.ts";
import { additionsOf, ignoredFields, isInPlace, isSurelyInPlace } from "./standing.ts";
import type { Target } from "./targets.ts";
import type { LiveObjects } from "./watches.ts";
import { BeingDeleted, writeTarget } from "./write.ts";

export interface Convergence {
  failures: Failure[];
  /** All of the failures are conflicts. */
  onlyConflicts: boolean;
  /** Objects that wait for their CRD, or for a deletion. The owner is woken when that has happened. */
  waiting: Failure[];
  /** All of the failures would end with a deletion that an operator has to confirm. */
  question?: string;
  ailment?: Health;
  foreignFields: ForeignField[];
}

// More repairs of one object than this is a fight that yielding can't end, and must not become a flood.
const FLOOD = { repairs: 10, withinMs: 10_000 };

/** Writes each target that is missing, outdated or has drifted. The inventory is stored before any new object. */
export async function converge(
  pass: Pass,
  byId: Map<string, Target>,
  { rootCauses, isSuperseded }: { rootCauses: RootCauses; isSuperseded?(): boolean },
): Promise<Convergence> {
  const { owner, history } = pass;
  const { inventory } = owner;
  const targets = [...byId.values()];
  const failures = new Map<Target, unknown>();
  const waiting: Failure[] = [];
  const caches = new Map<string, LiveObjects>();
  const liveOf = (target: Target) => caches.get(target.id)?.get(objectKey(target));

  const attempt = (step: (target: Target) => Promise<void>) => (target: Target) =>
    step(target).catch((error: unknown) => {
      if (error instanceof BeingDeleted) waiting.push({ object: describeObject(target), message: error.message });
      else failures.set(target, error);
      // Its CRD may have gone, or have come back with another scope or plural.
      if (isApiError(error, 404)) pass.discovery.forget(target.apiVersion);
    });

  const watch = attempt(async (target) => {
    caches.set(target.id, await pass.watches.of(target.resource, target));
  });

  function isDefined(target: Target): boolean {
    const definition = byId.get(target.definedBy ?? "");
    // Where the CRD could not be applied, one may be there all the same: the server will say.
    if (!definition || failures.has(definition) || !liveOf(definition)?.ailment) return true;
    waiting.push({ object: describeObject(target), message: "it waits for its CustomResourceDefinition" });
    return false;
  }

  const write = attempt(async (target) => {
    const [entry, cache, live] = [inventory.get(target.id), caches.get(target.id), liveOf(target)];
    if (!entry || !cache || (await isInPlace(pass, target, live))) return;
    // Writes that hang must not keep the edit waiting which would mend them.
    if (failures.size > 0 && isSuperseded?.()) return;
    const isRepair = entry.uid && (!live || live.hash === target.hash);
    if (isRepair && !history.failed.has(target.id)) countRepair(history, target.id);
    Object.assign(entry, { apiVersion: target.apiVersion, patch: target.patch || undefined });
    await writeTarget({ pass, target, entry, cache });
  });

  function note(target: Target): void {
    const [entry, live] = [inventory.get(target.id), liveOf(target)];
    if (!entry || !live || failures.has(target)) return;
    entry.aggregated = target.aggregated || undefined;
    if (entry.spared && !isContainer(target)) entry.spared = undefined;
    noteRun(entry, target, live);
  }

  // An object that the agent may not even list stays out of the inventory, where it would block the removal.
  await Promise.all(targets.filter((target) => !target.definedBy).map(watch));
  await enter(
    pass,
    targets.filter((target) => !inventory.has(target.id) && !failures.has(target)),
  );

  for (const tier of inTiers(targets)) {
    await Promise.all(tier.filter((target) => target.definedBy && isDefined(target)).map(watch));
    const doubtful = tier.filter((target) => !isSurelyInPlace(pass, target, liveOf(target)));
    await pMap(doubtful, write, { concurrency: CONCURRENCY });
    tier.forEach(note);
  }
  history.failed = new Set([...failures].flatMap(([{ id }, error]) => (error instanceof Flood ? [] : [id])));

  const { passing, holders, question } = await findContention(pass, byId, failures);
  const isOnlyContention = passing.size === failures.size;
  if (holders.size > 0 && isOnlyContention && pass.confirmed) {
    await removeEntries(pass, [...holders], "Delete");
    owner.wake();
  }

  rootCauses.follow(targets.map(liveOf));
  const ailments = targets.map((target) => {
    const live = liveOf(target);
    const ailment = live ? rootCauses.explain(live) : inventory.get(target.id)?.run?.failure;
    return ailment && { ...ailment, message: `${describeObject(target)}: ${ailment.message}` };
  });
  const foreign = targets.filter((target) => liveOf(target)?.additions?.length || inventory.get(target.id)?.yielded);
  return {
    // In the targets' order, so that the same trouble gives the same report.
    failures: targets.flatMap((target) =>
      failures.has(target) ? [{ object: describeObject(target), message: errorMessage(failures.get(target)) }] : [],
    ),
    onlyConflicts: [...failures.values()].every((error) => error instanceof Conflict),
    waiting,
    question: isOnlyContention && !pass.confirmed ? question : undefined,
    ailment: worst(...ailments),
    foreignFields: (await pMap(foreign, (target) => foreignFieldsOf(pass, target, liveOf(target)))).flat(),
  };
}

/** Puts new targets into the inventory, and stores it. */
async function enter({ owner, owners }: Pass, fresh: Target[]): Promise<void> {
  // Ahead of the writes but not in their way, so that a crash among them doesn't bring the earlier plan back.
  // If it fails, the save at the end of the pass tries again and says so.
  if (fresh.length === 0) return void owner.save().catch(() => {});
  for (const target of fresh) {
    // A Job that comes from another addon may have run there.
    const runs = isJob(target) ? owners.all().map(({ inventory }) => inventory.get(target.id)?.run) : [];
    owner.inventory.set(target.id, { ...entryFor(target), run: runs.find(Boolean) });
  }
  await owner.save().catch((error: unknown) => {
    for (const { id } of fresh) owner.inventory.delete(id);
    throw error;
  });
}

async function foreignFieldsOf(pass: Pass, target: Target, live: LiveObject | undefined): Promise<ForeignField[]> {
  const entry = pass.owner.inventory.get(target.id);
  if (!entry || live?.owner !== pass.owner.name) return [];
  const added = additionsOf(target, entry, live, await ignoredFields(pass, target, live));
  const object = describeObject(target);
  return [
    ...(entry.yielded ?? []).map(({ path, manager = "unknown" }) => ({ path, manager, yielded: true })),
    ...added.map(({ path, manager }) => ({ path, manager, yielded: false })),
  ].map(({ path, ...rest }) => ({ object, field: describeField(path), ...rest }));
}

class Flood extends Error {}

function countRepair({ repairs }: History, id: string): void {
  const now = performance.now();
  const recent = (repairs.get(id) ?? []).filter((at) => now - at < FLOOD.withinMs);
  if (recent.length >= FLOOD.repairs) throw new Flood("something else keeps changing or deleting it");
  repairs.set(id, [...recent, now]);
}
