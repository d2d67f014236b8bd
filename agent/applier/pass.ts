import type { DeletionPolicy } from "../../shared/api/addon.ts";
import type { KubeClient } from "../../shared/kube/client.ts";
import type { Discovery } from "./discovery.ts";
import type { Fight } from "./fields/fights.ts";
import type { Owner, Owners } from "./owners.ts";
import type { WatchPass } from "./watches.ts";

/** What the Addon says on how its objects are to be handled. */
export interface Terms {
  adopt: boolean;
  deletionPolicy: DeletionPolicy;
  /** An operator has agreed to the deletions that would otherwise wait. */
  confirmed?: boolean;
}

/** What an owner remembers between passes, in memory only. Each is by `objectId`. */
export interface History {
  /** What the last pass, or the last check, could not write. */
  failed: Set<string>;
  /** When each object was last repaired, a few times back. */
  repairs: Map<string, number[]>;
  fights: Map<string, Fight>;
  /** Additions that `strict` could not remove, and that are not worth another try. */
  tolerated: Map<string, string>;
}

/** What one pass over an owner's objects works with. */
export interface Pass extends Terms {
  kube: KubeClient;
  discovery: Discovery;
  watches: WatchPass;
  owners: Owners;
  owner: Owner;
  history: History;
  /** Every write is a dry run. */
  dryRun: boolean;
}

/** Requests in flight for one owner. */
export const CONCURRENCY = 12;
