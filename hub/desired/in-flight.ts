import type { Addon } from "../../shared/api/addon.ts";
import { placementName } from "../../shared/api/resources.ts";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { FETCHING_CHART } from "../charts/pins.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import { pinnedRevision } from "../rollout/pinned.ts";
import { REVISION_NOT_STORED } from "../rollout/record.ts";
import { dependencyProblem } from "./dependencies.ts";
import { isPlaced } from "./orders.ts";
import { UNDECIDED, type Payloads } from "./payloads.ts";

/**
 * Whether the hub is merely at work on what this cluster is to have of an addon. A failure, or a wait for a wave or a
 * dependency, doesn't count: it may never end, and the agent puts off its deletions meanwhile.
 */
export function isInFlight(fleet: Fleet, payloads: Payloads, name: string, spoke: string, installed: boolean): boolean {
  const [addon, cluster] = [fleet.addons.get(name), fleet.clusters.get(spoke)];
  if (!addon || !cluster || !belongsOn(addon, cluster)) return false;
  if (dependencyProblem(fleet, addon, cluster, installed)) return false;
  if (addon.spec.rollout) {
    const rolledOut = findCondition(addon, "RolledOut");
    const isStuck = rolledOut?.reason === REVISION_NOT_STORED;
    if (isStuck && rolledOut.observedGeneration === addon.metadata.generation) return false;
    if (awaitsPin(fleet, addon, spoke)) return true;
  }
  const rendition = payloads.render(addon, cluster);
  if (rendition.kind === "problem") return rendition === UNDECIDED || rendition.reason === FETCHING_CHART;
  return !isPlaced(addon, fleet.placements.get(placementName(name, spoke)));
}

/** The leader has yet to take in the latest edit, or has chosen this cluster for it and has yet to pin it. */
function awaitsPin(fleet: Fleet, { metadata: { name, uid, generation = 0 } }: Addon, cluster: string): boolean {
  const rollout = fleet.record("rollout", name)?.value;
  if (!rollout || rollout.seen.uid !== uid || rollout.seen.generation < generation) return true;
  const { phase, paused, target, updating } = rollout.state;
  const pinned = pinnedRevision(fleet, name, cluster);
  if (phase !== "Progressing" || paused || pinned?.id === target) return false;
  // One that is still busy with an earlier revision counts as updating too, whatever its wave.
  const isFree = !pinned || isTrue(fleet.placements.get(placementName(name, cluster)), "Available");
  return isFree && updating.includes(cluster);
}
