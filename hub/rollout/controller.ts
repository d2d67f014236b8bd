import pMap from "p-map";
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import type { RolloutStatus } from "../../shared/api/rollout-status.ts";
import type { RolloutSpec } from "../../shared/api/rollout.ts";
import { errorMessage } from "../../shared/errors.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { ROLLOUT_ANNOTATION } from "../../shared/names.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import type { HubContext } from "../context.ts";
import { specChanged, specOrLabelsChanged } from "../fleet.ts";
import { readRecord, writeRecord, type HubRecord } from "../records.ts";
import { membersOf } from "./members.ts";
import { plan } from "./planner.ts";
import { policyOf } from "./policy.ts";
import { obey, withoutOldRevisions, withState, type Rollout } from "./record.ts";
import { beginRollout, revise } from "./revise.ts";
import { dropRevisionsExcept, listRevisionOwners } from "./revision-store.ts";
import { rolloutStatus } from "./status.ts";

/** A rollout as of one version of its Addon: how it stands, or why that version has no revision. */
export interface RolloutView {
  uid?: string;
  generation?: number;
  target?: string;
  status?: RolloutStatus;
  trouble?: string;
}

export type Rollouts = ReturnType<typeof leadRollouts>;

/** Between batches of this size, a failure is noticed. */
const PINS_AT_ONCE = 250;
/** A step looks at every cluster, so Addons at rest take far fewer while clusters come and go. */
const SETTLED_PATIENCE = 10;
const BURST_MS_PER_CLUSTER = 0.02;
/** A restore may bring a rollout back before its Addon. */
const STRAY_MS = 3_600_000;
/** The queue's key for finding what a crash left behind. No addon can have this name. */
const SWEEP = "hub.sweep";

const storedIn = (rollout: Rollout | undefined) => rollout?.revisions.map(({ stored }) => stored) ?? [];

/** Takes each Addon with a `rollout` through its waves, by pinning ClusterAddons to revisions. Only the leader runs it. */
export function leadRollouts(context: HubContext, onProgress: (addon: string) => void) {
  const { kube, fleet, log, signal, recordEvent } = context;
  const leadingSince = Date.now();
  const views = new Map<string, RolloutView>();
  /** Addons whose Secrets, charts and clusters have not changed since their target was last checked. */
  const checked = new Set<string>();
  /** Addons that may have stored revisions which no record lists. */
  const littered = new Set<string>();
  const deleted = new Set<string>();
  /** An Addon that has just been given a rollout, as it was before. */
  const lastPlain = new Map<string, Addon>();

  /** Only over the version that was planned from. A ClusterAddon that has changed since wakes the rollout again. */
  async function pin(placement: ClusterAddon | undefined, revisionID: string | null): Promise<void> {
    if (!placement || signal.aborted) return;
    const { name, resourceVersion } = placement.metadata;
    const spec = { revisionID, revisionSince: revisionID && new Date().toISOString() };
    try {
      fleet.placements.observe(await kube.patch(clusterAddons, { name }, { metadata: { resourceVersion }, spec }));
    } catch (error) {
      if (!isApiError(error, 404, 409)) throw error;
    }
  }

  async function upToDate(addon: Addon, stored: Rollout | undefined): Promise<Rollout | undefined> {
    const { name, uid, generation, annotations } = addon.metadata;
    const rollout = stored && obey(stored, annotations?.[ROLLOUT_ANNOTATION] ?? "");
    if (checked.has(name) && rollout?.seen.uid === uid && rollout?.seen.generation === generation) return rollout;
    checked.add(name);
    try {
      return await (rollout ? revise(context, addon, rollout) : beginRollout(context, addon, lastPlain.get(name)));
    } catch (error) {
      views.set(name, { uid, generation, trouble: `The hub can't store the revision: ${errorMessage(error)}` });
      onProgress(name);
      throw error;
    }
  }

  async function step(addon: Addon, spec: RolloutSpec, record: HubRecord<"rollout"> | undefined): Promise<Outcome> {
    const { name, uid, generation } = addon.metadata;
    const current = await upToDate(addon, record?.value);
    if (!current) return void checked.delete(name);
    const policy = policyOf(spec);
    const members = membersOf(context, addon, { rollout: current, policy, leadingSince });
    const abandoned = current.revisions.filter(({ outcome }) => outcome === "RolledBack").map(({ id }) => id);
    const { state, pins, awaiting, wakeAt } = plan(current.state, { policy, members, abandoned, now: Date.now() });
    const next = withoutOldRevisions(withState(current, state), new Set(members.map(({ pinned }) => pinned)));

    if (JSON.stringify(next) !== JSON.stringify(record?.value)) {
      signal.throwIfAborted();
      if (storedIn(record?.value).some((stored) => !storedIn(next).includes(stored))) littered.add(name);
      fleet.records.observe(await writeRecord(kube, "rollout", name, next, record));
    }
    lastPlain.delete(name);
    if (next.seen.generation === generation) {
      const status = rolloutStatus(next, policy, members, awaiting);
      const before = record?.value.state;
      // A change of phase has the Event of its condition.
      if (state.phase === "Progressing" && (before?.target !== state.target || before.wave !== state.wave)) {
        const wave = policy.waves[state.wave]?.name;
        recordEvent(addons, addon, "Normal", "WaveReached", `Revision ${status.revision} has reached the wave ${wave}`);
      }
      views.set(name, { uid, generation, target: state.target, status });
      onProgress(name);
    }

    const placements = new Map(pins.length > 0 ? members.map((member) => [member.name, member.placement]) : []);
    const batch = pins.filter(({ cluster }) => placements.get(cluster)).slice(0, PINS_AT_ONCE);
    await pMap(batch, ({ cluster, revision }) => pin(placements.get(cluster), revision), { concurrency: 16 });
    await tidy(name);
    if (batch.length === PINS_AT_ONCE) queue.add(name);
    return Number.isFinite(wakeAt) ? { againInMs: Math.max(wakeAt - Date.now(), 1) } : undefined;
  }

  async function tidy(name: string): Promise<void> {
    if (!littered.has(name) || signal.aborted) return;
    await dropRevisionsExcept(kube, name, storedIn((await readRecord(kube, "rollout", name))?.value));
    littered.delete(name);
  }

  /** The record goes first: without it no pin means anything. */
  async function retire(name: string, record: HubRecord | undefined): Promise<void> {
    views.delete(name);
    lastPlain.delete(name);
    checked.delete(name);
    if (!record && !littered.has(name)) return;
    littered.add(name);
    if (record) await fleet.deleteRecord(record);
    const pinned = fleet.placements.byIndex("addon", name).filter(({ spec }) => spec.revisionID);
    await pMap(pinned, (placement) => pin(placement, null), { concurrency: 16 });
    await tidy(name);
  }

  async function reconcile(name: string): Promise<Outcome> {
    if (name === SWEEP) {
      for (const owner of await listRevisionOwners(kube)) {
        littered.add(owner);
        queue.add(owner);
      }
      return;
    }
    const [addon, record] = [fleet.addons.get(name), fleet.record("rollout", name)];
    if (deleted.has(name)) {
      await retire(name, record);
      deleted.delete(name);
      return;
    }
    if (!addon) {
      const againInMs = leadingSince + STRAY_MS - Date.now();
      return againInMs > 0 ? { againInMs } : retire(name, record);
    }
    const { uid, generation = 0, deletionTimestamp } = addon.metadata;
    // This cache is behind that of the leader before.
    if (record && record.value.seen.uid === uid && record.value.seen.generation > generation) return;
    if (!addon.spec.rollout) return retire(name, record);
    if (deletionTimestamp) return fleet.placements.byIndex("addon", name).length > 0 ? undefined : retire(name, record);
    return step(addon, addon.spec.rollout, record).catch(async (error: unknown) => {
      checked.delete(name);
      littered.add(name);
      await tidy(name);
      throw error;
    });
  }

  const queue = createWorkQueue({ name: "rollouts", log, signal, reconcile });

  function wake(name: string, delayMs = 0): void {
    const record = fleet.record("rollout", name);
    if (!record && !fleet.addons.get(name)?.spec.rollout) return;
    const waitMs = record?.value.state.phase === "Settled" ? delayMs * SETTLED_PATIENCE : delayMs;
    if (waitMs < 1) queue.add(name);
    else queue.addAfter(name, waitMs);
  }

  function recheckAll(): void {
    checked.clear();
    // Each look takes in every cluster, and such changes come in bursts.
    for (const { metadata } of fleet.addons.list()) wake(metadata.name, fleet.clusters.size() * BURST_MS_PER_CLUSTER);
  }

  const stops = [
    fleet.addons.onChange((current, previous) => {
      const name = (current ?? previous)?.metadata.name ?? "";
      checked.delete(name);
      if (!current && fleet.record("rollout", name)) deleted.add(name);
      if (current?.spec.rollout && previous && !previous.spec.rollout) lastPlain.set(name, previous);
      if (!current) views.delete(name);
    }, specChanged),
    fleet.clusters.onChange(recheckAll, specOrLabelsChanged),
    fleet.secrets.onChange(recheckAll),
    fleet.records.onChange((current, previous) => {
      const { recordKind, name = "" } = current ?? previous ?? {};
      if (recordKind === "chart") recheckAll();
      if (recordKind === "rollout") wake(name);
    }),
    context.revisions.onLoad(wake),
    context.replicas.onLost(recheckAll),
  ];
  signal.addEventListener("abort", () => stops.forEach((stop) => stop()), { once: true });
  queue.add(SWEEP);
  for (const { name } of fleet.recordsOf("rollout")) wake(name);

  return {
    wake,
    /** Nothing until the rollout has taken in this version of the Addon. */
    viewOf({ metadata: { name, uid, generation } }: Addon): RolloutView | undefined {
      const view = views.get(name);
      return view?.uid === uid && view?.generation === generation ? view : undefined;
    },
  };
}
