import type { AdapterSettings } from "../contract.ts";

export type Pacing = Pick<AdapterSettings, "interval" | "maxConcurrentScrapes" | "maxScrapesPerSecond">;

/**
 * Visits each key once an interval: new ones at once, the others in rotation and evenly spread, within the limits.
 * `visit` must not throw.
 */
export function createPacer(pacing: Pacing, signal: AbortSignal, visit: (key: string) => Promise<void>) {
  const intervalMs = pacing.interval * 1000;
  const fresh = new Set<string>();
  /** When each was last visited, the longest ago first. */
  const rotation = new Map<string, number>();
  let running = 0;
  let lastStart = -Infinity;
  let timer: NodeJS.Timeout | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer), { once: true });

  function next(): { key: string; dueAt: number } | undefined {
    const [newcomer] = fresh;
    if (newcomer !== undefined) return { key: newcomer, dueAt: -Infinity };
    const [longestAgo] = rotation;
    if (!longestAgo) return undefined;
    const [key, visitedAt] = longestAgo;
    // The second term makes up for late timers, and for the slower pace when other keys have gone.
    return { key, dueAt: Math.min(lastStart + intervalMs / rotation.size, visitedAt + intervalMs) };
  }

  function proceed(): void {
    clearTimeout(timer);
    const upcoming = next();
    if (!upcoming || running >= pacing.maxConcurrentScrapes || signal.aborted) return;
    const now = performance.now();
    const waitMs = Math.max(upcoming.dueAt, lastStart + 1000 / pacing.maxScrapesPerSecond) - now;
    if (waitMs > 0) {
      timer = setTimeout(proceed, waitMs);
      return;
    }
    const { key } = upcoming;
    remove(key);
    rotation.set(key, (lastStart = now));
    running++;
    void visit(key).then(() => {
      running--;
      proceed();
    });
    proceed();
  }

  function remove(key: string): void {
    fresh.delete(key);
    rotation.delete(key);
  }

  return {
    /** Also moves a known key to the front. */
    add(key: string): void {
      remove(key);
      fresh.add(key);
      proceed();
    },
    remove,
  };
}
