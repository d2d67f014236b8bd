// The check before an update: strict dry runs of all that it changes.
import pMap from "p-map";
import type { Failure } from "../../proto/service.ts";
import { errorMessage } from "../../shared/errors.ts";
import { objectKey } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { Conflict } from "./claim.ts";
import { findContention } from "./contention.ts";
import { describeObject, describeSome, entryFor, type ObjectIdentity } from "./inventory.ts";
import { CONCURRENCY, type Pass } from "./pass.ts";
import { isInPlace } from "./standing.ts";
import type { Resolution, Target } from "./targets.ts";
import type { LiveObjects } from "./watches.ts";
import { BeingDeleted, writeTarget } from "./write.ts";

export type Verdict =
  | { kind: "passed" }
  /** It changes this one object, whose write is its own check. */
  | { kind: "trial"; object: string }
  | { kind: "refused"; failures: Failure[]; onlyConflicts: boolean }
  | { kind: "unconfirmed"; question: string; mayPass: boolean };

const MISSING = /not found|was found|does not exist/;
/** Exists on every cluster, and stands in for a namespace that the update is yet to make. */
const STAND_IN = "default";

/** Why an update that leaves the addon with no objects of its own has to wait, if it has to. */
export function questionEmptiness({ owner, confirmed }: Pass, { wanted, targets, unresolved }: Resolution) {
  const isEmpty = wanted.isEmpty ?? [...targets.values()].every(({ unlessPresent }) => unlessPresent);
  if (!isEmpty || confirmed || unresolved.length > 0) return undefined;
  const dropped = [...owner.inventory].flatMap(([id, entry]) => (entry.uid && !targets.has(id) ? [entry] : []));
  return dropped.length > 0
    ? `The edit leaves the addon with no objects, and drops ${describeSome(dropped)}`
    : undefined;
}

/** Checks what `next` changes from `running`. What fails in the running version too is no fault of this update's. */
export async function checkUpdate(
  pass: Pass,
  next: Resolution,
  running: Resolution | undefined,
  mayTry: boolean,
): Promise<Verdict> {
  const { owner, history } = pass;
  const question = questionEmptiness(pass, next);
  if (question) return { kind: "unconfirmed", question, mayPass: false };
  const unresolved = next.unresolved.filter(
    ({ object }) => !running?.unresolved.some((each) => each.object === object),
  );

  const refusals = new Map<Target, unknown>();
  const caches = new Map<Target, LiveObjects>();
  const liveOf = (target: Target) => caches.get(target)?.get(objectKey(target));
  const edited = [...next.targets.values()].filter(({ id, hash }) => running?.targets.get(id)?.hash !== hash);
  const isNewKind = ({ definedBy }: Target) => definedBy !== undefined && !owner.inventory.get(definedBy)?.uid;
  const outdated = await pMap(edited, async (target) => {
    // A watch of a kind that isn't served would only fail, and go on failing for a while after it is.
    if (isNewKind(target)) return true;
    try {
      caches.set(target, await pass.watches.of(target.resource, target));
      return !(await isInPlace(pass, target, liveOf(target)));
    } catch (error) {
      refusals.set(target, error);
      return true;
    }
  });
  const changed = edited.filter((_, index) => outdated[index]);
  const [only] = changed;
  const dropsNothing = [...owner.inventory.keys()].every((id) => next.targets.has(id));
  if (mayTry && only && changed.length === 1 && dropsNothing && unresolved.length + refusals.size === 0)
    return { kind: "trial", object: describeObject(only) };

  const changedIds = new Set(changed.map(({ id }) => id));
  const coming: ObjectIdentity[] = [...changed.filter((target) => !liveOf(target)), ...(next.wanted.promised ?? [])];

  /** Whether a refusal may be due to something that the update itself is about to change. */
  function isPremature(target: Target, error: unknown): boolean {
    if (error instanceof BeingDeleted) return true;
    if (!isApiError(error, 400, 403, 404, 422, 500)) return false;
    if (changedIds.has(target.definedBy ?? "") && !error.message.includes("denied")) return true;
    const words = error.message.split(/[^\w.:-]+|:(?!\w)/);
    const names = ({ name }: ObjectIdentity) => words.includes(name);
    if (error.message.includes("exceeded quota"))
      return changed.some((each) => each.kind === "ResourceQuota" && names(each));
    return (
      MISSING.test(error.message) &&
      coming.some((each) => each !== target && names(each) && !lacksNamespace(target, error, each))
    );
  }

  async function rehearse(target: Target): Promise<void> {
    const entry = { ...(owner.inventory.get(target.id) ?? entryFor(target)) };
    try {
      await writeTarget({ pass, target, entry, cache: caches.get(target) });
    } catch (error) {
      if (!isPremature(target, error)) return void refusals.set(target, error);
      if (isApiError(error, 404) && target.namespace && !changedIds.has(target.definedBy ?? ""))
        await rehearseElsewhere(pass, target).catch((fault: unknown) => refusals.set(target, fault));
    }
  }

  for (const [target, error] of refusals) if (isPremature(target, error)) refusals.delete(target);
  // What was refused last time goes first, so that an edit which is still wrong costs little, and delays no repair.
  const { again = [], fresh = [] } = Object.groupBy(
    changed.filter((target) => !refusals.has(target)),
    ({ id }) => (history.failed.has(id) ? "again" : "fresh"),
  );
  await pMap(again, rehearse, { concurrency: CONCURRENCY });
  let contention = await findContention(pass, next.targets, refusals);
  if (again.length === 0 || refusals.size === contention.passing.size) {
    await pMap(fresh, rehearse, { concurrency: CONCURRENCY });
    contention = await findContention(pass, next.targets, refusals);
  }
  history.failed = new Set([...refusals.keys()].map(({ id }) => id));

  const refused = changed.filter((target) => refusals.has(target) && !contention.passing.has(target));
  if (unresolved.length + refused.length === 0)
    return contention.question && !pass.confirmed
      ? { kind: "unconfirmed", question: contention.question, mayPass: true }
      : { kind: "passed" };
  const conflictOver = (target: Target) => [refusals.get(target)].find((error) => error instanceof Conflict);
  const onlyConflicts = unresolved.length === 0 && refused.every(conflictOver);
  const holders = refused.map((target) => ({ id: target.id, holder: conflictOver(target)?.holder }));
  owner.offersSwap = onlyConflicts && holders.every(({ id, holder }) => holder?.proposes?.has(id) === false);
  const failures = refused.map((target) => ({
    object: describeObject(target),
    message: errorMessage(refusals.get(target)),
  }));
  return { kind: "refused", failures: [...unresolved, ...failures], onlyConflicts };
}

/** The target's namespace is missing, and `coming` is something else, though it may have the same name. */
function lacksNamespace({ namespace }: Target, { message }: Error, coming: ObjectIdentity): boolean {
  return message.startsWith(`namespaces "${namespace}"`) && coming.kind !== "Namespace";
}

/** Throws only what would be wrong with the object in any namespace. */
async function rehearseElsewhere({ kube }: Pass, { resource, manifest }: Target): Promise<void> {
  const moved = { ...manifest, metadata: { ...manifest.metadata, namespace: STAND_IN } };
  await kube.create(resource, moved, { dryRun: true, strict: true }).catch((error: unknown) => {
    if (isApiError(error, 400, 422) && !error.message.includes("denied")) throw error;
  });
}
