import { groupOf, objectKey, type ObjectName } from "../../shared/kube/objects.ts";
import type { Yield } from "./fields/fights.ts";
import type { Health } from "./health.ts";

export const DEFINITION = "CustomResourceDefinition.apiextensions.k8s.io";

export interface ObjectIdentity extends ObjectName {
  apiVersion: string;
  kind: string;
}

/** An object that an owner may have written. It is stored before the first write, so that nothing can leak. */
export interface InventoryEntry extends ObjectIdentity {
  /** Only some fields are the owner's. */
  patch?: boolean;
  watchedByName?: boolean;
  /** A ClusterRole whose rules Kubernetes gathers from others. */
  aggregated?: boolean;
  /** The object was there first, so Purge spares it. */
  adopted?: boolean;
  /** Purge spares it for another reason: it is, or may hold, data that a removal has left on purpose. */
  spared?: boolean;
  /** These three describe the object as it was after the last write. */
  uid?: string;
  seal?: string;
  /** A digest of the pointers to the fields that were left alone. */
  ignored?: string;
  yielded?: Yield[];
  /** Of a Job: the manifest that needs no further run, and how that run failed, if it did. */
  run?: { hash: string; failure?: Health };
}

/** By `objectId`. */
export type Inventory = Map<string, InventoryEntry>;

/** Such as `Deployment.apps`. */
export function groupKind({ apiVersion, kind }: Pick<ObjectIdentity, "apiVersion" | "kind">): string {
  return groupOf(apiVersion) ? `${kind}.${groupOf(apiVersion)}` : kind;
}

/** Leaves the version out: an object is the same one in each. */
export function objectId(object: ObjectIdentity): string {
  return `${groupKind(object)} ${objectKey(object)}`;
}

/** How statuses name an object. */
export function describeObject(object: ObjectIdentity): string {
  return `${object.kind} ${objectKey(object)}`;
}

export function describeSome(objects: ObjectIdentity[]): string {
  return (
    objects.slice(0, 3).map(describeObject).join(", ") + (objects.length > 3 ? ` and ${objects.length - 3} more` : "")
  );
}

/** For an object that has yet to be written. */
export function entryFor({ apiVersion, kind, name, namespace, patch, watchedByName }: InventoryEntry): InventoryEntry {
  return { apiVersion, kind, name, namespace, patch: patch || undefined, watchedByName: watchedByName || undefined };
}
