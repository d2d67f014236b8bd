import type { V1DaemonSet, V1Deployment, V1EndpointSlice, V1Node, V1Pod, V1Service } from "@kubernetes/client-node";
import type { KubeObject, Resource } from "./objects.ts";

export interface Secret extends KubeObject {
  data?: Record<string, string>;
}

export interface ConfigMap extends KubeObject {
  data?: Record<string, string>;
}

export interface Lease extends KubeObject {
  spec?: { holderIdentity?: string; leaseDurationSeconds?: number; renewTime?: string; leaseTransitions?: number };
}

/** The API server always fills in the spec. */
type BuiltIn<Model extends { spec?: object; status?: object }> = Resource<
  KubeObject & Required<Pick<Model, "spec">> & Pick<Model, "status">
>;

export const pods: BuiltIn<V1Pod> = { apiVersion: "v1", kind: "Pod", plural: "pods" };
export const nodes: BuiltIn<V1Node> = { apiVersion: "v1", kind: "Node", plural: "nodes" };
export const services: BuiltIn<V1Service> = { apiVersion: "v1", kind: "Service", plural: "services" };
export const deployments: BuiltIn<V1Deployment> = { apiVersion: "apps/v1", kind: "Deployment", plural: "deployments" };
export const daemonSets: BuiltIn<V1DaemonSet> = { apiVersion: "apps/v1", kind: "DaemonSet", plural: "daemonsets" };
export const endpointSlices: Resource<KubeObject & Partial<Pick<V1EndpointSlice, "endpoints" | "ports">>> = {
  apiVersion: "discovery.k8s.io/v1",
  kind: "EndpointSlice",
  plural: "endpointslices",
};
export const secrets: Resource<Secret> = { apiVersion: "v1", kind: "Secret", plural: "secrets" };
export const configMaps: Resource<ConfigMap> = { apiVersion: "v1", kind: "ConfigMap", plural: "configmaps" };
export const namespaces: Resource = { apiVersion: "v1", kind: "Namespace", plural: "namespaces" };
export const events: Resource = { apiVersion: "v1", kind: "Event", plural: "events" };
export const leases: Resource<Lease> = { apiVersion: "coordination.k8s.io/v1", kind: "Lease", plural: "leases" };
export const customResourceDefinitions: Resource = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  plural: "customresourcedefinitions",
};

/** A Secret's `data`, from text. */
export function encodeSecretData(values: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, text]) => [key, Buffer.from(text).toString("base64")]));
}

/** A Secret's values, as text. */
export function decodeSecretData(secret: Pick<Secret, "data"> | undefined): Record<string, string> {
  const entries = Object.entries(secret?.data ?? {});
  return Object.fromEntries(entries.map(([key, encoded]) => [key, Buffer.from(encoded, "base64").toString()]));
}
