// The removal guard's part for edits: an agent asks before it deletes more than it may decide on its own.
import type { Addon } from "../../shared/api/addon.ts";
import { placementName } from "../../shared/api/resources.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import { isTrue } from "../../shared/kube/conditions.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { changeID } from "../desired/confirmations.ts";
import { UNDECIDED, type Payloads } from "../desired/payloads.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import { entryOf, type RevisionEntry } from "./record.ts";

export interface Edits {
  /** While clusters wait for a confirmation. */
  question?: {
    /** The change for which the first of them waited. Without it, it is another question. */
    change: string;
    generation?: number;
    /** The annotation as it was when the question came up. It may have lain in Git for a year, and is no answer. */
    unheeded: string;
    clusters: number;
    sample: string[];
    /** In the words of the first one's agent. */
    message: string;
  };
  /** One change for each cluster that the confirmed edit has yet to become healthy on. */
  confirmation?: { at: number; revisions: string[]; changes: string[] };
}

/** Stands for the revision of an Addon that has no rollout. */
const AS_IT_IS = "";

/** Asks about the clusters that wait, or takes `annotation` for the answer. Nothing while a revision is being read. */
export function judgeEdits(
  { fleet, payloads }: { fleet: Fleet; payloads: Payloads },
  addon: Addon,
  stored: Edits,
  annotation: string,
): { next: Edits; usesConfirmation: boolean } | undefined {
  const { name, generation } = addon.metadata;
  const rollout = addon.spec.rollout && fleet.record("rollout", name)?.value;
  const clusters = fleet.clusters.list().filter((cluster) => belongsOn(addon, cluster));
  const placementOn = ({ metadata }: SpokeCluster) => fleet.placements.get(placementName(name, metadata.name));
  let isReading = false;

  function changeTo(cluster: SpokeCluster, revision: RevisionEntry | undefined): string | undefined {
    if (addon.spec.rollout && !revision) return undefined;
    const rendition = payloads.render(addon, cluster, revision);
    isReading ||= rendition === UNDECIDED;
    return rendition.kind === "desired" ? changeID(addon, cluster, rendition, revision) : undefined;
  }

  const changesTo = (revisions: string[]) =>
    revisions.flatMap((id) => clusters.flatMap((cluster) => changeTo(cluster, entryOf(rollout, id)) ?? []));

  /** A status doesn't say which values it is about, so this only tells when a whole confirmation has served. */
  function isThrough(cluster: SpokeCluster, revisions: string[]): boolean {
    const placement = placementOn(cluster);
    const { addonGeneration, revisionID = AS_IT_IS, pendingRemoval } = placement?.status ?? {};
    const isCurrent = rollout ? revisions.includes(revisionID) : addonGeneration === generation;
    return isCurrent && !pendingRemoval && isTrue(placement, "Available");
  }

  function stillOf({ at, revisions, changes }: NonNullable<Edits["confirmation"]>): Edits["confirmation"] {
    const present = new Set(changesTo(revisions));
    const kept = changes.filter((change) => present.has(change));
    const hasServed = kept.length === 0 || clusters.every((cluster) => isThrough(cluster, revisions));
    return hasServed ? undefined : { at, revisions, changes: kept };
  }

  const confirmation = stored.confirmation && stillOf(stored.confirmation);
  const confirmed = new Set(confirmation?.changes);
  const waiting = clusters
    .flatMap((cluster) => {
      const asked = placementOn(cluster)?.status?.pendingRemoval;
      const pinned = asked && payloads.pinOf(addon, cluster.metadata.name);
      if (!asked || confirmed.has(asked.change) || asked.change !== changeTo(cluster, pinned)) return [];
      return { ...asked, cluster: cluster.metadata.name, revision: pinned?.id ?? AS_IT_IS };
    })
    .sort((one, other) => (one.cluster < other.cluster ? -1 : 1));
  if (isReading) return undefined;
  const [first] = waiting;
  if (!first) return { next: { confirmation }, usesConfirmation: false };

  const open = waiting.some(({ change }) => change === stored.question?.change) ? stored.question : undefined;
  const { change, unheeded } = open ?? { change: first.change, unheeded: annotation };
  if (annotation === "" || annotation === unheeded) {
    const sample = waiting.slice(0, STATUS_LIMITS.failures).map(({ cluster }) => cluster);
    const question = { change, generation, unheeded, clusters: waiting.length, sample, message: first.message };
    return { next: { question, confirmation }, usesConfirmation: false };
  }
  const asked = [...new Set(waiting.map(({ revision }) => revision))];
  const revisions = [...new Set([...(confirmation?.revisions ?? []), ...asked])];
  const changes = [...new Set([...confirmed, ...changesTo(asked)])];
  return { next: { confirmation: { at: Date.now(), revisions, changes } }, usesConfirmation: true };
}
