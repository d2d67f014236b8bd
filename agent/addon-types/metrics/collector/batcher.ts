import { compressSync } from "snappy";
import { WRITE_TAGS } from "../../../../shared/remote-write/wire.ts";
import { viewOf, type Label, type Span } from "./labels.ts";
import { createRecentSeries } from "./recent-series.ts";
import { MAX_SERIES_BYTES, type DropReason } from "./series.ts";

export const MAX_BATCH_SERIES = 10_000;
/** With one series of the greatest size on top, a block still fits the hub's largest message. */
const FULL_BATCH_BYTES = 2 * 2 ** 20;

/**
 * Within one cycle. A block that is on its way outlives minor collections, and V8 lets some fifty of those wait for
 * a major one.
 */
const BATCHES_PER_MAJOR_GC = 24;

export type Batcher = ReturnType<typeof createBatcher>;

const lengthOf = ({ start, end }: Span) => end - start;
/** Of a tag, a length and that many bytes. No length here reaches 2^28. */
const fieldSize = (length: number) => length + (length < 2 ** 7 ? 2 : length < 2 ** 14 ? 3 : length < 2 ** 21 ? 4 : 5);
const labelSize = ({ name, value }: Label) => fieldSize(lengthOf(name)) + fieldSize(lengthOf(value));

/** Every time fits seven bytes of a varint, and one that is padded to a fixed size needs no measuring. */
const TIME_BYTES = 7;
const SAMPLE_BYTES = 1 + 8 + 1 + TIME_BYTES;

function writeHeader(view: DataView, start: number, tag: number, length: number): number {
  let at = start;
  let rest = length;
  view.setUint8(at++, tag);
  for (; rest >= 128; rest >>>= 7) view.setUint8(at++, rest | 128);
  view.setUint8(at, rest);
  return at + 1;
}

function writeSpan(view: DataView, at: number, tag: number, { view: source, start, end }: Span): number {
  const shift = writeHeader(view, at, tag, end - start) - start;
  let from = start;
  for (; from + 4 <= end; from += 4) view.setInt32(from + shift, source.getInt32(from, true), true);
  for (; from < end; from++) view.setUint8(from + shift, source.getUint8(from));
  return end + shift;
}

function writeSample(view: DataView, start: number, value: number, timestampMs: number): number {
  let at = writeHeader(view, start, WRITE_TAGS.sample, SAMPLE_BYTES);
  view.setUint8(at, WRITE_TAGS.sampleValue);
  view.setFloat64(at + 1, value, true);
  view.setUint8((at += 9), WRITE_TAGS.sampleTime);
  for (let index = 1, rest = timestampMs; index <= TIME_BYTES; index++, rest = Math.floor(rest / 128)) {
    view.setUint8(at + index, (rest & 127) | (index < TIME_BYTES ? 128 : 0));
  }
  return at + 1 + TIME_BYTES;
}

/** Encodes series straight into one reused buffer, and hands over each full batch as a remote-write block. */
export function createBatcher(onBlock: (block: Buffer, series: number) => void) {
  const bytes = Buffer.allocUnsafeSlow(FULL_BATCH_BYTES + fieldSize(MAX_SERIES_BYTES));
  const view = viewOf(bytes);
  const recent = createRecentSeries();
  let length = 0;
  let count = 0;
  let batches = 0;

  function flush(): void {
    if (count === 0) return;
    const [block, series] = [compressSync(bytes.subarray(0, length)), count];
    length = count = 0;
    onBlock(block, series);
    // So little else is allocated that V8 would let dozens of megabytes of spent buffers pile up.
    globalThis.gc?.({ type: ++batches % BATCHES_PER_MAJOR_GC === 0 ? "major" : "minor" });
  }

  /** Leaves out empty labels. Returns why the series was dropped, if it was. The time is not negative. */
  function add(labels: Label[], value: number, timestampMs: number): DropReason | undefined {
    let size = fieldSize(SAMPLE_BYTES);
    for (const label of labels) if (lengthOf(label.value) > 0) size += fieldSize(labelSize(label));
    if (size > MAX_SERIES_BYTES) return "too_long";

    const labelsStart = writeHeader(view, length, WRITE_TAGS.series, size);
    let at = labelsStart;
    for (const label of labels) {
      if (lengthOf(label.value) === 0) continue;
      at = writeHeader(view, at, WRITE_TAGS.label, labelSize(label));
      at = writeSpan(view, at, WRITE_TAGS.labelName, label.name);
      at = writeSpan(view, at, WRITE_TAGS.labelValue, label.value);
    }
    if (!recent.add(view, labelsStart, at)) return "duplicate";
    length = writeSample(view, at, value, timestampMs);
    if (++count === MAX_BATCH_SERIES || length >= FULL_BATCH_BYTES) flush();
    return undefined;
  }

  function beginCycle(): void {
    recent.clear();
    batches = 0;
  }

  return { add, flush, beginCycle };
}
