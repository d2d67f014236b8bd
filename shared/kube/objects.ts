import type { V1OwnerReference } from "@kubernetes/client-node";

export interface ManagedFields {
  manager?: string;
  operation?: string;
  subresource?: string;
  apiVersion?: string;
  fieldsType?: string;
  fieldsV1?: Record<string, unknown>;
}

/** Metadata as it travels: timestamps are strings. */
export interface Metadata {
  name: string;
  namespace?: string;
  uid?: string;
  resourceVersion?: string;
  generation?: number;
  creationTimestamp?: string;
  deletionTimestamp?: string;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
  finalizers?: string[];
  ownerReferences?: V1OwnerReference[];
  managedFields?: ManagedFields[];
}

export interface KubeObject {
  apiVersion?: string;
  kind?: string;
  metadata: Metadata;
}

/** A complete object of any kind, as `kubectl apply` takes it. */
export interface Manifest extends KubeObject {
  apiVersion: string;
  kind: string;
  [field: string]: unknown;
}

export interface ObjectName {
  name: string;
  namespace?: string;
}

/** Where objects of type `T` live in the API. */
export interface Resource<T extends KubeObject = KubeObject> {
  apiVersion: string;
  kind: string;
  plural: string;
  /** Never set: it only ties the resource to its type. */
  type?: T;
}

/** `namespace/name`, or the name alone for a cluster-scoped object. */
export function objectKey({ name, namespace }: ObjectName): string {
  return namespace ? `${namespace}/${name}` : name;
}

export function groupOf(apiVersion: string): string {
  return apiVersion.includes("/") ? apiVersion.slice(0, apiVersion.indexOf("/")) : "";
}

/** Resource versions of one resource are increasing integers. */
export function versionOf(object: KubeObject): number {
  return Number(object.metadata.resourceVersion ?? 0);
}

/** The present moment, in the whole seconds that Kubernetes timestamps have. */
export function timestamp(at: Date = new Date()): string {
  return `${at.toISOString().slice(0, 19)}Z`;
}
