import type { Proxy } from "../../../../shared/remote-write/http.ts";
import { secretOf, urlOf, type MetricsInput } from "../endpoints.ts";

/** Every forwarded alert carries its cluster's ID under this label. */
export const CLUSTER_ID_LABEL = "managed_cluster";

const KEYS = ["token", "ca.crt", "tls.crt", "tls.key"] as const;

export interface Alertmanager {
  url: URL;
  credentials: Partial<Record<(typeof KEYS)[number], string>>;
  proxyUrl: string | undefined;
}

export function alertmanagerOf(input: MetricsInput, proxy: Proxy | undefined): Alertmanager | undefined {
  const block = input.spec.alertmanager;
  if (!block) return undefined;
  const url = urlOf("alertmanager", block);
  const secret = secretOf(input, block);
  const credentials = Object.fromEntries(KEYS.flatMap((key) => (secret[key] ? [[key, secret[key].trim()]] : [])));
  if (!credentials["tls.crt"] !== !credentials["tls.key"])
    throw new Error("The Secret of metrics.alertmanager needs both tls.crt and tls.key, or neither");
  return { url, credentials, proxyUrl: proxy && !isExempt(url.hostname, proxy.noProxy) ? proxy.url : undefined };
}

/** Prometheus 2.42 has no `no_proxy` of its own. */
function isExempt(host: string, noProxy: string): boolean {
  const domains = noProxy.split(/[\s,]+/).filter(Boolean);
  return domains.some((domain) => domain === "*" || `.${host}`.endsWith(`.${domain.replace(/^\*?\./, "")}`));
}
