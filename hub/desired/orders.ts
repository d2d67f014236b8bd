import type { Cursor, Remove } from "../../proto/service.ts";
import { placementName } from "../../shared/api/resources.ts";
import { hasFinalizer } from "../../shared/kube/finalizers.ts";
import { versionOf } from "../../shared/kube/objects.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import type { RevisionEntry } from "../rollout/record.ts";
import { dependencyProblem } from "./dependencies.ts";
import { UNDECIDED, type Payloads } from "./payloads.ts";
import type { Problem, Rendition } from "./renderer.ts";

/** Which version of the Addon an order comes from. */
export interface Origin {
  generation: number;
  /** With a rollout. */
  pinned?: RevisionEntry;
}

/** What the hub has to say to one cluster about one addon, with the versions of the objects that say so. */
export type Order =
  | (Rendition & Origin & { versions: Cursor["versions"] })
  | { kind: "remove"; remove: Remove; versions: Cursor["versions"] }
  | (Problem & Origin);

/** Nothing, unless an object on the hub says so: absence never turns into an order. */
export function orderFor(
  fleet: Fleet,
  payloads: Payloads,
  name: string,
  spoke: { cluster: string; fingerprint: string },
  installed = true,
): Order | undefined {
  const key = placementName(name, spoke.cluster);
  const placement = fleet.placements.get(key);
  if (!placement) {
    const tombstone = fleet.record("tombstone", key);
    if (tombstone?.value.fingerprint !== spoke.fingerprint || outlastsTombstone(fleet, name, spoke)) return undefined;
    const { addonUIDs: uids, deletionPolicy } = tombstone.value;
    return {
      kind: "remove",
      remove: { addon: name, order: tombstone.metadata.uid ?? "", uids, deletionPolicy, wasInstalled: false },
      versions: { records: versionOf(tombstone) },
    };
  }

  const { addonUIDs: uids, removal: deletionPolicy } = placement.spec;
  const placements = versionOf(placement);
  if (deletionPolicy) {
    if (outlastsTombstone(fleet, name, spoke)) return undefined;
    return {
      kind: "remove",
      remove: { addon: name, order: placement.metadata.uid ?? "", uids, deletionPolicy, wasInstalled: false },
      versions: { placements },
    };
  }

  const addon = fleet.addons.get(name);
  const cluster = fleet.clusters.get(spoke.cluster);
  const guarded = hasFinalizer(placement) && !placement.metadata.deletionTimestamp;
  if (!addon || !cluster || !guarded || uids.at(-1) !== addon.metadata.uid || !belongsOn(addon, cluster))
    return undefined;
  const pinned = payloads.pinOf(addon, spoke.cluster);
  const origin = { generation: pinned?.generation ?? addon.metadata.generation ?? 0, pinned };
  const rendition = dependencyProblem(fleet, addon, cluster, installed) ?? payloads.render(addon, cluster);
  if (rendition === UNDECIDED) return undefined;
  if (rendition.kind === "problem") return { ...rendition, ...origin };
  const versions = {
    addons: versionOf(addon),
    clusters: versionOf(cluster),
    placements,
    secrets: rendition.secretsVersion,
  };
  return { ...rendition, ...origin, versions };
}

/** A cluster that returns with several removals to carry out takes the dependents first. */
function outlastsTombstone(fleet: Fleet, name: string, spoke: { cluster: string; fingerprint: string }): boolean {
  return fleet
    .recordsOf("tombstone", spoke.cluster)
    .some(({ value }) => value.fingerprint === spoke.fingerprint && value.outlastedBy?.includes(name));
}
