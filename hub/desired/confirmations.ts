// What an operator's confirmation is bound to: one cluster's desired state, as of one edit.
import type { Addon } from "../../shared/api/addon.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { digest } from "../../shared/hash.ts";
import type { Fleet } from "../fleet.ts";
import type { RevisionEntry } from "../rollout/record.ts";
import type { Rendition } from "./renderer.ts";

const lookups = new WeakMap<string[], Set<string>>();

/** The versions are in it so that a later edit which brings the same content back is another change. */
export function changeID(addon: Addon, cluster: SpokeCluster, rendition: Rendition, pinned?: RevisionEntry): string {
  const { revision, secretsVersion } = rendition;
  const versions = [addon.metadata.uid, addon.metadata.generation, cluster.metadata.generation, secretsVersion];
  return digest([...versions, pinned?.id, revision.payloadHash, revision.clusterHash].join()).slice(0, 16);
}

/** The IDs of the addon's changes that are confirmed and not yet through. Nearly always there are none. */
export function confirmedChanges(fleet: Fleet, addon: string): Set<string> | undefined {
  const changes = fleet.record("withdrawals", addon)?.value.confirmation?.changes;
  if (changes && !lookups.has(changes)) lookups.set(changes, new Set(changes));
  return changes && lookups.get(changes);
}
