import type { Manifest } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { refreshDefaults } from "./defaults.ts";
import { managerOf } from "./fields/managers.ts";
import type { InventoryEntry } from "./inventory.ts";
import { marked, toLiveObject } from "./marks.ts";
import type { Pass } from "./pass.ts";
import { digestOf } from "./standing.ts";
import type { Target } from "./targets.ts";
import type { LiveObjects } from "./watches.ts";

/** No object has this version, so an apply that demands it can create an object but never change one. */
export const ONLY_IF_ABSENT = "1";

/** One object's write. In a dry run, `entry` is a copy. */
export interface Write {
  pass: Pass;
  target: Target;
  entry: InventoryEntry;
  /** Missing where the kind is not served yet. */
  cache?: LiveObjects;
}

/** A failed precondition is a 409, or a 422 about the UID. */
export const isRace = (error: unknown) =>
  isApiError(error, 409) || (isApiError(error, 422) && error.causes.some(({ field }) => field === "metadata.uid"));

/** One server-side apply, noted in the entry. With `isEdit`, the object was made from another manifest. */
export async function apply(
  { pass, target, entry, cache }: Write,
  manifest: Manifest,
  precondition: { uid?: string; resourceVersion?: string },
  { adopted = false, ignored = [] as string[], isEdit = false },
): Promise<Manifest> {
  const { kube, owner, dryRun } = pass;
  const sent = marked(manifest, { owner: owner.name, hash: target.hash, adopted });
  Object.assign(sent.metadata, precondition);
  const applied = await kube.apply(target.resource, sent, { manager: managerOf(owner.name), dryRun, strict: true });
  if (dryRun) return applied;
  const written = isEdit && !target.patch ? await refreshDefaults(pass, target, applied, ignored) : applied;
  // Whatever has happened to the owner's fields since the apply is drift.
  const { seal } = toLiveObject(applied);
  Object.assign(entry, { uid: written.metadata.uid, seal, adopted, ignored: digestOf(ignored) });
  cache?.observe(written);
  return written;
}
