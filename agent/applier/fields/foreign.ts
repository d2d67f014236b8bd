// What others have set on one of an owner's objects.
import type { Manifest } from "../../../shared/kube/objects.ts";
import { beyond, isLeaf, pointerTo, startsWith, type FieldPath, type FieldSet } from "./field-set.ts";
import { EXEMPTION_PREFIX, fieldsOf, isApplyOf, isController, ownFields } from "./managers.ts";

export interface Holding {
  manager: string;
  fields: FieldSet;
}

export interface Addition {
  manager: string;
  path: FieldPath;
  pointer: string;
}

/** Taking one of these away would delete something, or skip its clean-up. */
export const LIFECYCLE: FieldPath[] = [
  ["f:metadata", "f:finalizers"],
  ["f:metadata", "f:ownerReferences"],
];

/** kubectl's own notes. Removing the second would restart the pods once more. */
const NOTES = ["f:kubectl.kubernetes.io/last-applied-configuration", "f:kubectl.kubernetes.io/restartedAt"];

/** Every other manager's fields, but for the status, and for exemptions: their coming and going must wake no one. */
export function holdingsOf({ metadata }: Manifest, owner: string): Holding[] {
  return (metadata.managedFields ?? []).flatMap((entry) => {
    const { "f:status": _, ...fields } = fieldsOf(entry);
    return isApplyOf(owner)(entry) || entry.manager?.startsWith(EXEMPTION_PREFIX) || isLeaf(fields)
      ? []
      : [{ manager: entry.manager ?? "", fields }];
  });
}

/** The fields that were added by hand. */
export function additionsTo(object: Manifest, owner: string, holdings: Holding[]): Addition[] {
  return holdings
    .filter(({ manager }) => !isController(manager))
    .flatMap(({ manager, fields }) =>
      beyond(fields, ownFields(object, owner))
        .filter((path) => !NOTES.includes(path.at(-1) ?? "") && !LIFECYCLE.some((root) => startsWith(path, root)))
        .map((path) => ({ manager, path, pointer: pointerTo(object, path) })),
    );
}
