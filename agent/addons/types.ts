import { PlanError, type AddonType, type AgentServices } from "./addon-type.ts";

// Loaded on first use, so that a type costs no memory on the clusters that don't run it.
const LOADERS = new Map<string, () => Promise<{ addonType: AddonType }>>([
  ["agent", () => import("../addon-types/upgrade/addon.ts")],
  ["apiserverMetrics", () => import("../addon-types/apiserver-metrics/addon.ts")],
  ["helm", () => import("../addon-types/helm/addon.ts")],
  ["keepalived", () => import("../addon-types/keepalived/addon.ts")],
  ["manifests", () => import("../addon-types/manifests/addon.ts")],
  ["metrics", () => import("../addon-types/metrics/addon.ts")],
]);

export async function loadAddonType(
  type: string,
  allowed: readonly string[],
  cluster: string,
): Promise<AddonType<unknown>> {
  const load = LOADERS.get(type);
  if (!load) throw new PlanError("UnknownType", `This agent doesn't know the addon type ${type}; upgrade the agent`);
  if (!allowed.includes(type)) {
    const command = `spokewise enroll ${cluster} --spoke-context CONTEXT --allow ${[...allowed, type].join(",")}`;
    throw new PlanError("TypeNotAllowed", `This cluster doesn't allow ${type} addons. To allow them, run: ${command}`);
  }
  // The hub has checked the spec against this type's schema.
  return (await load()).addonType as AddonType<unknown>;
}

/** Keepalived groups that were made on the spoke are run also after their addon has gone. */
export async function resumeControllers(services: AgentServices, allowed: readonly string[]): Promise<void> {
  const hasGroups = [...services.store.loaded.keys()].some((name) => name.startsWith("keepalived."));
  if (hasGroups && allowed.includes("keepalived"))
    (await import("../addon-types/keepalived/controller.ts")).controllerOf(services);
}
