import { MAX_DOWNSTREAM_BYTES, type Revision } from "../../proto/service.ts";
import { ADDON_TYPES } from "../../shared/api/addon-types/index.ts";
import type { AddonTypeDefinition } from "../../shared/api/addon-types/definition.ts";
import type { ChartSource, PinnedChart } from "../../shared/api/addon-types/helm.ts";
import { typeOf, type Addon, type AddonPayload } from "../../shared/api/addon.ts";
import type { ObjectRule } from "../../shared/api/object-rules.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { errorMessage } from "../../shared/errors.ts";
import { digest } from "../../shared/hash.ts";
import { selects } from "../../shared/kube/label-selector.ts";
import { versionOf, type Metadata } from "../../shared/kube/objects.ts";
import { SECRETS_NAMESPACE } from "../../shared/names.ts";
import { compileTarget } from "../../shared/object-target.ts";
import { substitute, type ClusterInputs } from "../../shared/substitution.ts";
import { pinnedChart, wantedChart, type WantedChart } from "../charts/pins.ts";
import { labelsOf, type Fleet } from "../fleet.ts";
import { routerIDsFor } from "../keepalived/grants.ts";
import { rulesAfter } from "./overrides.ts";
import { resolveBlock } from "./type-block.ts";

/** What one cluster is to be sent for one addon. */
export interface Rendition {
  kind: "desired";
  revision: Revision;
  payload: Buffer;
  cluster: string;
  /** The highest resourceVersion among the Secrets in the payload. */
  secretsVersion: number;
  /** The one in the payload, which the cluster may fetch. */
  chart?: PinnedChart;
}

/** Why a cluster can be sent nothing. It keeps what it has. */
export interface Problem {
  kind: "problem";
  reason: string;
  message: string;
  /** No failure: the hub is at work on it. */
  pending?: boolean;
}

interface Variant {
  kind: "variant";
  type: string;
  definition: AddonTypeDefinition;
  spec: Record<string, unknown>;
  objectRules?: ObjectRule[];
  /** Taken out of the spec: a spoke learns neither where a chart comes from nor how to get there. */
  chartSource?: ChartSource;
  secretNames: string[];
  /** By the names of the Secrets and the chart, which may differ from cluster to cluster. */
  payloads: Map<string, Problem | { kind: "payload"; bytes: Buffer; hash: string; secretsVersion: number }>;
}

/** What one cluster's payload is made from. */
interface Needs {
  kind: "needs";
  variant: Variant;
  inputs: ClusterInputs;
  secretNames: string[];
  chart?: WantedChart;
}

/** The part of an Addon's spec that says what to run, as against where and when. */
export type Content = Omit<Addon["spec"], "clusterSelector" | "rollout" | "dependsOn">;

/** A spec and what it refers to: as they are on the hub, as a revision has them, or as someone proposes them. */
export interface Source {
  spec: Content;
  secret(name: string): { data: Record<string, string>; version: number } | undefined;
  chart(wanted: WantedChart): Problem | { kind: "chart"; chart: PinnedChart };
}

export const problem = (reason: string, message: string): Problem => ({ kind: "problem", reason, message });

// The rest of the message must fit too: a cluster's values can take as much as one object.
const MAX_PAYLOAD_BYTES = MAX_DOWNSTREAM_BYTES - 2 * 2 ** 20;

export function liveSource(fleet: Fleet, spec: Content): Source {
  return {
    spec,
    secret(name) {
      const secret = fleet.secrets.get(`${SECRETS_NAMESPACE}/${name}`);
      return secret && { data: secret.data ?? {}, version: versionOf(secret) };
    },
    chart: ({ pin }) => pinnedChart(fleet, pin),
  };
}

export type Renderer = ReturnType<typeof createRenderer>;

/** Merges, checks, encodes and hashes an addon once for each distinct configuration, not once for each cluster. */
export function createRenderer(fleet: Fleet, name: string, source: Source) {
  const variants = new Map<string, Variant | Problem>();
  const usedSecrets = new Set<string>();

  function needsOf(cluster: SpokeCluster): Needs | Problem {
    const labels = labelsOf(cluster);
    const matching = (source.spec.overrides ?? []).flatMap((override, index) =>
      selects(override.clusterSelector, labels) ? [index] : [],
    );
    const variant = remember(variants, matching.join(), () => mergeVariant(source.spec, matching));
    if (variant.kind === "problem") return variant;

    const inputs: ClusterInputs = { name: cluster.metadata.name, values: cluster.spec?.values ?? {} };
    if (variant.definition.readsClusterLabels) inputs.labels = labels;
    if (variant.type === "keepalived") inputs.routerIDs = routerIDsFor(fleet, name, inputs.name);
    try {
      const secretNames = [...new Set(substitute(variant.secretNames, inputs))];
      for (const secret of secretNames) usedSecrets.add(secret);
      const chart = variant.chartSource && wantedChart(name, variant.chartSource, inputs);
      return { kind: "needs", variant, inputs, secretNames, chart };
    } catch (error) {
      return problem("MissingValue", errorMessage(error));
    }
  }

  function encode({ variant: { type, spec, objectRules }, secretNames }: Needs, chart: PinnedChart | undefined) {
    const { adopt = false, deletionPolicy } = source.spec;
    const secrets: AddonPayload["secrets"] = {};
    let secretsVersion = 0;
    for (const secretName of secretNames) {
      const secret = source.secret(secretName);
      if (!secret)
        return problem("SecretNotFound", `The hub has no Secret ${secretName} in the namespace ${SECRETS_NAMESPACE}`);
      secrets[secretName] = secret.data;
      secretsVersion = Math.max(secretsVersion, secret.version);
    }
    const bytes = Buffer.from(
      JSON.stringify({ type, spec, secrets, chart, adopt, deletionPolicy, objectRules } satisfies AddonPayload),
    );
    if (bytes.length > MAX_PAYLOAD_BYTES) {
      return problem(
        "TooLarge",
        `The addon and its Secrets take ${bytes.length} bytes; the limit is ${MAX_PAYLOAD_BYTES}`,
      );
    }
    return { kind: "payload", bytes, hash: digest(bytes), secretsVersion } as const;
  }

  function render({ uid = "", generation = 0 }: Metadata, cluster: SpokeCluster): Rendition | Problem {
    const needs = needsOf(cluster);
    if (needs.kind === "problem") return needs;
    const pinned = needs.chart && source.chart(needs.chart);
    if (pinned?.kind === "problem") return pinned;
    const chart = pinned?.chart;
    const payload = remember(needs.variant.payloads, JSON.stringify([needs.secretNames, chart?.digest]), () =>
      encode(needs, chart),
    );
    if (payload.kind === "problem") return payload;

    const json = JSON.stringify(needs.inputs);
    const revision = { uid, generation, payloadHash: payload.hash, clusterHash: digest(json) };
    return {
      kind: "desired",
      revision,
      payload: payload.bytes,
      cluster: json,
      secretsVersion: payload.secretsVersion,
      chart,
    };
  }

  return { needsOf, render, hasUsed: (secret: string) => usedSecrets.has(secret) };
}

export function remember<Value>(cache: Map<string, Value>, key: string, make: () => Value): Value {
  const value = cache.get(key) ?? make();
  cache.set(key, value);
  return value;
}

/** Nothing in place of an empty list, so that the payloads of addons without rules keep their hashes. */
function checkedRules(content: Content, matching: number[]): ObjectRule[] | undefined {
  const { field, rules } = rulesAfter(content, matching);
  for (const [index, { target }] of rules.entries()) {
    try {
      compileTarget(target);
    } catch (error) {
      throw new Error(`${field}[${index}].${errorMessage(error)}`);
    }
  }
  return rules.length > 0 ? rules : undefined;
}

function mergeVariant(content: Content, matching: number[]): Variant | Problem {
  const type = typeOf({ spec: content });
  if (!type) return problem("UnknownType", "This hub doesn't know the Addon's type; upgrade the hub");
  const definition = ADDON_TYPES[type] as AddonTypeDefinition;
  const origin = matching.length > 0 ? `With ${matching.map((index) => `overrides[${index}]`).join(", ")}: ` : "";
  try {
    const block = resolveBlock(type, content, matching);
    const { chart, ...spec } = block;
    return {
      kind: "variant",
      type,
      definition,
      spec,
      objectRules: checkedRules(content, matching),
      chartSource: chart as ChartSource | undefined,
      secretNames: definition.secretNames?.(block) ?? [],
      payloads: new Map(),
    };
  } catch (error) {
    return problem("InvalidSpec", origin + errorMessage(error));
  }
}
