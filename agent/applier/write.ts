import pRetry from "p-retry";
import { objectKey, type ManagedFields, type Manifest } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { asksForAnyAddress, withAliases } from "./by-design.ts";
import { titleTo, type Title } from "./claim.ts";
import { isLeaf, pointerTo, without } from "./fields/field-set.ts";
import { concede, lastingYields, type Fight } from "./fields/fights.ts";
import { covers, ignoring } from "./fields/ignoring.ts";
import { allFields, isController, managerOf, ownFields } from "./fields/managers.ts";
import { fieldsAt, fieldsOfMakers, sharedFields, takeOver } from "./fields/succession.ts";
import type { InventoryEntry } from "./inventory.ts";
import { marked, toLiveObject, type LiveObject } from "./marks.ts";
import { checkAsNew, findReset, Immutable, mayLieInObject } from "./obstacles.ts";
import { isAgentsOwn, isContainer } from "./ordering.ts";
import type { Pass } from "./pass.ts";
import { allowRecreation, deleteForRecreation, isStatefulSet, prepareForStatefulSet } from "./recreation.ts";
import { additionsOf, digestOf, ignoredFields } from "./standing.ts";
import type { Target } from "./targets.ts";
import type { LiveObjects } from "./watches.ts";

/** No object has this version, so an apply that demands it can create an object but never change one. */
export const ONLY_IF_ABSENT = "1";

/** The object can't be written until the one that is being deleted has gone. */
export class BeingDeleted extends Error {}

/** One object's write. In a dry run, `entry` is a copy. */
export interface Write {
  pass: Pass;
  target: Target;
  entry: InventoryEntry;
  /** Missing where the kind is not served yet. */
  cache?: LiveObjects;
}

/** A failed precondition is a 409, or a 422 about the UID. */
const isRace = (error: unknown) =>
  isApiError(error, 409) || (isApiError(error, 422) && error.message.includes("metadata.uid"));

/** Brings one object to its manifest, without ever touching one that is someone else's, and notes that in its entry. */
export async function writeTarget(write: Write): Promise<void> {
  const { pass, target, entry, cache } = write;
  const cached = cache?.get(objectKey(target));
  try {
    if (await needsNoLook(write, cached)) {
      const adopted = Boolean(cached?.adopted || (cached && entry.adopted));
      await (cached ? apply(write, target.manifest, { uid: cached.metadata.uid }, { adopted }) : create(write));
      return;
    }
  } catch (error) {
    if (!isRace(error) && !(cached && mayLieInObject(error))) throw error;
  }
  async function afterLook(): Promise<void> {
    const found = await pass.kube.get(target.resource, target);
    if (!found && target.patch) throw new Error("it does not exist");
    await (found ? update(write, found) : create(write));
  }
  await pRetry(afterLook, { retries: 4, minTimeout: 5, randomize: true, shouldRetry: ({ error }) => isRace(error) });
}

/** Most writes are of a new object, or of one that no one else has a hand in, and take one call. */
async function needsNoLook({ pass, target, entry }: Write, cached: LiveObject | undefined): Promise<boolean> {
  // A known conflict must cost no failed write.
  if (!cached) return !pass.history.failed.has(target.id) && !target.patch && !target.unlessPresent;
  return (
    cached.owner === pass.owner.name &&
    cached.seal === entry.seal &&
    !cached.headless &&
    !cached.metadata.deletionTimestamp &&
    !entry.yielded &&
    (cached.holdings ?? []).every(({ manager }) => isController(manager) && manager !== managerOf(pass.owner.name)) &&
    (await ignoredFields(pass, target, cached)).length === 0
  );
}

async function apply(
  { pass, target, entry, cache }: Write,
  manifest: Manifest,
  precondition: { uid?: string; resourceVersion?: string },
  { adopted = false, ignored = [] as string[] },
): Promise<Manifest> {
  const { kube, owner, dryRun } = pass;
  const sent = marked(withAliases(manifest), { owner: owner.name, hash: target.hash, adopted });
  Object.assign(sent.metadata, precondition);
  const written = await kube.apply(target.resource, sent, { manager: managerOf(owner.name), dryRun, strict: true });
  if (dryRun) return written;
  Object.assign(entry, {
    uid: written.metadata.uid,
    seal: toLiveObject(written).seal,
    adopted,
    ignored: digestOf(ignored),
  });
  cache?.observe(written);
  return written;
}

async function create(write: Write): Promise<void> {
  const { pass, target, entry } = write;
  if (entry.uid && target.recreate && isStatefulSet(target) && !pass.dryRun) await prepareForStatefulSet(pass, target);
  const ignored = await ignoredFields(pass, target, undefined);
  await apply(write, target.manifest, { resourceVersion: ONLY_IF_ABSENT }, { ignored });
  entry.yielded = undefined;
}

async function update(write: Write, found: Manifest): Promise<void> {
  const { pass, target, entry } = write;
  const live = toLiveObject(found);
  const title = titleTo(pass, target, entry, found, live);
  if (title.kind === "shared") return;
  if (found.metadata.deletionTimestamp) throw new BeingDeleted("it is being deleted, and will be made again");
  const from = title.kind === "inherited" ? title.from : undefined;
  const earlier = from?.inventory.get(target.id);
  const adopted = Boolean(title.kind === "adopted" || live.adopted || entry.adopted || earlier?.adopted);

  try {
    if (live.headless && !target.patch && asksForAnyAddress(target.manifest)) {
      await checkAsNew(pass, target, target.manifest);
      throw new Immutable("spec.clusterIP: a headless Service can't get an address");
    }
    await merge(write, found, title, adopted);
  } catch (error) {
    if (!(error instanceof Immutable)) throw error;
    allowRecreation(target, { ...entry, adopted }, found, live, error);
    if (pass.dryRun) return;
    entry.uid = live.metadata.uid;
    if (!(await deleteForRecreation(pass, target, live))) throw new BeingDeleted("it is being made again");
    await create(write);
  }
  if (from && !pass.dryRun && !isContainer(target)) from.hasHeir = true;
}

/** The manifest as it is to be applied to this object: without the fields that are ignored or yielded. */
async function tailor(write: Write, object: Manifest, fight: Fight | undefined) {
  const { pass, target, entry } = write;
  const own = ownFields(object, pass.owner.name);
  const live = toLiveObject(marked(object, { owner: pass.owner.name, hash: "", adopted: false }));
  const ignored = await ignoredFields(pass, target, live);
  const unwanted = () => (target.strict ? additionsOf(target, entry, live, ignored) : []);
  const yielded = lastingYields(entry.yielded, target.manifest, live.holdings);
  entry.yielded = yielded;
  const drift = { manifest: target.manifest, own, holdings: live.holdings ?? [], unwanted: unwanted() };
  for (const given of concede(fight ?? { repairedAt: 0, takes: new Map() }, drift)) {
    const isKnown = yielded.some(({ path }) => path.join() === given.path.join());
    if (!isKnown && !covers(ignored, pointerTo(target.manifest, given.path))) yielded.push(given);
  }
  if (yielded.length === 0) entry.yielded = undefined;
  const manifest = yielded.reduce(
    (rest, { path }) => without(rest, path),
    ignoring(target.manifest, ignored, object, own),
  );
  return { manifest, ignored, unwanted: unwanted().map(({ path }) => path) };
}

const withFields = (object: Manifest, managedFields = object.metadata.managedFields): Manifest => ({
  ...object,
  metadata: { ...object.metadata, managedFields },
});

/** Applies the manifest to an object that is there, so that it ends up as if it had been made from it. */
async function merge(write: Write, found: Manifest, title: Title, adopted: boolean, isReset = false): Promise<void> {
  const { pass, target, entry } = write;
  const { kube, owner, history, dryRun } = pass;
  const { owner: labelled, hash } = toLiveObject(found);
  const isRepair = title.kind === "own" && hash === target.hash && !dryRun;
  const fight = isRepair ? (history.fights.get(target.id) ?? { repairedAt: 0, takes: new Map() }) : undefined;

  const isNewHere = title.kind !== "own" || isLeaf(ownFields(found, owner.name));
  const isPartial = target.patch || target.unlessPresent || isAgentsOwn({ ...entry, adopted });
  const claims = target.patch ? [] : [sharedFields(found, owner.name)];
  if (isNewHere && !isPartial) claims.push(fieldsOfMakers(target.manifest, labelled));
  const claimed = withFields(found, takeOver(found, owner.name, claims));
  const { manifest, ignored, unwanted } = await tailor(write, claimed, fight);
  const managedFields = dryRun ? undefined : takeOver(found, owner.name, [...claims, fieldsAt(unwanted)]);

  const setFields = ({ metadata: { resourceVersion } }: Manifest, entries: ManagedFields[] | undefined) =>
    kube.patch(target.resource, target, { metadata: { resourceVersion, managedFields: entries } });
  // Live values that are repeated must still be the live ones.
  const applyOver = ({ metadata: { uid, resourceVersion } }: Manifest) =>
    apply(write, manifest, { uid, ...(ignored.length > 0 && { resourceVersion }) }, { adopted, ignored });

  let current = found;
  let written: Manifest | undefined;
  if (managedFields) {
    const taken = await setFields(found, managedFields);
    written = await applyOver(taken).catch(async (error: unknown) => {
      if (isRace(error)) throw error;
      // The object can't do without some of those fields, so they go back to who had set them.
      current = await setFields(taken, found.metadata.managedFields);
      if (!mayLieInObject(error)) throw error;
      return undefined;
    });
  }
  try {
    written ??= await applyOver(current);
  } catch (error) {
    if (isRace(error) || !mayLieInObject(error) || isReset || target.patch) throw error;
    const whole = withAliases(ignoring(target.manifest, ignored, current, allFields(current)));
    const patch = await findReset(pass, target, whole, current, error);
    if (dryRun) return;
    const metadata = { resourceVersion: current.metadata.resourceVersion };
    const options = { manager: managerOf(owner.name) };
    return merge(
      write,
      await kube.patch(target.resource, target, { ...patch, metadata }, undefined, options),
      title,
      adopted,
      true,
    );
  }
  if (dryRun) return;
  if (fight)
    history.fights.set(target.id, { ...fight, regained: ownFields(written, owner.name), repairedAt: Date.now() });
  else history.fights.delete(target.id);
  const stubborn = target.strict ? additionsOf(target, entry, toLiveObject(written), ignored) : [];
  if (stubborn.length > 0) history.tolerated.set(target.id, JSON.stringify(stubborn));
  else history.tolerated.delete(target.id);
}
