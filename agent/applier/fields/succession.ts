// An apply removes only fields that were its manager's alone. So to remove another's, the owner first takes them over.
import type { ManagedFields, Manifest } from "../../../shared/kube/objects.ts";
import { fromLeaves, has, leavesOf, startsWith, union, valueAt, type FieldPath } from "./field-set.ts";
import { LIFECYCLE } from "./foreign.ts";
import { fieldsOf, isApplyOf, isPerson, isPlatform, managerOf, ownFields } from "./managers.ts";

/** Says which of another manager's fields are to be the owner's. */
export type Claim = (entry: ManagedFields) => (path: FieldPath) => boolean;

/** What the owner has written by a patch, and what a person has set to the owner's own value. */
export function sharedFields(object: Manifest, owner: string): Claim {
  const own = ownFields(object, owner);
  return ({ manager = "" }) =>
    (path) =>
      manager === managerOf(owner) || (isPerson(manager) && path.at(-1) !== "." && has(own, path));
}

/** All that the object's makers have set: people, the addon that had it, and any tool that sets what the manifest does. */
export function fieldsOfMakers(manifest: Manifest, previousOwner: string | undefined): Claim {
  const isInManifest = (path: FieldPath) => {
    const value = valueAt(manifest, path);
    return value !== undefined && value !== "";
  };
  return (entry) => {
    const { manager = "", subresource } = entry;
    const isMaker =
      manager === managerOf(previousOwner ?? "") ||
      isPerson(manager) ||
      (!isPlatform(manager) && leavesOf(fieldsOf(entry)).some(isInManifest));
    return (path) =>
      isMaker &&
      !subresource &&
      path[0] !== "f:status" &&
      (entry.operation === "Apply" || !LIFECYCLE.some((root) => startsWith(path, root)));
  };
}

/** With the maps that they are in, which would otherwise stay behind empty. */
export function fieldsAt(roots: FieldPath[]): Claim {
  return () => (path) =>
    roots.some((root) => startsWith(path, root) || (path.at(-1) === "." && startsWith(root, path.slice(0, -1))));
}

/** The object's managedFields with the claimed fields given to the owner, or nothing if there are none. */
export function takeOver(object: Manifest, owner: string, claims: Claim[]): ManagedFields[] | undefined {
  const taken: FieldPath[] = [];
  const others = (object.metadata.managedFields ?? []).flatMap((entry) => {
    if (isApplyOf(owner)(entry)) return [];
    const tests = claims.map((claim) => claim(entry));
    const { claimed = [], left = [] } = Object.groupBy(leavesOf(fieldsOf(entry)), (path) =>
      tests.some((test) => test(path)) ? "claimed" : "left",
    );
    taken.push(...claimed);
    if (claimed.length === 0) return [entry];
    return left.length > 0 ? [{ ...entry, fieldsV1: fromLeaves(left) }] : [];
  });
  if (taken.length === 0) return undefined;
  const fieldsV1 = union(ownFields(object, owner), fromLeaves(taken));
  const { apiVersion } = object;
  return [...others, { manager: managerOf(owner), operation: "Apply", apiVersion, fieldsType: "FieldsV1", fieldsV1 }];
}
