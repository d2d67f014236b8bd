import { isDeepStrictEqual } from "node:util";
import {
  keepalivedGroups,
  type GroupStatus,
  type KeepalivedGroup,
  type Refusal,
  type VipStatus,
} from "../../../shared/api/keepalived-group.ts";
import { createEventRecorder } from "../../../shared/kube/events.ts";
import { configMaps, services } from "../../../shared/kube/resources.ts";
import { PlanError, type AgentServices } from "../../addons/addon-type.ts";
import { watchFacts, type Facts } from "../../addons/facts.ts";
import { errorOutcome, removalOutcome, syncOutcome } from "../../addons/report.ts";
import type { InventoryEntry } from "../../applier/inventory.ts";
import type { DocumentKind } from "../../state/documents.ts";
import { OWNER_PREFIX, ownerOf, type ClusterView, type Service } from "./cluster-view.ts";
import { readMembers, type Members } from "./group-facts.ts";
import { planGroup, type GroupPlan } from "./group-plan.ts";
import { healthOf, observedStatus } from "./group-status.ts";
import { reportsName } from "./objects.ts";
import { createPoolWriter } from "./pool-writer.ts";

/** In the agent's store, for as long as the group has objects. */
export interface GroupRecord {
  /** As `namespace/name`. */
  key: string;
  inventory: InventoryEntry[];
}

/** Each is named as its group's owner in the applier. */
export const GROUP_RECORDS: DocumentKind<GroupRecord> = { prefix: OWNER_PREFIX, version: 1 };

export interface GroupContext extends AgentServices {
  view: ClusterView;
  adopt(): boolean;
  wakeAfter(ms: number): void;
}

export type RunningGroup = ReturnType<typeof runGroup>;

const ELECTION_INTERVALS = 4;

/** As the API server gives it back. */
const asStored = <T>(value: T) => JSON.parse(JSON.stringify(value)) as T;

/** One group on this cluster, from its first sight to the removal of its objects. */
export function runGroup(context: GroupContext, { key, inventory }: GroupRecord) {
  const { kube, store, view, applier, wakeAfter } = context;
  const [owner, log, ending] = [ownerOf(key), context.log.child({ group: key }), new AbortController()];
  const [records, recordKey] = [store.open(GROUP_RECORDS), owner.slice(OWNER_PREFIX.length)];
  const wake = () => wakeAfter(0);
  const withFacts = watchFacts({ kube, log, signal: ending.signal, replan: wake });
  const writePool = createPoolWriter(kube, view, owner, wakeAfter);
  const recordEvent = createEventRecorder(kube, log, "spokewise-agent");
  let saved = inventory;
  let plan: GroupPlan | undefined;
  let announced: Set<string> | undefined;
  let lastGraceMs = 0;
  let unsettledSince = new Map<string, number>();

  async function save(entries: InventoryEntry[]): Promise<void> {
    if (isDeepStrictEqual(asStored(entries), saved)) return;
    await records.save(recordKey, { key, inventory: entries });
    saved = asStored(entries);
  }
  const objects = applier.open({ owner, inventory, save, wake });

  async function writeStatus(group: KeepalivedGroup, status: GroupStatus): Promise<KeepalivedGroup> {
    if (isDeepStrictEqual(asStored(status), group.status)) return group;
    const written = await kube.replace(keepalivedGroups, { ...group, status }, "status");
    view.groups.observe(written);
    return written;
  }

  function announce(refusals: Refusal[], known: Refusal[] = []): void {
    const idOf = ({ service, reason, message }: Refusal) => `${service} ${reason} ${message}`;
    const before = announced ?? new Set(known.map(idOf));
    const news = refusals.filter((refusal) => !before.has(idOf(refusal)));
    announced = new Set(refusals.map(idOf));
    for (const { service, reason, message } of news) {
      const about = view.services.get(service);
      if (about) recordEvent(services, about, "Warning", reason, `KeepalivedGroup ${key}: ${message}`);
    }
  }

  function isOverdue(group: KeepalivedGroup, unsettled: VipStatus[], graceMs: number): boolean {
    const now = performance.now();
    // The time begins anew when the first member is up, and the grace gets shorter.
    const before = graceMs === lastGraceMs ? unsettledSince : undefined;
    unsettledSince = new Map(unsettled.map(({ address }) => [address, before?.get(address) ?? now]));
    lastGraceMs = graceMs;
    // Also what was overdue before the agent restarted.
    if (["NoHolder", "SeveralHolders"].includes(healthOf(group).reason)) return true;
    const electedBy = ({ address, instance }: VipStatus) =>
      (unsettledSince.get(address) ?? now) + ELECTION_INTERVALS * 1000 * (plan?.intervals.get(instance) ?? 1);
    const leftMs = Math.min(...unsettled.map(electedBy)) + graceMs - now;
    if (leftMs > 0 && leftMs < Infinity) wakeAfter(leftMs);
    return leftMs <= 0;
  }

  /** Takes the pool's addresses back from the Services that have left the group. */
  function release(hasLeft: (service: Service) => boolean): Promise<Refusal[]> {
    const left = view.services.byIndex("assignedBy", owner).filter(hasLeft);
    return writePool(left.map((service) => [service, []]));
  }

  async function forgetDeparted({ metadata: { name, namespace } }: KeepalivedGroup, { reports, pods }: Members) {
    const departed = [...reports.keys()].filter(
      (node) => !view.nodes.get(node) && pods.every((pod) => pod.node !== node),
    );
    const data = Object.fromEntries(departed.map((node) => [node, null]));
    if (departed.length > 0) await kube.patch(configMaps, { namespace, name: reportsName(name) }, { data });
  }

  async function converge(facts: Facts, found: KeepalivedGroup): Promise<void> {
    let group = found;
    let obstacle: unknown;
    const members = await readMembers(facts, group);
    await release((service) => service.group !== key);
    try {
      const next = await planGroup({
        group,
        members,
        view,
        facts,
        writePool,
        image: context.image,
        adopt: context.adopt(),
      });
      // Stored before any member hears of them, so that a restart can't give an instance another ID or version.
      const { routerIDs, adopted } = next.status;
      group = await writeStatus(group, { ...group.status, routerIDs, adopted });
      plan = next;
    } catch (error) {
      if (!(error instanceof PlanError)) throw error;
      obstacle = error;
      // Under any other error, the last plan is kept in repair.
      if (error.reason === "Conflict") {
        plan = undefined;
        await objects.remove("Orphan");
      }
    }
    const adopt = group.status?.adopted ?? false;
    const outcome = plan
      ? syncOutcome(plan, await objects.sync({ wanted: plan, adopt, deletionPolicy: "Delete" }))
      : {};
    const status = observedStatus({
      group,
      members,
      status: (obstacle ? group.status : plan?.status) ?? {},
      failure: obstacle ? errorOutcome(obstacle).unapplied : outcome.unapplied,
      ailment: outcome.health,
      isReady: (node) => view.nodes.get(node)?.ready ?? false,
      isOverdue: (unsettled, graceMs) => isOverdue(group, unsettled, graceMs),
    });
    if (plan) announce(plan.refusals, group.status?.refusals);
    await writeStatus(group, status);
    await forgetDeparted(group, members);
    if (outcome.unapplied) throw new Error(outcome.unapplied.message);
  }

  return {
    converge: (group: KeepalivedGroup) => withFacts((facts) => converge(facts, group)),

    /** Whether nothing of the group is left. */
    async dismantle(): Promise<boolean> {
      plan = undefined;
      const { unapplied } = removalOutcome(await objects.remove("Delete"));
      await release(() => true);
      if (unapplied?.state === "Degraded") throw new Error(unapplied.message);
      if (unapplied || view.services.byIndex("assignedBy", owner).length > 0) return false;
      await records.remove(recordKey);
      ending.abort();
      objects.close();
      return true;
    },
  };
}
