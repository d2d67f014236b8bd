// The addresses and credentials that a spec names, checked now that this cluster's values are in them.
import { validateHeaderName, validateHeaderValue } from "node:http";
import { createSecureContext } from "node:tls";
import type { MetricsSpec } from "../../../shared/api/addon-types/metrics.ts";
import { errorMessage } from "../../../shared/errors.ts";
import { decodeSecretData } from "../../../shared/kube/resources.ts";
import { withCredentials, type HttpEndpoint, type Proxy } from "../../../shared/remote-write/http.ts";
import type { AddonInput } from "../../addons/addon-type.ts";

export type MetricsInput = AddonInput<MetricsSpec>;

interface Block {
  url: string;
  headers?: Record<string, string>;
  secretRef?: { name: string };
}

export function secretOf({ secrets }: MetricsInput, { secretRef }: Block): Record<string, string> {
  return decodeSecretData({ data: secretRef && secrets[secretRef.name] });
}

export function urlOf(field: string, { url }: Block): URL {
  const parsed = URL.parse(url);
  // The value stays out of the message: it may hold a password.
  if (parsed && /^https?:$/.test(parsed.protocol) && !parsed.username && !parsed.password) return parsed;
  throw new Error(`metrics.${field}.url must look like https://host[:port][/path], with credentials in secretRef`);
}

export function endpointOf(input: MetricsInput, field: string, block: Block): HttpEndpoint {
  const url = urlOf(field, block).href;
  try {
    const endpoint = withCredentials({ url, headers: block.headers }, secretOf(input, block));
    for (const [name, value] of Object.entries(endpoint.headers ?? {})) {
      validateHeaderName(name);
      validateHeaderValue(name, value);
    }
    if (endpoint.tls?.cert) createSecureContext(endpoint.tls);
    return endpoint;
  } catch (error) {
    throw new Error(`The headers or the Secret of metrics.${field} can't be used: ${errorMessage(error)}`);
  }
}

export function proxyOf(input: MetricsInput): Proxy | undefined {
  const { proxy } = input.spec;
  if (!proxy) return undefined;
  const url = urlOf("proxy", proxy);
  if (url.protocol !== "http:") throw new Error("metrics.proxy.url must begin with http://");
  const { username = "", password = "" } = secretOf(input, proxy);
  url.username = encodeURIComponent(username.trim());
  url.password = encodeURIComponent(password.trim());
  return { url: url.href, noProxy: proxy.noProxy ?? "" };
}
