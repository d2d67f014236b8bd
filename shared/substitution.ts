import type { RouterIDGrant } from "./api/addon-types/keepalived.ts";
import { isMap } from "./json.ts";

/** What differs from cluster to cluster in an addon's desired state. */
export interface ClusterInputs {
  name: string;
  values: Record<string, string>;
  /** Sent only to addon types that read them. */
  labels?: Record<string, string>;
  /** For keepalived addons. They follow the spoke's requests, so a change to them is no change of the operator's. */
  routerIDs?: (RouterIDGrant & { group: string })[];
}

const REFERENCE = /\$\$\{|\$\{(?:cluster\.name|values\.([^${}]+))\}/g;

/**
 * Replaces `${values.KEY}` and `${cluster.name}` in every string and key of parsed data. `$${` gives `${`.
 * What is put in is never read again, so a value stays text. Throws on a key that the cluster lacks.
 */
export function substitute<T>(data: T, cluster: ClusterInputs): T {
  const replace = (text: string) =>
    text.replace(REFERENCE, (match, key: string | undefined) => {
      if (match === "$${") return "${";
      if (key === undefined) return cluster.name;
      const value = Object.hasOwn(cluster.values, key) ? cluster.values[key] : undefined;
      if (value === undefined)
        throw new Error(`SpokeCluster ${cluster.name} has no spec.values.${key}, which the addon uses`);
      return value;
    });
  const walk = (node: unknown): unknown => {
    if (typeof node === "string") return replace(node);
    if (Array.isArray(node)) return node.map(walk);
    if (!isMap(node)) return node;
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [replace(key), walk(value)]));
  };
  return walk(data) as T;
}
