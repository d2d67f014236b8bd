// What the agent, its chart and the adapter must agree on.
import type { ApiserverMetricsSpec } from "../../../shared/api/addon-types/apiserver-metrics.ts";

export const NAMESPACE = "spokewise-apiserver-metrics";
export const NAME = "apiserver-metrics";
export const API_GROUP = "custom.metrics.k8s.io";
export const API_VERSION = "v1beta2";
export const API_PORT = 8443;
export const TLS_DIR = "/etc/spokewise/tls";

/** The adapter gets it as JSON, in SPOKEWISE_SETTINGS. */
export type AdapterSettings = Omit<
  ApiserverMetricsSpec,
  "replicas" | "adapterLabels" | "resources" | "nodeSelector" | "tolerations"
>;
