import pMap from "p-map";
import type { KubeClient } from "../../shared/kube/client.ts";
import { groupOf } from "../../shared/kube/objects.ts";
import { waitFor } from "../../shared/wait.ts";
import { keyOf, type Found } from "./snapshot.ts";

const intercepts = ({ resource }: Found) => /^(admission|api)registration\.k8s\.io$/.test(groupOf(resource.apiVersion));

/** Deletes all that `list` finds, past finalizers, whose controllers don't run here. */
export async function sweep(kube: KubeClient, list: () => Promise<Found[]>): Promise<void> {
  async function remove({ resource, object: { kind, metadata } }: Found, all: Found[]): Promise<void> {
    if (!metadata.deletionTimestamp) await kube.delete(resource, metadata);
    else if (kind === "Namespace") {
      // The namespace controller would take 5 s more to see that it is empty.
      if (all.some(({ object }) => object.metadata.namespace === metadata.name)) return;
      const body = { apiVersion: "v1", kind, metadata, spec: { finalizers: [] } };
      await kube.call({ method: "PUT", path: `/api/v1/namespaces/${metadata.name}/finalize`, body });
    } else if (kind !== "CustomResourceDefinition")
      await kube.patch(resource, metadata, { metadata: { finalizers: null } });
  }

  async function isEmpty(): Promise<boolean> {
    const all = await list();
    if (all.length === 0) return true;
    // A webhook with no backend may refuse the other deletions.
    const next = all.some(intercepts) ? all.filter(intercepts) : all;
    await pMap(next, (found) => remove(found, all), { concurrency: 8, stopOnError: false });
    throw new Error(`it still has ${keyOf(all[0].object)}`);
  }
  await waitFor("the cluster to be as it was", isEmpty, { timeoutMs: 30_000 });
}
