import { isDeepStrictEqual } from "node:util";
import pLimit from "p-limit";
import type { AgentMessage, Desired, HubMessage, Remove, Report } from "../../proto/service.ts";
import type { AddonPayload, DeletionPolicy } from "../../shared/api/addon.ts";
import { parseJson } from "../../shared/json.ts";
import type { ClusterInputs } from "../../shared/substitution.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import type { Keeper } from "../link/session.ts";
import { advanceCursor, CURSORS, latestCursor, NO_CURSOR } from "../state/cursor.ts";
import { ADDON_RECORDS, type AddonRecord } from "./addon-record.ts";
import type { AgentServices } from "./addon-type.ts";
import { installAddon, type InstalledAddon } from "./installed-addon.ts";
import { createNeighbours } from "./neighbours.ts";
import type { TypeRegistry } from "./type-registry.ts";

/** The queue's key for a cursor that moved with no addon to store it with. No addon can have this name. */
const CURSOR = "hub.cursor";
const POLICIES: readonly string[] = ["Delete", "Purge", "Orphan"] satisfies DeletionPolicy[];
/** Passes that start at once. One that takes longer than this goes on beside them, so a slow addon delays no other. */
const PACE = { passes: 4, forMs: 100 };
const REMEMBERED_REMOVALS = 1000;

interface KeeperOptions {
  services: AgentServices;
  types: TypeRegistry;
  signal: AbortSignal;
  handoverWaitMs: number;
}

export type AddonKeeper = ReturnType<typeof startAddonKeeper>;

/** Keeps every addon of this cluster as the hub last asked, whether or not the hub is there. */
export function startAddonKeeper({ services, types, signal, handoverWaitMs }: KeeperOptions) {
  const { store, log } = services;
  const [records, cursors] = [store.open(ADDON_RECORDS), store.open(CURSORS)];
  const addons = new Map<string, InstalledAddon>();
  const neighbours = createNeighbours(addons, handoverWaitMs);
  const reports = new Map<string, Report>();
  /** Orders of the current stream: under way, or done and not yet confirmed. */
  const orders = new Map<string, string>();
  /** What this agent has removed, and how, in case a restore of the cluster brings it back. */
  const removals = new Map<string, DeletionPolicy>();
  const pace = pLimit(PACE.passes);
  let announce: (addon: string) => void = () => {};

  const queue = createWorkQueue({
    name: "addons",
    log,
    signal,
    concurrency: Infinity,
    maxBackoffMs: 15_000,
    reconcile,
  });
  const stored = records.keys().flatMap((name) => {
    const record = records.get(name);
    return record ? [{ name, record }] : [];
  });
  let cursor = latestCursor([cursors.get("") ?? NO_CURSOR, ...stored.map(({ record }) => record.cursor)]);
  for (const { name, record } of stored.splice(0)) install(name, record);

  records.onRestored((name) => {
    const policy = removals.get(name);
    if (addons.has(name)) addons.get(name)?.recover();
    else if (policy) removeUnrecorded(name, "", policy);
  });

  function install(name: string, record: AddonRecord): void {
    addons.set(name, installAddon({ name, services, types, neighbours, signal, record, wake: () => queue.add(name) }));
    queue.add(name);
  }

  /** For an addon whose objects may be in the cluster, though nothing else is known of it. */
  function removeUnrecorded(name: string, uid: string, removal: DeletionPolicy): void {
    const desired = {
      revision: { uid, generation: 0, payloadHash: "", clusterHash: "" },
      payload: { type: "", spec: {}, secrets: {}, adopt: false, deletionPolicy: removal },
      cluster: { name: "", values: {} },
    };
    install(name, { desired, removal, mustRecover: true, inventory: [], cursor });
  }

  function passInTurn(addon: InstalledAddon): ReturnType<InstalledAddon["pass"]> {
    return new Promise((resolve) => {
      void pace(() => {
        const turn = Promise.withResolvers<void>();
        const timer = setTimeout(turn.resolve, PACE.forMs);
        resolve(addon.pass().finally(() => (clearTimeout(timer), turn.resolve())));
        return turn.promise;
      });
    });
  }

  /** Those that were in conflict with an addon that is leaving may be its successors. */
  function wakeRivals(): void {
    for (const [name, { appliedReason }] of reports) if (appliedReason === "Conflict") addons.get(name)?.reconsider();
  }

  async function reconcile(name: string): Promise<Outcome> {
    if (name === CURSOR) return cursors.save("", cursor);
    const addon = addons.get(name);
    if (!addon) return;
    const { report, gone, trouble, againInMs } = await passInTurn(addon);
    const policy = addon.removal();
    if (gone && policy) {
      log.info({ addon: name }, "addon removed");
      addon.close();
      addons.delete(name);
      reports.delete(name);
      removals.set(name, policy);
      if (removals.size > REMEMBERED_REMOVALS) removals.delete(removals.keys().next().value ?? "");
      wakeRivals();
      return announce(name);
    }
    if (report && !isDeepStrictEqual(reports.get(name), report)) {
      reports.set(name, report);
      announce(name);
    }
    if (trouble) throw new Error(trouble);
    return againInMs === undefined ? undefined : { againInMs };
  }

  function accept(message: Desired): void {
    const { addon: name, revision: sent, payload: bytes, cluster, confirmed, wasInstalled, orphanedUids } = message;
    const addon = addons.get(name);
    const payload =
      bytes.length > 0 ? (parseJson(Buffer.from(bytes).toString()) as AddonPayload) : addon?.desired().payload;
    if (!sent || !payload) throw new Error(`the hub sent no state for the addon ${name}`);
    const { uid, generation, payloadHash, clusterHash } = sent;
    const desired = {
      revision: { uid, generation, payloadHash, clusterHash },
      payload,
      cluster: JSON.parse(cluster) as ClusterInputs,
      ...(confirmed && { confirmed }),
    };
    orders.delete(name);
    // The hub has forgotten the last report, so the next one goes out even if it is the same.
    reports.delete(name);
    if (addon) addon.update(desired, cursor, orphanedUids);
    else install(name, { desired, inventory: [], cursor, mustRecover: wasInstalled || undefined });
  }

  function obey({ addon: name, order, uids, deletionPolicy, wasInstalled }: Remove): void {
    const addon = addons.get(name);
    // A policy from a newer hub could only ask for more care than Delete takes.
    const policy = POLICIES.includes(deletionPolicy) ? (deletionPolicy as DeletionPolicy) : "Orphan";
    orders.set(name, order);
    queue.add(CURSOR);
    if (addon && uids.includes(addon.desired().revision.uid)) {
      addon.orderRemoval(policy, cursor);
      wakeRivals();
    } else if (!addon && wasInstalled && !removals.has(name)) removeUnrecorded(name, uids.at(-1) ?? "", policy);
    else announce(name);
  }

  const keeper: Keeper = {
    begin(onNews) {
      announce = onNews;
      orders.clear();
      neighbours.expect([]);
      const entries = [...addons];
      return {
        cursor,
        addons: Object.fromEntries(entries.map(([name, addon]) => [name, addon.desired().revision])),
        removing: entries.filter(([, addon]) => addon.isBeingRemoved()).map(([name]) => name),
      };
    },

    news(addon): AgentMessage | undefined {
      const order = orders.get(addon);
      if (order === undefined || addons.get(addon)?.isBeingRemoved())
        return reports.has(addon) ? { report: reports.get(addon) } : undefined;
      orders.delete(addon);
      return { removed: { addon, order } };
    },

    receive(message: HubMessage) {
      const before = cursor;
      if (message.cursor) cursor = advanceCursor(cursor, message.cursor, message.welcome?.resetCursor ?? false);
      if (message.expected) neighbours.expect(message.expected.addons);
      if (message.desired) accept(message.desired);
      else if (message.remove) obey(message.remove);
      else if (cursor !== before) queue.add(CURSOR);
    },

    forgetHub() {
      cursor = advanceCursor(cursor, NO_CURSOR, true);
      queue.add(CURSOR);
    },
  };

  return {
    keeper,
    neighbours,
    installed: (name: string) => addons.get(name),
    idle: () => queue.idle(),
    replanAll: () => addons.forEach((addon) => addon.replan()),
  };
}
