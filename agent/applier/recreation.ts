// Making an object again, when a field of it has to change that no update can change.
import type { LabelSelector } from "../../shared/api/selector.ts";
import { selects } from "../../shared/kube/label-selector.ts";
import type { KubeObject, Manifest, Resource } from "../../shared/kube/objects.ts";
import { pods } from "../../shared/kube/resources.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { isDisposable } from "./by-design.ts";
import { groupKind, type InventoryEntry } from "./inventory.ts";
import type { LiveObject } from "./marks.ts";
import type { Immutable } from "./obstacles.ts";
import { holdsData, isAgentsOwn } from "./ordering.ts";
import type { Pass } from "./pass.ts";
import { isJob } from "./runs.ts";
import type { Target } from "./targets.ts";

interface StatefulSetSpec {
  selector?: LabelSelector;
  volumeClaimTemplates?: { metadata?: { name?: string }; spec?: { resources?: { requests?: { storage?: string } } } }[];
}

const claims: Resource<KubeObject> = {
  apiVersion: "v1",
  kind: "PersistentVolumeClaim",
  plural: "persistentvolumeclaims",
};

export const isStatefulSet = (target: Target) => groupKind(target) === "StatefulSet.apps";

/** Throws, saying what would help, unless the object may be deleted for this. */
export function allowRecreation(
  target: Target,
  entry: InventoryEntry,
  found: Manifest,
  live: LiveObject,
  cause: Immutable,
) {
  const refuse = (advice: string) => new Error(`${cause.message}. ${advice}`);
  if (holdsData(target)) throw refuse("It holds data, so it is never made again, not even under recreate");
  if (live.kept || target.patch || isAgentsOwn({ ...entry, adopted: entry.adopted || live.adopted }))
    throw refuse("It is never deleted, so it can't be made again");
  const isRepair = live.hash === target.hash;
  // A person has swapped the object for another, or sealed it.
  const isByHand =
    isRepair && (live.metadata.uid !== entry.uid || (found.immutable === true && !target.manifest.immutable));
  const byDefault = isByHand || (isDisposable(target) && !(isRepair && isJob(target)));
  if (!(target.recreate ?? byDefault))
    throw refuse("To have it deleted and made again, set recreate: true for it in spec.objectRules");
}

/** Returns whether it has gone. A StatefulSet leaves its pods and claims for its successor. */
export async function deleteForRecreation({ kube }: Pass, target: Target, { metadata }: LiveObject): Promise<boolean> {
  return !(await kube.delete(target.resource, metadata, undefined, isStatefulSet(target) ? "Orphan" : "Background"));
}

/** Before a StatefulSet is made again: its claims get their new size, and pods go that it could not take on. */
export async function prepareForStatefulSet({ kube }: Pass, { name, namespace, manifest }: Target): Promise<void> {
  const { selector = {}, volumeClaimTemplates } = (manifest.spec ?? {}) as StatefulSetSpec;
  const numbered = async (resource: Resource, prefix: string) =>
    (await kube.list(resource, { namespace, metadataOnly: true }))
      .map(({ metadata }) => metadata)
      .filter((each) => each.name.replace(/-\d+$/, "") === prefix && each.name !== prefix);

  for (const { metadata, spec } of volumeClaimTemplates ?? []) {
    const storage = spec?.resources?.requests?.storage;
    for (const claim of storage ? await numbered(claims, `${metadata?.name}-${name}`) : []) {
      await kube.patch(claims, claim, { spec: { resources: { requests: { storage } } } }).catch((error: unknown) => {
        // Its class allows no expansion, or the size is smaller. Only new claims get it then.
        if (!isApiError(error, 403, 422)) throw error;
      });
    }
  }
  for (const pod of await numbered(pods, name)) {
    const isOrphan = pod.labels?.["statefulset.kubernetes.io/pod-name"] && !pod.ownerReferences?.length;
    if (isOrphan && !selects(selector, pod.labels ?? {})) await kube.delete(pods, pod);
  }
}
