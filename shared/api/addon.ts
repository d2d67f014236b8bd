import * as z from "zod";
import type { KubeObject } from "../kube/objects.ts";
import { DNS_LABEL } from "../names.ts";
import type { PinnedChart } from "./addon-types/helm.ts";
import { ADDON_TYPE_NAMES, ADDON_TYPES, type AddonTypeName } from "./addon-types/index.ts";
import { conditions } from "./condition.ts";
import { objectRules, type ObjectRule } from "./object-rules.ts";
import { clusterFailure, pendingRemoval, rolloutStatus } from "./rollout-status.ts";
import { rolloutSpec } from "./rollout.ts";
import { labelSelector } from "./selector.ts";
import { UNSET_PATTERN } from "./unset-paths.ts";

/** A type block as stored. It gets its precise type once overrides are merged and the result is checked. */
export type TypeBlock = Record<string, unknown>;

function typeBlocks(adapt: (schema: z.ZodObject) => z.ZodType) {
  const entries = ADDON_TYPE_NAMES.map((name) => [name, adapt(ADDON_TYPES[name].schema).optional()]);
  return Object.fromEntries(entries) as Record<AddonTypeName, z.ZodOptional<z.ZodType<TypeBlock>>>;
}

export const deletionPolicy = z.enum(["Delete", "Purge", "Orphan"]);
export type DeletionPolicy = z.infer<typeof deletionPolicy>;

const override = z.object({
  clusterSelector: labelSelector.describe("The clusters that this override is for."),
  unset: z
    .array(z.string().min(1).max(512).meta({ pattern: UNSET_PATTERN }))
    .max(64)
    .optional()
    .describe(
      'Fields to remove before this override is merged, such as "metrics.proxy". Write a dot in a key as "\\.". A path that names nothing is refused.',
    ),
  objectRules: objectRules.optional().describe("In place of spec.objectRules."),
  // The CRD generator takes defaults, required fields and rules out of whatever is marked partial.
  ...typeBlocks((schema) => schema.meta({ ...schema.meta(), "x-spokewise-partial": true })),
});

const each = (rule: (type: string) => string) => ADDON_TYPE_NAMES.map(rule);

export const addonSpec = z
  .object({
    clusterSelector: labelSelector.describe("The clusters that get this addon, by their labels. {} is every cluster."),
    ...typeBlocks((schema) => schema),
    overrides: z
      .array(override)
      .max(256)
      .optional()
      .describe("Changes for some clusters. They merge deeply and in order; lists are replaced."),
    deletionPolicy: deletionPolicy
      .default("Delete")
      .describe(
        "What removal does. Delete keeps Namespaces, CRDs and PersistentVolumeClaims; Purge also removes those that the addon created; Orphan keeps everything.",
      ),
    adopt: z.boolean().optional().describe("Take over objects that already exist, instead of reporting a conflict."),
    objectRules: objectRules.optional(),
    dependsOn: z
      .array(z.string().max(63).regex(DNS_LABEL))
      .max(32)
      .optional()
      .describe(
        "Addons that must be Available on a cluster before this one is installed there, and that leave after it.",
      ),
    rollout: rolloutSpec.optional(),
  })
  .meta({
    "x-kubernetes-validations": [
      {
        rule: `${each((type) => `(has(self.${type}) ? 1 : 0)`).join(" + ")} == 1`,
        message: `exactly one of these must be set: ${ADDON_TYPE_NAMES.join(", ")}`,
      },
      {
        rule: each((type) => `(has(self.${type}) || !has(oldSelf.${type}))`).join(" && "),
        message: "an Addon can't change its type; make a new Addon",
      },
      {
        rule: `!has(self.overrides) || self.overrides.all(o, ${each((type) => `(has(self.${type}) || !has(o.${type}))`).join(" && ")})`,
        message: "an override must be of the Addon's own type",
        fieldPath: ".overrides",
      },
    ],
  });

export const addonStatus = z.object({
  observedGeneration: z.int().describe("The metadata.generation that this status is about."),
  type: z.string().describe("The name of the type block."),
  clusters: z.int().describe("Clusters that the selector picks."),
  applied: z.int().describe("Of those, the ones that have applied this generation."),
  available: z.int().describe("Of those, the ones where this generation is healthy."),
  degraded: z.int().describe("Of those, the ones that report a failure."),
  unknown: z.int().describe("Of those, the ones that are not connected."),
  removing: z.int().describe("Clusters from which the addon is being removed."),
  failing: z.array(clusterFailure).describe("The first ten degraded clusters. Each ClusterAddon has the detail."),
  rollout: rolloutStatus.optional().describe("With spec.rollout: how far it has come, and which revision runs where."),
  pendingRemoval: pendingRemoval
    .optional()
    .describe("A removal from many clusters, or an edit that deletes much, which waits to be confirmed."),
  conditions: conditions.describe(
    "Applied and Available: true when true of every selected cluster. Valid: false when false of any. With a rollout, RolledOut.",
  ),
});

export interface Addon extends KubeObject {
  spec: z.output<typeof addonSpec>;
  status?: z.output<typeof addonStatus>;
}

/** What the hub sends to every cluster with the same overrides and Secrets. */
export interface AddonPayload {
  type: string;
  /** The type block, merged, checked and with defaults. Per-cluster references are still in it. */
  spec: unknown;
  /** The `data` of each Secret that the spec refers to, by name, in base64. */
  secrets: Record<string, Record<string, string>>;
  /** In place of a `helm` block's `chart`. The agent fetches the archive by its digest. */
  chart?: PinnedChart;
  adopt: boolean;
  deletionPolicy: DeletionPolicy;
  /** After overrides. Missing if there are none. */
  objectRules?: ObjectRule[];
}

export function typeOf(addon: { spec: Partial<Addon["spec"]> }): AddonTypeName | undefined {
  return ADDON_TYPE_NAMES.find((name) => addon.spec[name] !== undefined);
}
