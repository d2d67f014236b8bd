import { digest } from "../../../shared/hash.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import type { AddonContext } from "../../addons/addon-type.ts";
import type { ObjectSet } from "../../applier/object-set.ts";
import { objectId, type InventoryEntry, type ObjectIdentity } from "../../applier/inventory.ts";
import type { Leftovers } from "../../applier/removal.ts";
import { identityOf } from "./release.ts";
import type { State } from "./state.ts";

const SUFFIX = ".hooks";
const MAX_LABEL_LENGTH = 63;

const hookOwnerOf = (addon: string) =>
  (addon.length + SUFFIX.length > MAX_LABEL_LENGTH ? digest(addon) : addon) + SUFFIX;

/**
 * Writes hooks through the applier, one at a time and under an owner of their own. That owner lets go of a hook
 * once it has run, so a finished Job is not repaired, which would run it again.
 */
export function createHookObjects({ name, kube, applier, replan, signal }: AddonContext, state: State) {
  const owner = () => hookOwnerOf(state.read().founder ?? name);
  let held: { purpose: string; set: ObjectSet } | undefined;

  function letGo(): void {
    held?.set.close();
    held = undefined;
  }
  signal.addEventListener("abort", letGo, { once: true });

  function hold(purpose: string, inventory: InventoryEntry[]): ObjectSet {
    if (held?.purpose === purpose) return held.set;
    letGo();
    // The state's hookObjects is the inventory.
    held = {
      purpose,
      set: applier.open({ owner: owner(), addon: name, inventory, save: async () => {}, wake: replan }),
    };
    return held.set;
  }

  return {
    letGo,

    async run(hook: Manifest, defaultNamespace: string, adopt: boolean) {
      const identity = identityOf(hook, defaultNamespace);
      const { hookObjects = [] } = state.read();
      if (!hookObjects.some((known) => objectId(known) === objectId(identity)))
        await state.update({ hookObjects: [...hookObjects, identity] });
      const wanted = { objects: [hook], defaultNamespace };
      return hold(`run ${objectId(identity)}`, []).sync({ wanted, adopt, deletionPolicy: "Delete" });
    },

    /** Deletes an object that a hook made. With `adopt`, also one that Helm made, unless an addon has it now. */
    async remove(object: ObjectIdentity, adopt: boolean): Promise<Leftovers> {
      const purpose = `remove ${objectId(object)}`;
      const resource = await applier.discovery.findInAnyVersion(object.apiVersion, object.kind);
      const at = { ...object, namespace: resource?.namespaced ? object.namespace : undefined };
      const live = resource && (await kube.get(resource, at));
      if (!live) return { waiting: [], failures: [] };
      const isFree = adopt && [undefined, owner()].includes(applier.ownerOf(at));
      const leftovers = await hold(purpose, [{ ...at, uid: isFree ? live.metadata.uid : undefined }]).remove("Delete");
      if (leftovers.waiting.length === 0) letGo();
      return leftovers;
    },
  };
}
