import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { spoolBytes } from "./own-metrics.ts";

export interface SpooledBatch {
  file: string;
  sequence: number;
  createdAtMs: number;
  series: number;
  /** As the disk counts them. */
  bytes: number;
}

export type Spool = ReturnType<typeof openSpool>;

const BATCH_FILE = /^(\d+)-(\d+)-(\d+)\.snappy$/;
const DISK_BLOCK_BYTES = 4096;

/**
 * The batches that are not delivered yet, one file each, oldest first. Every batch passes through, so reading the
 * source never waits for the receiver. Nothing is synced: a batch that is delivered at once never reaches the disk.
 */
export function openSpool(dir: string) {
  mkdirSync(dir, { recursive: true });
  const batches = new Set<SpooledBatch>();
  let total = 0;
  let lastSequence = 0;

  function describe(name: string): SpooledBatch {
    const [sequence = 0, createdAtMs = 0, series = 0] = BATCH_FILE.exec(name)?.slice(1).map(Number) ?? [];
    const file = join(dir, name);
    const bytes = Math.ceil(statSync(file).size / DISK_BLOCK_BYTES) * DISK_BLOCK_BYTES;
    return { file, sequence, createdAtMs, series, bytes };
  }

  function enqueue(batch: SpooledBatch): void {
    batches.add(batch);
    lastSequence = batch.sequence;
    spoolBytes.set((total += batch.bytes));
  }

  function remove(batch: SpooledBatch): void {
    if (!batches.delete(batch)) return;
    spoolBytes.set((total -= batch.bytes));
    rmSync(batch.file, { force: true });
  }

  const leftOver = readdirSync(dir).filter((name) => BATCH_FILE.test(name));
  leftOver
    .map(describe)
    .sort((one, other) => one.sequence - other.sequence)
    .forEach(enqueue);

  return {
    remove,
    oldest: (): SpooledBatch | undefined => batches.values().next().value,
    read: (batch: SpooledBatch) => readFileSync(batch.file),

    /** Returns how many of the oldest series had to make room. */
    append(block: Buffer, series: number, limitBytes: number): number {
      let evicted = 0;
      for (const batch of batches) {
        if (total + block.length <= limitBytes) break;
        evicted += batch.series;
        remove(batch);
      }
      const name = `${lastSequence + 1}-${Date.now()}-${series}.snappy`;
      // Renamed once it is whole, so that a crash leaves no half of a batch.
      writeFileSync(join(dir, "incoming"), block);
      renameSync(join(dir, "incoming"), join(dir, name));
      enqueue(describe(name));
      return evicted;
    },
  };
}
