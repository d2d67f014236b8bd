import type { Manifest, Resource } from "../../shared/kube/objects.ts";
import { groupKind, objectId } from "./inventory.ts";

export const autoscalers: Resource<Manifest> = {
  apiVersion: "autoscaling/v2",
  kind: "HorizontalPodAutoscaler",
  plural: "horizontalpodautoscalers",
};

export const REPLICAS = "/spec/replicas";

/** If this is an autoscaler: the id of the object that it scales. */
export function scaledBy(object: Manifest): string | undefined {
  if (groupKind(object) !== groupKind(autoscalers)) return undefined;
  const spec = object.spec as { scaleTargetRef?: Partial<Record<"apiVersion" | "kind" | "name", unknown>> } | undefined;
  const { apiVersion, kind, name } = spec?.scaleTargetRef ?? {};
  return objectId({
    apiVersion: typeof apiVersion === "string" ? apiVersion : "apps/v1",
    kind: String(kind),
    name: String(name),
    namespace: object.metadata.namespace,
  });
}
