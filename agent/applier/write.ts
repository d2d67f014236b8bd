import pRetry from "p-retry";
import { objectKey, type Manifest } from "../../shared/kube/objects.ts";
import { apply, isRace, ONLY_IF_ABSENT, type Write } from "./apply.ts";
import { asksForAnyAddress } from "./by-design.ts";
import { isOnlyUsed, titleTo } from "./claim.ts";
import { isController, managerOf } from "./fields/managers.ts";
import { toLiveObject, type LiveObject } from "./marks.ts";
import { merge } from "./merge.ts";
import { checkAsNew, Immutable, mayLieInObject } from "./obstacles.ts";
import { isContainer } from "./ordering.ts";
import { allowRecreation, deleteForRecreation, isStatefulSet, prepareForStatefulSet } from "./recreation.ts";
import { ignoredFields } from "./standing.ts";

/** The object can't be written until the one that is being deleted has gone. */
export class BeingDeleted extends Error {}

/** Brings one object to its manifest, without ever touching one that is someone else's, and notes that in its entry. */
export async function writeTarget(write: Write): Promise<void> {
  const { pass, target, entry, cache } = write;
  const cached = cache?.get(objectKey(target));
  if (cached && target.unlessPresent && isOnlyUsed(pass, target, entry, cached)) return;
  try {
    if (await needsNoLook(write, cached)) {
      if (!cached) return await create(write);
      const marks = { adopted: cached.adopted || entry.adopted, isEdit: true };
      await apply(write, target.manifest, { uid: cached.metadata.uid }, marks);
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
  if (!from || !earlier || pass.dryRun) return;
  entry.spared ||= earlier.spared;
  earlier.uid = undefined;
  if (!isContainer(target)) from.hasHeir = true;
}
