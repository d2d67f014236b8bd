import type { TypeLoaders } from "../addons/addon-type.ts";

// Loaded on first use, so that a type costs no memory on the clusters that don't run it.
export const ADDON_TYPES: TypeLoaders = {
  agent: () => import("./upgrade/addon.ts"),
  apiserverMetrics: () => import("./apiserver-metrics/addon.ts"),
  helm: () => import("./helm/addon.ts"),
  keepalived: () => import("./keepalived/addon.ts"),
  manifests: () => import("./manifests/addon.ts"),
  metrics: () => import("./metrics/addon.ts"),
};
