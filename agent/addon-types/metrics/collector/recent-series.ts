import { randomInt } from "node:crypto";

const SLOTS = 2 ** 19;
/** A duplicate is known as one if it follows within this many series. */
export const REMEMBERED_SERIES = 300_000;

/**
 * Recognises series that were seen before, by 64-bit fingerprints in two tables of fixed size. When one is full the
 * older is cleared, so memory stays the same however large the page. A source lists a metric's series together, so
 * those that relabelling makes equal are near each other.
 */
export function createRecentSeries() {
  let current = new Int32Array(2 * SLOTS);
  let older = new Int32Array(2 * SLOTS);
  let count = 0;
  let seed = 0;

  return {
    /** Forgets everything. The new seed keeps two series from colliding in every cycle. */
    clear(): void {
      if (count > 0) current.fill(0);
      if (count > REMEMBERED_SERIES) older.fill(0);
      count = 0;
      seed = randomInt(2 ** 31);
    },

    /** Notes the series whose encoded labels are in this range, and returns whether it is new. */
    add(view: DataView, start: number, end: number): boolean {
      let low = seed ^ (end - start);
      let high = ~seed;
      for (let at = start; at < end; at += 4) {
        // The last word overlaps the one before it.
        const word = view.getInt32(Math.min(at, end - 4), true);
        low = Math.imul(low ^ word, 0x9e3779b1);
        low ^= low >>> 15;
        high = Math.imul(high + word, 0x85ebca77);
        high ^= high >>> 13;
      }
      // Zero marks a free slot.
      high |= 1;
      if (current[slotOf(current, low, high)] !== 0) return false;
      if (count > REMEMBERED_SERIES && older[slotOf(older, low, high)] !== 0) return false;
      if (count > 0 && count % REMEMBERED_SERIES === 0) [current, older] = [older.fill(0), current];
      const slot = slotOf(current, low, high);
      current[slot] = high;
      current[slot + 1] = low;
      count++;
      return true;
    },
  };
}

/** The slot that holds the fingerprint, or else the free one where it belongs. */
function slotOf(table: Int32Array, low: number, high: number): number {
  let slot = 2 * (low & (SLOTS - 1));
  while (table[slot] !== 0 && (table[slot] !== high || table[slot + 1] !== low)) slot = (slot + 2) & (2 * SLOTS - 1);
  return slot;
}
