// What one addon has to know of the others on its cluster.
import { PlanError, type Presence } from "./addon-type.ts";

export interface Neighbour {
  isBeingRemoved(): boolean;
  /** It has a desired state whose objects are not known yet. */
  isPlanning(): boolean;
  /** The type that it runs, or has begun to plan. */
  seat(): string | undefined;
  /** Leaves its work to a successor. Only an addon whose removal has been ordered, and has not begun, does so. */
  giveWay(): boolean;
}

export type Neighbours = ReturnType<typeof createNeighbours>;

/** For a chart that takes long to fetch and render, or a hub that went away with addons announced. */
const LONGEST_WAIT_MS = 120_000;
const RECHECK_MS = 250;

/** `handoverWaitMs` covers the time between two documents of one `kubectl apply`, of which no one can know. */
export function createNeighbours(addons: ReadonlyMap<string, Neighbour>, handoverWaitMs: number) {
  let expected: string[] = [];
  const othersThan = (name: string) => [...addons].filter(([other]) => other !== name);
  const seatHolder = (name: string, type: string) => othersThan(name).find(([, other]) => other.seat() === type);
  const taken = (type: string, holder: string) =>
    new PlanError("Conflict", `A cluster runs one ${type} addon, and this one has ${holder}`);

  return {
    /** The hub is about to send these. */
    expect: (names: string[]) => void (expected = names),

    presenceOf(name: string): Presence {
      const addon = addons.get(name);
      if (!addon) return "absent";
      return addon.isBeingRemoved() ? "leaving" : "staying";
    },

    /** How long an addon must still wait before it deletes what it gave up at `since`, since another may want that. */
    handoverDelay(name: string, since: number): { ms: number; isRoutine: boolean } | undefined {
      const elapsedMs = performance.now() - since;
      if (elapsedMs < handoverWaitMs) return { ms: handoverWaitMs - elapsedMs, isRoutine: true };
      const isAnyComing = expected.some((other) => other !== name) || addons.values().some((each) => each.isPlanning());
      return isAnyComing && elapsedMs < handoverWaitMs + LONGEST_WAIT_MS
        ? { ms: RECHECK_MS, isRoutine: elapsedMs < handoverWaitMs + 1000 }
        : undefined;
    },

    /** For a type of which a cluster runs one. Throws unless this addon may be that one. */
    clearSeat(name: string, type: string): void {
      const [holder, other] = seatHolder(name, type) ?? [];
      if (holder && !other?.giveWay()) throw taken(type, holder);
    },

    /** The same, without anyone giving way. */
    checkSeat(name: string, type: string): void {
      const [holder, other] = seatHolder(name, type) ?? [];
      if (holder && !other?.isBeingRemoved()) throw taken(type, holder);
    },
  };
}
