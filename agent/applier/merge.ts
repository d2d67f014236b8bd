import type { ManagedFields, Manifest } from "../../shared/kube/objects.ts";
import { apply, isRace, type Write } from "./apply.ts";
import { isDisposable } from "./by-design.ts";
import type { Title } from "./claim.ts";
import { isLeaf, pointerTo, without } from "./fields/field-set.ts";
import { concede, lastingYields, type Fight } from "./fields/fights.ts";
import { covers, ignoring } from "./fields/ignoring.ts";
import { allFields, managerOf, ownFields } from "./fields/managers.ts";
import { fieldsAt, fieldsOfMakers, sharedFields, takeOver } from "./fields/succession.ts";
import { marked, toLiveObject } from "./marks.ts";
import { findReset, mayLieInObject } from "./obstacles.ts";
import { holdsData, isAgentsOwn } from "./ordering.ts";
import { additionsOf, ignoredFields } from "./standing.ts";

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
export async function merge(
  write: Write,
  found: Manifest,
  title: Title,
  adopted: boolean,
  isReset = false,
): Promise<void> {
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
    apply(
      write,
      manifest,
      { uid, ...(ignored.length > 0 && { resourceVersion }) },
      { adopted, ignored, isEdit: !isRepair },
    );

  let current = found;
  let written: Manifest | undefined;
  let obstacle: unknown;
  if (managedFields) {
    const taken = await setFields(found, managedFields);
    written = await applyOver(taken).catch(async (error: unknown) => {
      if (isRace(error)) throw error;
      // The object can't do without some of those fields, so they go back to who had set them.
      current = await setFields(taken, found.metadata.managedFields);
      if (!mayLieInObject(error)) throw error;
      // What another addon has set must go, if making the object again is the way to that.
      if (title.kind === "inherited" && !holdsData(target) && (target.recreate ?? isDisposable(target)))
        obstacle = error;
      return undefined;
    });
  }
  try {
    if (obstacle) throw obstacle;
    written ??= await applyOver(current);
  } catch (error) {
    if (isRace(error) || !mayLieInObject(error) || isReset || target.patch) throw error;
    const whole = ignoring(target.manifest, ignored, current, allFields(current));
    const patch = await findReset(pass, target, whole, withFields(current, managedFields), error);
    if (dryRun) return;
    const metadata = { resourceVersion: current.metadata.resourceVersion };
    const options = { manager: managerOf(owner.name) };
    const reset = await kube.patch(target.resource, target, { ...patch, metadata }, undefined, options);
    return merge(write, reset, title, adopted, true);
  }
  if (dryRun) return;
  if (fight)
    history.fights.set(target.id, { ...fight, regained: ownFields(written, owner.name), repairedAt: Date.now() });
  else history.fights.delete(target.id);
  const stubborn = additionsOf(target, entry, toLiveObject(written), ignored).filter(({ path }) =>
    unwanted.some((each) => each.join() === path.join()),
  );
  if (stubborn.length > 0) history.tolerated.set(target.id, JSON.stringify(stubborn));
  else history.tolerated.delete(target.id);
}
