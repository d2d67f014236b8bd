import pMap from "p-map";
import { ADDON_LABEL } from "../../../shared/names.ts";
import { PlanError, type AddonContext } from "../../addons/addon-type.ts";
import { describeObject, type ObjectIdentity } from "../../applier/inventory.ts";
import { CONCURRENCY } from "../../applier/pass.ts";
import { hookOwnerOf } from "./hook-objects.ts";

/** Hooks run before the applier would find a conflict, and must not act on an installation that is someone else's. */
export async function refuseStrangers({ name, kube, applier }: AddonContext, objects: ObjectIdentity[]): Promise<void> {
  async function ifStranger(object: ObjectIdentity): Promise<ObjectIdentity | undefined> {
    const resource = await applier.discovery.find(object.apiVersion, object.kind);
    const at = { ...object, namespace: resource?.namespaced ? object.namespace : undefined };
    if (!resource || applier.ownerOf(at) === name) return undefined;
    const live = await kube.get(resource, at);
    return live && ![name, hookOwnerOf(name)].includes(live.metadata.labels?.[ADDON_LABEL] ?? "") ? at : undefined;
  }
  const stranger = (await pMap(objects, ifStranger, { concurrency: CONCURRENCY })).find(Boolean);
  if (!stranger) return;
  const message = `${describeObject(stranger)} already exists and is not this addon's; set spec.adopt to take it over`;
  throw new PlanError("Conflict", message);
}
