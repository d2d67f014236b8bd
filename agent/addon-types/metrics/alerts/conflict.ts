const CAPACITY = 5;
const CALM_LEVEL = 3;
export const DRAIN_MS = 5 * 60_000;

/** Counts corrective writes in a leaking bucket. Each restarts Prometheus, so a fight over them must not go on unseen. */
export function createConflictDetector() {
  let emptyAtMs = 0;
  let overflowed = false;
  const levelAt = (nowMs: number) => Math.max(0, Math.ceil((emptyAtMs - nowMs) / DRAIN_MS));

  return {
    /** Whether one more correction may be written now. */
    admit(nowMs: number): boolean {
      if (levelAt(nowMs) >= CAPACITY) {
        overflowed = true;
        return false;
      }
      emptyAtMs = Math.max(emptyAtMs, nowMs) + DRAIN_MS;
      return true;
    },

    /** During a conflict, how long until the level next drops. */
    conflictAt(nowMs: number): { checkInMs: number } | undefined {
      overflowed &&= levelAt(nowMs) > CALM_LEVEL;
      return overflowed ? { checkInMs: (emptyAtMs - nowMs) % DRAIN_MS || DRAIN_MS } : undefined;
    },
  };
}
