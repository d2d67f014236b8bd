import type { KubeClient } from "../shared/kube/client.ts";
import type { EventRecorder } from "../shared/kube/events.ts";
import type { Logger } from "../shared/log.ts";
import type { Payloads } from "./desired/payloads.ts";
import type { Fleet } from "./fleet.ts";
import type { Replicas } from "./replicas.ts";
import type { Rollouts } from "./rollout/controller.ts";
import type { RemovalGuard } from "./rollout/removal-guard.ts";
import type { RevisionCache } from "./rollout/revision-cache.ts";
import type { HubSettings } from "./settings.ts";

/** What every part of a hub replica works with. */
export interface HubContext {
  kube: KubeClient;
  log: Logger;
  /** For the leader's controllers, it also aborts when the term ends. */
  signal: AbortSignal;
  settings: HubSettings;
  fleet: Fleet;
  replicas: Replicas;
  revisions: RevisionCache;
  payloads: Payloads;
  recordEvent: EventRecorder;
}

export interface LeaderContext extends HubContext {
  isUninstalling(): Promise<boolean>;
  /** ClusterAddons that are being made. Their Addon and SpokeCluster must outlast that. */
  creating: Set<string>;
  rollouts: Rollouts;
  removalGuard: RemovalGuard;
}
