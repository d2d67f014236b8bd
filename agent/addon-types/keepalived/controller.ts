// The cluster's one group controller. It runs while there is a keepalived addon, or a group from when there was one.
import { isDeepStrictEqual } from "node:util";
import type { KeepalivedGroup } from "../../../shared/api/keepalived-group.ts";
import { createEventRecorder } from "../../../shared/kube/events.ts";
import { objectKey, type KubeObject } from "../../../shared/kube/objects.ts";
import { services } from "../../../shared/kube/resources.ts";
import { createWorkQueue, type Outcome } from "../../../shared/work-queue.ts";
import { PlanError, type AddonContext, type AgentServices } from "../../addons/addon-type.ts";
import { addressesOf, GROUP_ANNOTATION, watchCluster, type ClusterView, type Service } from "./cluster-view.ts";
import { keepDefinition } from "./definition.ts";
import { quoted } from "./layout/directives.ts";
import { GROUP_RECORDS, runGroup, type GroupRecord, type RunningGroup } from "./running-group.ts";

export type Controller = ReturnType<typeof startController>;

const differs = (one: KubeObject, other: KubeObject) =>
  !isDeepStrictEqual(one, { ...other, metadata: { ...other.metadata, resourceVersion: one.metadata.resourceVersion } });

/** What of a group bears on the others. */
const claimsOf = (group: KeepalivedGroup | undefined) => [
  group?.spec,
  group?.metadata.annotations,
  group?.status?.routerIDs,
  group?.status?.metricsPort,
  group?.status?.vips?.map(({ address }) => address),
];

/** `onStop` is called when it has nothing left to do. */
export function startController({ kube, store, applier, image, hub, log }: AgentServices, onStop: () => void) {
  const ending = new AbortController();
  const { signal } = ending;
  const addons = new Map<AddonContext, { adopt: boolean }>();
  const running = new Map<string, RunningGroup>();
  const recordEvent = createEventRecorder(kube, log, "spokewise-agent");
  const adopt = () => [...addons.values()].some((addon) => addon.adopt);
  const replanAddons = () => addons.forEach((_, addon) => addon.replan());
  let view: ClusterView | undefined;
  let membersImage = image.name;
  /** Why no group can be run, while none can. */
  let obstacle: unknown = new PlanError("Waiting", "The group controller is starting", "Progressing");

  // One at a time, so that each group sees the router IDs and addresses that the one before has taken.
  const queue = createWorkQueue({ name: "keepalived", log, signal, concurrency: 1, maxBackoffMs: 15_000, reconcile });
  const start = createWorkQueue({ name: "keepalived-start", log, signal, maxBackoffMs: 15_000, reconcile: prepare });
  const define = keepDefinition({ kube, log, signal, applier, replan: () => start.add("") });
  const wakeAll = () => running.forEach((_, key) => queue.add(key));

  function open(cluster: ClusterView, record: GroupRecord): RunningGroup {
    const wakeAfter = (ms: number) => (ms > 0 ? queue.addAfter(record.key, ms) : queue.add(record.key));
    const group = runGroup({ kube, store, applier, image, hub, log, view: cluster, adopt, wakeAfter }, record);
    running.set(record.key, group);
    return group;
  }

  function stopIfUnused(): void {
    if (addons.size + running.size > 0 || signal.aborted) return;
    ending.abort();
    onStop();
  }

  async function reconcile(key: string): Promise<void> {
    if (!view || obstacle) return;
    const group = view.groups.get(key);
    if (group && !group.metadata.deletionTimestamp)
      return (running.get(key) ?? open(view, { key, inventory: [] })).converge(group);
    if (await running.get(key)?.dismantle()) running.delete(key);
    stopIfUnused();
  }

  function serviceChanged(now: Service | undefined, before: Service | undefined): void {
    // The group that it leaves goes first, so that the address is free for the one that it joins.
    for (const key of [before?.group, now?.group]) if (key && running.has(key)) queue.add(key);
    if (now?.group && now.group !== before?.group && !/^[^/\s]+\/[^/\s]+$/.test(now.group))
      recordEvent(
        services,
        now,
        "Warning",
        "InvalidAnnotation",
        `${GROUP_ANNOTATION} must be NAMESPACE/GROUP, not ${quoted(now.group)}`,
      );
    const freed = before && addressesOf(before).some((address) => !now || !addressesOf(now).includes(address));
    if (!freed) return;
    for (const { metadata, spec } of view?.groups.list() ?? []) if (spec?.addressPool) queue.add(objectKey(metadata));
  }

  function watch(): ClusterView {
    const cluster = watchCluster({ kube, log, signal });
    cluster.services.onChange(serviceChanged, differs);
    cluster.nodes.onChange(wakeAll, differs);
    cluster.groups.onChange((now, before) => {
      queue.add(objectKey((now ?? before)?.metadata ?? { name: "" }));
      if (!isDeepStrictEqual(claimsOf(now), claimsOf(before))) wakeAll();
      replanAddons();
    });
    const records = store.open(GROUP_RECORDS);
    for (const record of records.keys().flatMap((key) => records.get(key) ?? [])) open(cluster, record);
    return cluster;
  }

  async function prepare(): Promise<Outcome> {
    const before = obstacle;
    try {
      await define(adopt());
      view ??= watch();
      await view.ready();
      obstacle = undefined;
      for (const { metadata } of view.groups.list()) queue.add(objectKey(metadata));
      wakeAll();
    } catch (error) {
      obstacle = error;
      if (!(error instanceof PlanError)) throw error;
      // No event tells when discovery has caught up with the CRD.
      if (error.state === "Progressing") return { againInMs: 100 };
    } finally {
      if (String(obstacle) !== String(before)) replanAddons();
    }
  }
  start.add("");

  return {
    /** Keeps the controller running for an addon, and returns the cluster's groups. Throws if none can be run. */
    async groupsFor(addon: AddonContext, wishes: { adopt: boolean }): Promise<KeepalivedGroup[]> {
      if (!addons.has(addon)) {
        addon.signal.addEventListener("abort", () => (addons.delete(addon), replanAddons(), stopIfUnused()), {
          once: true,
        });
        replanAddons();
      }
      if (addons.get(addon)?.adopt !== wishes.adopt) start.add("");
      // It changes when an upgraded agent passes its trial.
      if (membersImage !== image.name) wakeAll();
      membersImage = image.name;
      addons.set(addon, wishes);
      await start.idle();
      if (obstacle) throw obstacle;
      return view?.groups.list() ?? [];
    },
    hasAddon: (name: string | undefined) => [...addons.keys()].some((addon) => addon.name === name),
  };
}
