import type { Cursor, Desired, Remove, Revision } from "../../proto/service.ts";
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { placementName } from "../../shared/api/resources.ts";
import { hasFinalizer } from "../../shared/kube/finalizers.ts";
import { versionOf, type Metadata } from "../../shared/kube/objects.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import type { RecordTypes } from "../records.ts";
import type { RevisionEntry } from "../rollout/record.ts";
import { changeID, confirmedChanges } from "./confirmations.ts";
import { dependencyProblem } from "./dependencies.ts";
import { UNDECIDED, type Payloads } from "./payloads.ts";
import type { Problem, Rendition } from "./renderer.ts";

/** Which version of the Addon an order comes from. */
export interface Origin {
  generation: number;
  /** With a rollout. */
  pinned?: RevisionEntry;
}

/** A desired state, with what the agent needs to know beside it. */
export interface DesiredOrder extends Rendition, Origin, Pick<Desired, "confirmed" | "wasInstalled" | "orphanedUids"> {
  versions: Cursor["versions"];
  /** What a confirmation of it would name. Hashed on demand, since few orders need it. */
  change(): string;
}

/** What the hub has to say to one cluster about one addon, with the versions of the objects that say so. */
export type Order =
  | DesiredOrder
  | { kind: "remove"; remove: Remove; versions: Cursor["versions"] }
  | (Problem & Origin);

export const wasInstalled = ({ spec, status }: ClusterAddon) =>
  spec.wasInstalled === true || (status?.objects ?? 0) > 0;

/** Whether this ClusterAddon lets this Addon be sent. */
export function isPlaced(addon: Addon, placement: ClusterAddon | undefined): boolean {
  if (!placement || placement.spec.removal || placement.metadata.deletionTimestamp) return false;
  return hasFinalizer(placement) && placement.spec.addonUIDs.at(-1) === addon.metadata.uid;
}

/** Nothing, unless an object on the hub says so: absence never turns into an order. `held` is what the agent has. */
export function orderFor(
  fleet: Fleet,
  payloads: Payloads,
  name: string,
  spoke: { cluster: string; fingerprint: string },
  held: Pick<Revision, "uid"> | undefined,
): Order | undefined {
  const key = placementName(name, spoke.cluster);
  const placement = fleet.placements.get(key);
  const addon = fleet.addons.get(name);
  if (!placement) {
    const tombstone = fleet.record("tombstone", key);
    if (tombstone?.value.fingerprint !== spoke.fingerprint || outlastsTombstone(fleet, name, spoke)) return undefined;
    const remove = removalOf(tombstone.metadata, tombstone.value, held);
    return { kind: "remove", remove, versions: { records: versionOf(tombstone) } };
  }

  const { spec } = placement;
  const placements = versionOf(placement);
  if (spec.removal) {
    if (outlastsTombstone(fleet, name, spoke)) return undefined;
    // Without waiting for the leader to store it: the spoke may be back before that.
    const deletionPolicy = addon?.spec.deletionPolicy === "Orphan" ? "Orphan" : spec.removal;
    const remove = removalOf(
      placement.metadata,
      { ...spec, deletionPolicy, wasInstalled: wasInstalled(placement) },
      held,
    );
    return { kind: "remove", remove, versions: { placements } };
  }

  const cluster = fleet.clusters.get(spoke.cluster);
  if (!addon || !cluster || !isPlaced(addon, placement) || !belongsOn(addon, cluster)) return undefined;
  const pinned = payloads.pinOf(addon, spoke.cluster);
  const origin = { generation: pinned?.generation ?? addon.metadata.generation ?? 0, pinned };
  const rendition = dependencyProblem(fleet, addon, cluster, held !== undefined) ?? payloads.render(addon, cluster);
  if (rendition === UNDECIDED) return undefined;
  if (rendition.kind === "problem") return { ...rendition, ...origin };
  const versions = {
    addons: versionOf(addon),
    clusters: versionOf(cluster),
    placements,
    secrets: rendition.secretsVersion,
  };
  const change = () => changeID(addon, cluster, rendition, pinned);
  return {
    ...rendition,
    ...origin,
    versions,
    change,
    confirmed: confirmedChanges(fleet, name)?.has(change()) ?? false,
    wasInstalled: wasInstalled(placement),
    orphanedUids: spec.orphanedUIDs ?? [],
  };
}

/** The policy of a later Addon of the name doesn't reach what an earlier one left under Orphan. */
function removalOf(
  { uid: order = "" }: Metadata,
  withdrawal: Omit<RecordTypes["tombstone"], "fingerprint">,
  held: Pick<Revision, "uid"> | undefined,
): Remove {
  const { addon, addonUIDs, orphanedUIDs = [], wasInstalled: installed = false } = withdrawal;
  const deletionPolicy = held && orphanedUIDs.includes(held.uid) ? "Orphan" : withdrawal.deletionPolicy;
  const uids = addonUIDs.filter((uid) => deletionPolicy === "Orphan" || !orphanedUIDs.includes(uid));
  return { addon, order, uids, deletionPolicy, wasInstalled: installed };
}

/** A cluster that returns with several removals to carry out takes the dependents first. */
function outlastsTombstone(fleet: Fleet, name: string, spoke: { cluster: string; fingerprint: string }): boolean {
  return fleet
    .recordsOf("tombstone", spoke.cluster)
    .some(({ value }) => value.fingerprint === spoke.fingerprint && value.outlastedBy?.includes(name));
}
