import type { Addon } from "../../shared/api/addon.ts";
import type { SpokeCluster } from "../../shared/api/spoke-cluster.ts";
import type { HubContext } from "../context.ts";
import { specChanged } from "../fleet.ts";
import type { HubRecord } from "../records.ts";
import { pinnedRevision } from "../rollout/pinned.ts";
import type { RevisionEntry } from "../rollout/record.ts";
import { sourceOf } from "../rollout/revision.ts";
import { createRenderer, liveSource, problem, remember } from "./renderer.ts";
import type { Problem, Renderer, Rendition, Source } from "./renderer.ts";

export interface Payloads {
  /** `revision` is for asking about another than the one that the cluster is pinned to. */
  render(addon: Addon, cluster: SpokeCluster, revision?: RevisionEntry): Rendition | Problem;
  pinOf(addon: Addon, cluster: string): RevisionEntry | undefined;
  /** The Addon, or one of its Secrets, charts, revisions or dependencies, has changed. Returns the way to stop. */
  onChange(handler: (addon: string) => void): () => void;
}

/** For the moment until the leader has pinned a revision and this replica has read it. It is worth no status. */
export const UNDECIDED: Problem = { ...problem("Undecided", "The hub has yet to choose a revision"), pending: true };

const WAITING_FOR_WAVE = { ...problem("WaitingForWave", "The rollout has not reached this cluster"), pending: true };

/** What of a rollout's record bears on what is sent. The rest changes with every cluster that it takes. */
function essenceOf(record: HubRecord | undefined): string {
  const rollout = record && "rolloutOf" in record.value ? record.value : undefined;
  return JSON.stringify([rollout?.revisions, rollout?.state.stable]);
}

/** What each cluster is to be sent: the Addon as it is, or with a rollout, the revision that the cluster is pinned to. */
export function createPayloads({ fleet, revisions }: Pick<HubContext, "fleet" | "revisions">): Payloads {
  /** By addon, and then by revision or, for the Addon as it is, "". */
  const renderers = new Map<string, Map<string, Renderer>>();
  const handlers = new Set<(addon: string) => void>();

  function notify(addon: string): void {
    for (const handler of handlers) handler(addon);
  }

  function invalidate(addon: string): void {
    renderers.delete(addon);
    notify(addon);
  }

  fleet.addons.onChange((current, previous) => {
    const name = (current ?? previous)?.metadata.name ?? "";
    invalidate(name);
    // A cycle can come or go anywhere along a chain.
    const isRewired = current?.spec.dependsOn?.join() !== previous?.spec.dependsOn?.join();
    const affected = isRewired ? fleet.addons.list() : fleet.addons.byIndex("dependency", name);
    for (const { metadata, spec } of affected) if (spec.dependsOn) notify(metadata.name);
  }, specChanged);

  fleet.secrets.onChange((current, previous) => {
    const secret = (current ?? previous)?.metadata.name ?? "";
    const users = [...renderers].filter(([, own]) => [...own.values()].some(({ hasUsed }) => hasUsed(secret)));
    for (const [addon] of users) invalidate(addon);
  });

  fleet.records.onChange((current, previous) => {
    const value = (current ?? previous)?.value;
    if (value && "chartOf" in value) invalidate(value.chartOf);
    if (value && "rolloutOf" in value && essenceOf(current) !== essenceOf(previous)) invalidate(value.rolloutOf);
  });
  revisions.onLoad(invalidate);

  function pinOf({ metadata: { name }, spec }: Addon, cluster: string): RevisionEntry | undefined {
    return spec.rollout ? pinnedRevision(fleet, name, cluster) : undefined;
  }

  function render(
    addon: Addon,
    cluster: SpokeCluster,
    pinned = pinOf(addon, cluster.metadata.name),
  ): Rendition | Problem {
    const { name } = addon.metadata;
    const own = remember(renderers, name, () => new Map<string, Renderer>());
    const renderFrom = (key: string, source: () => Source) =>
      remember(own, key, () => createRenderer(fleet, name, source())).render(addon.metadata, cluster);
    if (!addon.spec.rollout) return renderFrom("", () => liveSource(fleet, addon.spec));

    if (!pinned) {
      const state = fleet.record("rollout", name)?.value.state;
      return state && !state.stable ? WAITING_FOR_WAVE : UNDECIDED;
    }
    const revision = revisions.get(name, pinned);
    if (revision === "lost")
      return problem(
        "RevisionLost",
        `The hub's ControllerRevision ${pinned.stored}, or a Secret of it, has been deleted`,
      );
    return revision ? renderFrom(pinned.stored, () => sourceOf(fleet, revision)) : UNDECIDED;
  }

  return {
    render,
    pinOf,
    onChange(handler) {
      handlers.add(handler);
      return () => handlers.delete(handler);
    },
  };
}
