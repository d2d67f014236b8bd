import * as z from "zod";

export const clusterFailure = z.object({ cluster: z.string(), reason: z.string(), message: z.string() });

const wave = z.object({
  name: z.string(),
  clusters: z.int(),
  succeeded: z.int().describe("Those on which the spec's revision is healthy."),
  updating: z.int().describe("Those that count against maxConcurrent."),
  failed: z.int(),
  skipped: z.int().describe("Those that are offline, held, or waiting for a dependency."),
});

const revision = z.object({
  revision: z.int(),
  name: z.string().describe("Its ControllerRevision in spokewise-hub."),
  createdAt: z.string().meta({ format: "date-time" }),
  change: z.string().describe("What sets it apart from the one before."),
  outcome: z.enum(["Pending", "Succeeded", "RolledBack", "Superseded"]),
  clusters: z.int().describe("How many clusters last reported this revision."),
  sample: z.array(z.string()).describe("The first ten of those. Each ClusterAddon has status.revision."),
});

export const rolloutStatus = z.object({
  phase: z.enum(["Progressing", "Paused", "RollingBack", "RolledBack", "Complete"]),
  message: z.string().describe("What the rollout is doing or waiting for, or why it stopped."),
  revision: z.int().describe("The revision that the spec stands for."),
  stableRevision: z.int().describe("The one that the fleet last settled on, or 0."),
  wave: z.int().describe("The wave that the rollout has reached, from 1."),
  waves: z.array(wave),
  failures: z.array(clusterFailure).describe("The first ten clusters on which the revision failed."),
  revisions: z.array(revision).describe("Oldest first."),
  request: z.string().describe("The last value of the annotation spokewise.dev/rollout that the hub has acted on."),
  refusal: z.string().describe("Why it refused that request, if it did."),
});

export const pendingRemoval = z.object({
  clusters: z.int(),
  sample: z.array(z.string()).describe("The first ten of them."),
  edit: z.boolean().optional().describe("The addon is to stay on them: what waits is an edit that deletes objects."),
  message: z.string(),
});

export type RolloutStatus = z.output<typeof rolloutStatus>;
export type ClusterFailure = z.output<typeof clusterFailure>;
export type PendingRemoval = z.output<typeof pendingRemoval>;
