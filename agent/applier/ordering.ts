import { groupOf } from "../../shared/kube/objects.ts";
import { AGENT_NAMESPACE, HUB_NAMESPACE } from "../../shared/names.ts";
import { DEFINITION, groupKind, type InventoryEntry, type ObjectIdentity } from "./inventory.ts";

const CONTAINERS = new Set(["Namespace", DEFINITION]);
const DATA = new Set([...CONTAINERS, "PersistentVolumeClaim", "PersistentVolume"]);
const BINDINGS = new Set(["RoleBinding.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io"]);
const WORKLOAD_GROUPS = new Set(["apps", "batch", "autoscaling"]);
const INTERCEPTING_GROUPS = new Set(["admissionregistration.k8s.io", "apiregistration.k8s.io"]);

/**
 * What an object needs comes before it. Webhooks come last, since one whose pod isn't up yet would refuse the rest,
 * and custom resources after workloads, so that in reverse their operator is still there to finalize them. An
 * aggregated role goes before its parts do, or Kubernetes would write it back as it takes their rules out.
 */
function tierOf(object: InventoryEntry): number {
  const kind = groupKind(object);
  const group = groupOf(object.apiVersion);
  if (CONTAINERS.has(kind)) return 0;
  if (object.aggregated) return 1.5;
  if (BINDINGS.has(kind)) return 2;
  if (WORKLOAD_GROUPS.has(group) || kind === "Pod") return 3;
  if (INTERCEPTING_GROUPS.has(group)) return 5;
  const builtIn = !group.includes(".") || group.endsWith(".k8s.io");
  return builtIn ? 1 : 4;
}

/** Groups objects in the order of creation. Those of one group don't depend on each other. */
export function inTiers<T extends InventoryEntry>(objects: Iterable<T>): T[][] {
  return [...Map.groupBy(objects, tierOf)].sort(([one], [other]) => one - other).map(([, tier]) => tier);
}

/** Deleting one of these destroys more than the addon put there. */
export function holdsData(object: ObjectIdentity): boolean {
  return DATA.has(groupKind(object));
}

/** Other objects exist under it, and go with it. */
export function isContainer(object: ObjectIdentity): boolean {
  return CONTAINERS.has(groupKind(object));
}

/** The agent can't do without it, nor a hub on the same cluster. An addon may adopt one, but never deletes it. */
export function isAgentsOwn({ kind, name, namespace, adopted }: InventoryEntry): boolean {
  const isRights = /^ClusterRole(Binding)?$/.test(kind);
  if (/^spokewise-agent(-unrestricted|-credentials)?$/.test(name))
    return namespace === AGENT_NAMESPACE || isRights || kind === "Namespace";
  if (!adopted) return false;
  if (isRights) return name.startsWith("spokewise-") || name === "cluster-admin";
  return (
    [AGENT_NAMESPACE, HUB_NAMESPACE].includes(namespace ?? "") ||
    (namespace !== undefined && name.startsWith("spokewise-agent"))
  );
}
