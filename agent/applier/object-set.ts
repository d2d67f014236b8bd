import type { LimitFunction } from "p-limit";
import type { DeletionPolicy } from "../../shared/api/addon.ts";
import type { ObjectRule } from "../../shared/api/object-rules.ts";
import { digest } from "../../shared/hash.ts";
import { checkUpdate, questionEmptiness, type Verdict } from "./check.ts";
import type { Discovery } from "./discovery.ts";
import { aboutObjectsOf, createExemptions, type Gate } from "./exemptions.ts";
import { describeObject, objectId, type InventoryEntry } from "./inventory.ts";
import { toLiveObject } from "./marks.ts";
import { holdsData, isContainer } from "./ordering.ts";
import type { Owner, Owners } from "./owners.ts";
import type { History, Pass, Terms } from "./pass.ts";
import { recoverInventory } from "./recovery.ts";
import { removeEntries, type Leftovers } from "./removal.ts";
import { createRootCauses } from "./root-causes.ts";
import { converge, type Convergence } from "./sync.ts";
import { resolveTargets, type Objects, type Resolution } from "./targets.ts";
import type { createWatches, WatchOptions, WatchUser } from "./watches.ts";

export interface OwnerOptions {
  /** A label value that is unique on the cluster, such as the addon's name. */
  owner: string;
  /** The addon for which the owner works: its own name, if it is one. Only addons inherit objects. */
  addon?: string;
  /** As it was last saved. */
  inventory: InventoryEntry[];
  /** Stores the inventory durably. It is called before each step that needs it stored, also when nothing changed. */
  save(inventory: InventoryEntry[]): Promise<void>;
  /** One of the owner's objects has changed: call `sync` or `remove` again. */
  wake(): void;
}

/** Objects, and how they are to be handled. */
export interface Version extends Terms {
  wanted: Objects;
  rules?: ObjectRule[];
}

export interface SyncOptions {
  /** Asked before anything is deleted. If it says no, the caller has to come back later. */
  mayPrune?(): boolean;
  /** These objects are a step on the way, so what they lack is still wanted. */
  isPartial?: boolean;
  /** These objects are what was proposed. */
  endsProposal?: boolean;
  /** The write is its own check. */
  isTrial?: boolean;
  isSuperseded?(): boolean;
}

export interface SyncResult extends Convergence {
  objectCount: number;
  idleRules: number[];
  /** A field that was yielded is to be tried again then, by Date.now(). */
  againAt: number;
}

export type ObjectSet = ReturnType<typeof openObjectSet>;

interface Surroundings extends WatchOptions {
  discovery: Discovery;
  owners: Owners;
  watches: ReturnType<typeof createWatches>;
  oneSearchAtATime: LimitFunction;
  /** The client only pretends to write. */
  isRehearsal?: boolean;
}

const NO_RULES: ObjectRule[] = [];
const NOTHING = new Set<string>();

/** One owner's objects. Its methods must not overlap. */
export function openObjectSet(surroundings: Surroundings, options: OwnerOptions) {
  const { discovery, owners, watches } = surroundings;
  const { owner: name, addon, wake } = options;
  const inventory = new Map(options.inventory.map((entry) => [objectId(entry), { ...entry }]));
  const saveNow = () => options.save([...inventory.values()].map((entry) => ({ ...entry })));
  // A sync starts one save beside its writes, and other owners save what they bequeath.
  let saving = Promise.resolve();
  const owner: Owner = {
    name,
    addon,
    inventory,
    awaits: [],
    wake,
    save: () => (saving = saving.then(saveNow, saveNow)),
  };
  owners.add(owner);

  const newHistory = (): History => ({
    failed: new Set(),
    repairs: new Map(),
    fights: new Map(),
    tolerated: new Map(),
  });
  const running = { user: { owner: name }, history: newHistory() };
  const proposed = { user: { owner: name }, history: newHistory() };
  const rootCauses = createRootCauses(surroundings, wake);
  const resolutions = new WeakMap<Objects, { rules: ObjectRule[]; served: number; resolution: Resolution }>();
  /** The update that is being judged, while one is. */
  let judged: Resolution | undefined;
  let isFirstSync = true;

  /** A fresh cluster gets the addon's gates last, so they stop none of its objects. In a check they do have their say. */
  function mayPass(gate: Gate, behind: string, denied: boolean): boolean {
    if (behind !== addon || surroundings.isRehearsal) return false;
    if (!denied || !judged) return true;
    const id = objectId({ ...gate, ...gate.metadata });
    const next = judged.targets.get(id);
    return inventory.has(id) && (!next || (!gate.webhooks && next.hash !== toLiveObject(gate).hash));
  }
  const exemptions = createExemptions(surroundings.kube, {
    name: `addon-${digest(name).slice(0, 8)}`,
    requests: aboutObjectsOf(name),
    mayPass,
  });

  async function resolve({ wanted, rules = NO_RULES }: Version): Promise<Resolution> {
    const [known, served] = [resolutions.get(wanted), discovery.revision()];
    if (known?.rules === rules && known.served === served && known.resolution.unresolved.length === 0)
      return known.resolution;
    const resolution = await resolveTargets(wanted, rules, discovery);
    resolutions.set(wanted, { rules, served, resolution });
    return resolution;
  }

  function passFor({ user, history }: { user: WatchUser; history: History }, terms: Terms, dryRun = false): Pass {
    const { adopt, deletionPolicy, confirmed } = terms;
    const { kube } = exemptions;
    return {
      kube,
      discovery,
      owners,
      owner,
      history,
      adopt,
      deletionPolicy,
      confirmed,
      dryRun,
      watches: watches.beginPass(user),
    };
  }

  async function inPass<T>(terms: Terms, work: (pass: Pass) => Promise<T>): Promise<T> {
    const pass = passFor(running, terms);
    const result = await work(pass).finally(() => {
      judged = undefined;
      return exemptions.lift();
    });
    pass.watches.end();
    await owner.save();
    return result;
  }

  async function prune(pass: Pass, { targets }: Resolution, mayPrune = () => true): Promise<Leftovers> {
    const unwanted = [...inventory].flatMap(([id, entry]) => (targets.has(id) ? [] : [entry]));
    if (unwanted.length === 0) return { waiting: [], failures: [] };
    const first = unwanted.find(({ uid }) => uid);
    if (first && !mayPrune()) return { waiting: [awaitsHeir(first)], failures: [] };
    // Saved first, or a crash would bring the earlier plan back and with it what was just deleted.
    await owner.save();
    return removeEntries(pass, unwanted, pass.deletionPolicy);
  }

  function forgo(): void {
    if (!owner.proposes) return;
    Object.assign(owner, { proposes: undefined, offersSwap: false });
    proposed.history = newHistory();
    owners.changed();
  }

  return {
    save: owner.save,

    /** Whether it has written anything that it still has. */
    isInstalled: () => inventory.values().some(({ uid }) => uid),

    /** Lets other owners know that these objects are wanted, until `forgo`. */
    async propose(version: Version): Promise<void> {
      const { means } = await resolve(version);
      if (owner.proposes === means) return;
      Object.assign(owner, { proposes: means, offersSwap: false });
      owners.changed();
    },
    forgo,

    /** Whether this version may take the place of the one that runs. It changes nothing. */
    async check(next: Version, from: Version | undefined, { mayTry = false } = {}): Promise<Verdict> {
      owner.awaits = [];
      judged = await resolve(next);
      try {
        return await checkUpdate(passFor(proposed, next, true), judged, from && (await resolve(from)), mayTry);
      } finally {
        judged = undefined;
        owners.changed();
        await exemptions.lift();
      }
    },

    /** Why the version would wait for a confirmation before anything else is checked, if it would. */
    questionFor: async (version: Version) => questionEmptiness(passFor(proposed, version), await resolve(version)),

    /** Makes the cluster hold these objects, and then none that the owner had before. Throws only if `save` does. */
    sync: (version: Version, { mayPrune, isPartial, endsProposal, isTrial, isSuperseded }: SyncOptions = {}) =>
      inPass(version, async (pass): Promise<SyncResult> => {
        const resolution = await resolve(version);
        const { targets, unresolved, means, idleRules } = resolution;
        if (isTrial) judged = resolution;
        // An object that can't be placed may be any of those that it has.
        const keepsAll = isPartial || unresolved.length > 0;
        const runs = keepsAll ? { has: (id: string) => means.has(id) || inventory.has(id) } : means;
        if (owner.runs !== runs) {
          owner.runs = runs;
          owners.changed();
        }
        if (endsProposal) forgo();
        // What a refused update waits for was noted by its check, just now.
        if (!owner.proposes) owner.awaits = [];
        // An agent that was killed during a pass has left its exemptions open.
        if (isFirstSync && !surroundings.isRehearsal) await exemptions.noteOpen([...inventory.values()]);
        isFirstSync = false;
        const result = await converge(pass, targets, { rootCauses, isSuperseded });
        const isWhole = !isPartial && unresolved.length + result.failures.length + result.waiting.length === 0;
        const pruned = isWhole ? await prune(pass, resolution, mayPrune) : { waiting: [], failures: [] };
        if (!owner.proposes) watches.beginPass(proposed.user).end();
        const truces = [...inventory.values()].flatMap(({ yielded = [] }) =>
          yielded.map(({ until = Infinity }) => until),
        );
        return {
          ...result,
          objectCount: targets.size + unresolved.length,
          idleRules,
          againAt: Math.min(...truces),
          failures: [...unresolved, ...result.failures, ...pruned.failures],
          onlyConflicts: result.onlyConflicts && unresolved.length + pruned.failures.length === 0,
          waiting: [...result.waiting, ...pruned.waiting],
        };
      }),

    /** From now on the owner wants nothing, and others may take its objects. */
    giveUp(): void {
      forgo();
      if (owner.runs === NOTHING) return;
      Object.assign(owner, { runs: NOTHING, hasHeir: false });
      owners.changed();
    },

    /** Whether another addon has taken, or wants, any of the objects that it has given up, Namespaces and CRDs aside. */
    hasHeir: () =>
      owner.hasHeir ||
      [...inventory].some(([id, entry]) => entry.uid && !isContainer(entry) && owners.heirOf(id, owner)),

    /**
     * One step towards having nothing. It is done when nothing is left over.
     * `beforeData` runs when only Namespaces, CRDs and volumes remain, and holds them up by throwing.
     */
    remove(deletionPolicy: DeletionPolicy, beforeData?: () => Promise<void>): Promise<Leftovers> {
      rootCauses.follow([]);
      this.giveUp();
      owner.awaits = [];
      return inPass({ adopt: false, deletionPolicy }, async (pass) => {
        const isStuck = ({ waiting, failures }: Leftovers) => waiting.length + failures.length > 0;
        let leftovers = await removeEntries(
          pass,
          [...inventory.values()].filter((entry) => !holdsData(entry)),
          deletionPolicy,
        );
        if (!isStuck(leftovers)) await beforeData?.();
        // An addon that is removed at the same time may bequeath a Namespace meanwhile.
        while (!isStuck(leftovers) && inventory.size > 0)
          leftovers = await removeEntries(pass, [...inventory.values()], deletionPolicy);
        return leftovers;
      });
    },

    /** Searches the cluster for objects of the owner's that its inventory lacks. */
    recover: () =>
      surroundings.oneSearchAtATime(recoverInventory, passFor(running, { adopt: false, deletionPolicy: "Orphan" })),

    /** Stops watching. The objects stay. */
    close(): void {
      owner.runs = NOTHING;
      owners.remove(owner);
      rootCauses.follow([]);
      for (const { user } of [running, proposed]) watches.beginPass(user).end();
    },
  };
}

const awaitsHeir = (entry: InventoryEntry) => ({
  object: describeObject(entry),
  message: "its deletion waits for addons that are on their way, and may want it",
});
