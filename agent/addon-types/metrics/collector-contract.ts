// What the agent and a collector tell each other. Both go through the API server, where a watch delivers a change at
// once; a mounted volume would take a minute.
import type { ConfigMap } from "../../../shared/kube/resources.ts";
import type { HttpEndpoint, Proxy } from "../../../shared/remote-write/http.ts";

/** In the Secret that has the collector's name. It is one document, so that a URL never meets another's credentials. */
export const CONFIG_KEY = "config.json";
/** In the ConfigMap of `statusName`. */
export const STATUS_KEY = "status.json";

export const statusName = (collector: string) => `${collector}-status`;

export interface Source extends HttpEndpoint {
  /** Send the pod's own token. */
  useServiceAccount?: boolean;
}

export interface HubReceiver {
  addresses: string[];
  ca: string;
  /** Missing until the agent has obtained them. */
  certificate?: string;
  key?: string;
  proxy?: Proxy;
}

export interface RecordingRule {
  record: string;
  expr: string;
}

export interface CollectRule {
  name: string;
  expr: string;
  forMs: number;
  /** They may hold `{{ $labels.NAME }}`. */
  selectors: string[];
}

/** An allowlist, merged and fitted to one cluster. */
export interface Selection {
  /** With their braces. */
  selectors: string[];
  renames: Record<string, string>;
  recordingRules: RecordingRule[];
  collectRules: CollectRule[];
}

export interface ClusterIdentity {
  name: string;
  id: string;
  /** "SNO", or empty. */
  type: string;
  /** On a HyperShift management cluster: the hosted clusters' names, by ID. */
  hosted?: Record<string, string>;
}

export interface CollectorConfig extends Selection {
  /** A new one starts a cycle at once, and the collector's status counts only if it names this one. */
  revision: string;
  intervalMs: number;
  workers: number;
  scrapeSizeLimitBytes: number;
  spoolBytes: number;
  cluster: ClusterIdentity;
  source: Source;
  /** Where rules are evaluated. */
  querySource: Source;
  receiver: { hub: HubReceiver } | { direct: HttpEndpoint };
  /** Serve the collector's own metrics over TLS, to clients of this CA only. */
  serving?: { cert: string; key: string; ca: string };
}

/** The cause of a failure that a new certificate may cure. */
export const CERTIFICATE_REFUSED = "certificate";

export interface CollectorStatus {
  revision: string;
  reason: "ForwardSuccessful" | "ForwardFailed";
  /** The kinds of trouble. The status is written again when these change, and not when only the message would. */
  causes: string[];
  message: string;
}

/** Undefined until the collector has written one, and if someone has put something else there. */
export function readStatus(configMap: Pick<ConfigMap, "data"> | undefined): CollectorStatus | undefined {
  try {
    const status = JSON.parse(configMap?.data?.[STATUS_KEY] ?? "") as CollectorStatus;
    return Array.isArray(status.causes) ? status : undefined;
  } catch {
    return undefined;
  }
}
