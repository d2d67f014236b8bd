// What a cluster holds.
import pMap from "p-map";
import type { KubeClient } from "../../shared/kube/client.ts";
import { groupOf, objectKey, type Manifest, type Resource } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import type { Audit } from "./audit.ts";

export interface Found {
  resource: Resource;
  object: Manifest;
}

/** By `keyOf`. */
export type Snapshot = Map<string, Manifest>;

/** Such as `Deployment.apps shop/web`. */
export function keyOf({ apiVersion, kind, metadata }: Manifest): string {
  return `${[kind, groupOf(apiVersion)].filter(Boolean).join(".")} ${objectKey(metadata)}`;
}

export async function listAll(kube: KubeClient, audit: Audit): Promise<Found[]> {
  async function list(resource: Resource): Promise<Found[]> {
    const pages = await Array.fromAsync(kube.pages(resource)).catch((error) => {
      if (isApiError(error, 404)) return [];
      throw error;
    });
    return pages.flatMap(({ kind, items }) =>
      items.map((item) => ({
        resource,
        object: { apiVersion: resource.apiVersion, kind: kind.replace(/List$/, ""), ...item },
      })),
    );
  }
  const all = (await pMap(audit.resources(), list, { concurrency: 4 })).flat();
  // The API server keeps such an APIService for each group that it serves itself.
  return all.filter(({ object }) => !object.metadata.labels?.["kube-aggregator.kubernetes.io/automanaged"]);
}

/** Whether Kubernetes makes and removes it along with another object, which is compared in its place. */
export function isDerived({ kind, metadata }: Manifest): boolean {
  return (
    metadata.ownerReferences?.some(({ controller }) => controller) ||
    metadata.labels?.["endpoints.kubernetes.io/managed-by"] === "endpoint-controller" ||
    ["ConfigMap kube-root-ca.crt", "ServiceAccount default"].includes(`${kind} ${metadata.name}`)
  );
}
