import type { Report } from "../../proto/service.ts";
import type { DeletionPolicy } from "../../shared/api/addon.ts";
import type { InventoryEntry } from "../applier/inventory.ts";
import type { StoredCursor } from "../state/cursor.ts";
import { ADDON_RECORDS, isSameRecord, type AddonRecord } from "./addon-record.ts";
import type { AgentServices } from "./addon-type.ts";
import type { Neighbours } from "./neighbours.ts";
import { createPlanner, type DesiredState } from "./planner.ts";
import { errorOutcome, removalOutcome, secretValues, toReport, type Outcome } from "./report.ts";
import type { TypeRegistry } from "./type-registry.ts";
import { createVersions } from "./versions.ts";

export interface InstalledAddonOptions {
  name: string;
  services: AgentServices;
  types: TypeRegistry;
  neighbours: Neighbours;
  signal: AbortSignal;
  record: AddonRecord;
  /** Asks for a pass. */
  wake(): void;
}

export interface PassResult {
  /** Missing during the short wait before a deletion, which is no news. */
  report?: Report;
  /** The removal is complete. */
  gone: boolean;
  /** Why to try again: something has failed, or waits, that no watch will announce the end of. */
  trouble?: string;
  againInMs?: number;
}

export type InstalledAddon = ReturnType<typeof installAddon>;

const AWAITS_OTHERS = "Its removal waits for addons that are on their way, and may want its objects";

/** One addon on this cluster, from its first desired state to its removal. */
export function installAddon({
  name,
  services,
  types,
  neighbours,
  signal,
  record: initial,
  wake,
}: InstalledAddonOptions) {
  const ending = new AbortController();
  const records = services.store.open(ADDON_RECORDS);
  const { planned, ...rest } = initial;
  const record: Omit<AddonRecord, "planned"> = rest;
  const accepted = planned === "desired" ? record.desired : planned;
  let seat = record.hasSuccessor ? undefined : accepted?.payload.type;
  let isPlanning = !record.removal;
  let isDismantling = false;
  let wasRecovered = false;
  /** When it may have given up objects, by performance.now(). */
  let changedAt = performance.now();
  /** Set by a pass that has put a deletion off. */
  let delay: ReturnType<Neighbours["handoverDelay"]>;

  function replan(): void {
    versions.expire();
    wake();
  }

  function takeSeat(type: string): void {
    if (seat !== type) neighbours.clearSeat(name, type);
    seat = type;
  }

  async function store(inventory: InventoryEntry[]): Promise<void> {
    record.inventory = inventory;
    const next: AddonRecord = {
      ...record,
      planned: versions.accepted() === record.desired ? "desired" : versions.accepted(),
    };
    const saved = records.get(name);
    if (!saved || !isSameRecord(saved, next)) await records.save(name, next);
  }

  const log = services.log.child({ addon: name });
  const context = {
    ...services,
    name,
    log,
    replan,
    presenceOf: neighbours.presenceOf,
    wasRecovered: () => wasRecovered,
  };
  const planner = createPlanner({ ...context, signal: AbortSignal.any([signal, ending.signal]) }, types, takeSeat);
  const objects = services.applier.open({ owner: name, addon: name, inventory: record.inventory, save: store, wake });
  const { save } = objects;
  const onPlanned = (state: DesiredState) => (isPlanning &&= state !== record.desired);
  const versions = createVersions({ planner, objects, accepted, wake, onPlanned });
  if (record.removal) objects.giveUp();

  const mayDelete = () => !(delay = neighbours.handoverDelay(name, changedAt));

  /** Ends what an earlier Addon of this name has left. Its objects are then pruned, unless they are to be orphans. */
  async function succeedEarlier(state: DesiredState): Promise<Outcome | undefined> {
    const earlier = versions.accepted();
    if (record.mustOrphan) {
      const outcome = removalOutcome(await objects.remove("Orphan"));
      if (outcome.unapplied) return outcome;
    } else if (earlier && earlier.payload.type !== state.payload.type) {
      await planner.cleanUp("Delete", earlier, false);
      await planner.afterRemoval("Delete");
    } else return undefined;
    planner.stop();
    wasRecovered = false;
    versions.forget({ forGood: true });
    record.mustOrphan = seat = undefined;
    return undefined;
  }

  async function converge(state: DesiredState): Promise<Outcome> {
    isDismantling = false;
    const isSuperseded = () => record.desired !== state || record.removal !== undefined;
    return (await succeedEarlier(state)) ?? versions.converge(state, { mayPrune: mayDelete, isSuperseded });
  }

  async function dismantle(policy: DeletionPolicy): Promise<Outcome> {
    objects.giveUp();
    await save();
    if (record.mustOrphan) await succeedEarlier(record.desired);
    const last = versions.accepted();
    if (!isDismantling) {
      if (objects.isInstalled() && !mayDelete())
        return { unapplied: { state: "Progressing", reason: "Removing", message: AWAITS_OTHERS } };
      // Only a successor in the seat carries on the work of a type that has one.
      if (objects.hasHeir() && last && policy !== "Orphan" && !(await planner.isOneToACluster(last)))
        record.hasSuccessor = true;
      await save();
      isDismantling = true;
    }
    await planner.cleanUp(policy, last, record.hasSuccessor ?? false);
    versions.forget();
    return removalOutcome(await objects.remove(policy, () => planner.afterRemoval(policy)));
  }

  async function work(state: DesiredState, policy: DeletionPolicy | undefined): Promise<Outcome> {
    if (record.mustRecover) {
      await objects.recover();
      record.mustRecover = undefined;
      wasRecovered = !versions.accepted() && objects.isInstalled();
    }
    return policy ? dismantle(policy) : converge(state);
  }

  function secretsWith({ payload }: DesiredState): string[] {
    const inUse = versions.inUse();
    const plans = inUse.map(({ wanted }) => wanted);
    const manifests = plans.flatMap(({ objects: own, goal }) => [...own, ...(goal?.objects ?? [])]);
    return [payload, ...inUse.map(({ state }) => state.payload)]
      .flatMap(({ secrets }) => secretValues(secrets, []))
      .concat(
        secretValues(
          {},
          manifests,
          plans.flatMap(({ confidential = [] }) => confidential),
        ),
      )
      .sort((one, other) => other.length - one.length);
  }

  return {
    desired: () => record.desired,
    inventory: () => record.inventory,
    removal: () => record.removal,
    secrets: () => secretsWith(record.desired),
    isBeingRemoved: () => record.removal !== undefined,
    isPlanning: () => isPlanning,
    seat: () => seat,
    replan,

    giveWay(): boolean {
      if (!record.removal || isDismantling) return false;
      [record.hasSuccessor, seat] = [true, undefined];
      return true;
    },

    /** Another addon is leaving, and may have been in this one's way. */
    reconsider(): void {
      isPlanning = !record.removal;
      replan();
    },

    /** The cluster may hold objects of the addon's that it had pruned. */
    recover(): void {
      record.mustRecover = true;
      wake();
    },

    /** A desired state also calls off a removal that is under way. */
    update(desired: DesiredState, cursor: StoredCursor, orphanedUIDs: string[]): void {
      const { uid } = record.desired.revision;
      const isOrphaned = uid !== desired.revision.uid && (record.removal === "Orphan" || orphanedUIDs.includes(uid));
      Object.assign(record, { desired, cursor, removal: undefined, hasSuccessor: undefined });
      if (isOrphaned) record.mustOrphan = true;
      [isPlanning, changedAt] = [true, performance.now()];
      wake();
    },

    orderRemoval(policy: DeletionPolicy, cursor: StoredCursor): void {
      if (!record.removal) changedAt = performance.now();
      Object.assign(record, { removal: policy, cursor });
      isPlanning = false;
      wake();
    },

    async pass(): Promise<PassResult> {
      const { desired: state, removal: policy } = record;
      delay = undefined as typeof delay;
      const outcome = await work(state, policy).catch((error: unknown) => {
        onPlanned(state);
        return errorOutcome(error);
      });
      let gone = policy !== undefined && !outcome.unapplied;
      if (gone) {
        await records.remove(name);
        gone = record.removal !== undefined;
      }
      const report = { addon: name, revision: state.revision, ...toReport(outcome, () => secretsWith(state)) };
      const hasFailed = outcome.unapplied?.state === "Degraded" || outcome.mayPass;
      const againInMs = Math.min(
        delay?.ms ?? Infinity,
        versions.expiresAt() - performance.now(),
        (outcome.againAt ?? Infinity) - Date.now(),
      );
      return {
        report: delay?.isRoutine && !hasFailed ? undefined : report,
        gone,
        trouble: hasFailed ? report.appliedMessage : undefined,
        againInMs: againInMs < Infinity ? Math.max(againInMs, 10) : undefined,
      };
    },

    close(): void {
      ending.abort();
      objects.close();
    },
  };
}
