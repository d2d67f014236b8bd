import * as z from "zod";
import type { KubeObject } from "../kube/objects.ts";
import { deletionPolicy } from "./addon.ts";
import { conditions } from "./condition.ts";

export const clusterAddonSpec = z.object({
  addon: z.string(),
  cluster: z.string(),
  addonUIDs: z
    .array(z.string())
    .describe("The Addon's UID, after those of earlier Addons of its name that the spoke may still hold."),
  orphanedUIDs: z
    .array(z.string())
    .optional()
    .describe("Those of the earlier Addons that were withdrawn under Orphan."),
  wasInstalled: z.boolean().optional().describe("It replaces one whose objects the spoke had yet to remove."),
  revisionID: z.string().optional().describe("With a rollout: the revision that the cluster is sent."),
  revisionSince: z.string().meta({ format: "date-time", description: "When that was decided." }).optional(),
  removal: deletionPolicy.optional().describe("The hub's order to remove the addon from the spoke, and how."),
});

const foreignField = z.object({
  object: z.string(),
  field: z.string(),
  manager: z.string().describe("The field manager that set it."),
  state: z.enum(["Added", "Yielded"]).describe("Added by hand, or yielded to a controller that kept taking it back."),
});

export const clusterAddonStatus = z
  .object({
    conditions: conditions.describe("Applied, Available, Progressing, Degraded and Valid."),
    addonGeneration: z.int().describe("The generation of the Addon that the conditions are about."),
    revision: z.int().describe("With a rollout: the revision that the conditions are about."),
    revisionID: z.string().describe("That revision's ID."),
    objects: z.int().describe("How many objects the addon has on the spoke."),
    failedObjects: z.int().describe("How many of them could not be applied or removed."),
    failures: z.array(z.object({ object: z.string(), message: z.string() })).describe("The first ten of those."),
    foreignFields: z
      .array(foreignField)
      .describe("The first twenty fields of its objects that are not as the addon has them, and are left so."),
    pendingRemoval: z
      .object({
        change: z.string().describe("Identifies the desired state that a confirmation would be for."),
        message: z.string().describe("What the agent would delete."),
      })
      .describe("The agent waits for a confirmation before it goes on with an edit."),
    details: z.looseObject({}).describe("What is particular to the addon's type."),
  })
  .partial();

export interface ClusterAddon extends KubeObject {
  spec: z.output<typeof clusterAddonSpec>;
  status?: z.output<typeof clusterAddonStatus>;
}
