import type { KubeClient } from "../../shared/kube/client.ts";
import type { ObjectName } from "../../shared/kube/objects.ts";
import { configMaps, type ConfigMap } from "../../shared/kube/resources.ts";
import { ONLY_IF_ABSENT } from "./apply.ts";

export type Amend = ReturnType<typeof createAmend>;

/**
 * Writes a ConfigMap in which an addon owns only part of a value, which server-side apply can't express. It leaves
 * no mark and no inventory, so the addon's clean-up must undo it. It fails with 409 if `read` is out of date.
 * `data` is merged in, with null removing a key; "delete" removes the ConfigMap.
 */
export function createAmend(kube: KubeClient) {
  return async (at: ObjectName, read: ConfigMap | undefined, data: Record<string, string | null> | "delete") => {
    const { uid, resourceVersion = ONLY_IF_ABSENT } = read?.metadata ?? {};
    if (data === "delete") await kube.delete(configMaps, { ...at, uid }, resourceVersion);
    else if (read) await kube.patch(configMaps, at, { metadata: { resourceVersion }, data });
    else {
      // Unlike a POST, an apply is authorized with the object's name.
      const created = { metadata: { ...at, resourceVersion }, data: data as ConfigMap["data"] };
      await kube.apply(configMaps, created, { manager: "spokewise" });
    }
  };
}
