import pMap from "p-map";
import { isApiError } from "../../shared/kube/transport.ts";
import { ADDON_LABEL } from "../../shared/names.ts";
import type { ServedKind } from "./discovery.ts";
import { isApplyOf } from "./fields/managers.ts";
import { objectId } from "./inventory.ts";
import { toLiveObject } from "./marks.ts";
import { holdsData } from "./ordering.ts";
import { CONCURRENCY, type Pass } from "./pass.ts";

/** Adds to the inventory every object in the cluster that the owner has applied. It lists each kind that there is. */
export async function recoverInventory({ kube, discovery, owner }: Pass): Promise<void> {
  async function search(resource: ServedKind): Promise<void> {
    const { apiVersion, kind } = resource;
    const selection = { labelSelector: `${ADDON_LABEL}=${owner.name}`, metadataOnly: true };
    const found = await kube.list(resource, selection).catch((error: unknown) => {
      // Some kinds can't be listed, or not by this agent, or not while the webhook or server of their own is down.
      const hasOwnServer =
        isApiError(error, 500, 503) && /webhook|unable to handle|service unavailable/i.test(error.message);
      if (!hasOwnServer && !isApiError(error, 400, 403, 404, 405, 406)) throw error;
      return [];
    });
    for (const { metadata } of found) {
      const { hash, adopted } = toLiveObject({ apiVersion, kind, metadata });
      // Controllers copy labels and annotations to what they make, such as a Service's Endpoints.
      if (!hash || !metadata.managedFields?.some(isApplyOf(owner.name))) continue;
      const entry = {
        apiVersion,
        kind,
        name: metadata.name,
        namespace: metadata.namespace,
        uid: metadata.uid,
        adopted,
      };
      // What was known of data that has to stay is lost too.
      if (!owner.inventory.has(objectId(entry)))
        owner.inventory.set(objectId(entry), { ...entry, spared: holdsData(entry) });
    }
  }
  await pMap(await discovery.all(), search, { concurrency: CONCURRENCY });
}
