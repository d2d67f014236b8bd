// A stream of io.prometheus.client.MetricFamily messages, each preceded by its length.
import { DELIMITED, FIXED64, tagOf, VARINT, WireReader } from "../../../../shared/remote-write/wire.ts";
import { LabelList, viewOf } from "./labels.ts";
import { MAX_SERIES_BYTES, type PageParser, type SeriesSink } from "./series.ts";

const FAMILY_NAME = tagOf(1, DELIMITED);
const FAMILY_METRIC = tagOf(4, DELIMITED);
const METRIC_LABEL = tagOf(1, DELIMITED);
const METRIC_GAUGE = tagOf(2, DELIMITED);
const METRIC_COUNTER = tagOf(3, DELIMITED);
const METRIC_UNTYPED = tagOf(5, DELIMITED);
const METRIC_TIME = tagOf(6, VARINT);
const LABEL_NAME = tagOf(1, DELIMITED);
const LABEL_VALUE = tagOf(2, DELIMITED);
const NUMBER_VALUE = tagOf(1, FIXED64);

/** A tag and a length, or a tag and a number, take no more. */
const MAX_HEADER_BYTES = 20;
/** Enough to finish almost any series that began in the chunk before. */
const SEAM_BYTES = 2048;

/** One family can be most of the page, so it is read field by field and never held whole. */
export function createProtobufParser(sink: SeriesSink): PageParser {
  let pending: Buffer = Buffer.alloc(0);
  const labels = new LabelList();
  let isNamed = false;
  /** Both count from the start of `pending`. The second lies beyond it while an overlong field is passed over. */
  let familyEnd = 0;
  let resumeAt = 0;

  /** Reads one field of a family, or returns false if it has not all arrived. */
  function readField(reader: WireReader, view: DataView): boolean {
    const end = Math.min(familyEnd, reader.bytes.length);
    const tag = reader.varint(end);
    if (tag % 8 !== DELIMITED) {
      reader.skip(tag, end);
      return true;
    }
    const length = reader.varint(end);
    const fieldEnd = reader.at + length;
    if (fieldEnd > familyEnd) throw new Error("a protobuf field is longer than its metric family");
    if (length > MAX_SERIES_BYTES) {
      if (tag === FAMILY_METRIC) sink.drop("too_long");
    } else if (fieldEnd > reader.bytes.length) return false;
    else if (tag === FAMILY_NAME) {
      labels.setMetric(view, reader.at, fieldEnd);
      isNamed = length > 0;
    } else if (tag === FAMILY_METRIC) {
      if (!isNamed) throw new Error("a metric family has no name");
      readMetric(reader, view, fieldEnd, labels, sink);
    }
    reader.at = fieldEnd;
    return true;
  }

  /** Leaves the last `margin` bytes unread, since they may be the beginning of a header. */
  function read(bytes: Buffer, margin: number): void {
    const reader = new WireReader(bytes);
    const view = viewOf(bytes);
    let done = (reader.at = resumeAt);
    for (; done < bytes.length - margin; done = reader.at) {
      if (done === familyEnd) {
        const length = reader.varint(bytes.length);
        familyEnd = reader.at + length;
        isNamed = false;
      } else if (!readField(reader, view)) break;
    }
    const used = Math.min(done, bytes.length);
    pending = bytes.subarray(used);
    familyEnd -= used;
    resumeAt = done - used;
  }

  return {
    push(chunk) {
      // Only the seam is copied, unless a series reaches beyond it.
      read(Buffer.concat([pending, chunk.subarray(0, SEAM_BYTES)]), MAX_HEADER_BYTES);
      if (chunk.length <= SEAM_BYTES) return;
      const start = SEAM_BYTES - pending.length;
      read(start >= 0 ? chunk.subarray(start) : Buffer.concat([pending, chunk.subarray(SEAM_BYTES)]), MAX_HEADER_BYTES);
    },
    end() {
      read(pending, 0);
      if (familyEnd > 0) throw new Error("the page is cut off in the middle of a metric family");
    },
  };
}

function readMetric(reader: WireReader, view: DataView, end: number, labels: LabelList, sink: SeriesSink): void {
  labels.begin();
  let value: number | undefined;
  let timestampMs: number | undefined;
  while (reader.at < end) {
    const tag = reader.varint(end);
    if (tag === METRIC_LABEL) readLabel(reader, view, reader.fieldEnd(end), labels);
    else if (tag === METRIC_UNTYPED || tag === METRIC_GAUGE || tag === METRIC_COUNTER)
      value = readNumber(reader, view, reader.fieldEnd(end));
    else if (tag === METRIC_TIME) timestampMs = signed(reader.varint(end));
    else reader.skip(tag, end);
  }
  // Federation gives classic histograms as plain series. What has no number is a native one.
  if (value === undefined) sink.drop("unsupported");
  else sink.add(labels.finish(), value, timestampMs);
}

/** Inexact below zero, where all that matters is that the sample is old. */
function signed(int64: number): number {
  return int64 >= 2 ** 63 ? int64 - 2 ** 64 : int64;
}

function readLabel(reader: WireReader, view: DataView, end: number, labels: LabelList): void {
  const nameEnd = reader.take(LABEL_NAME, end) ? reader.fieldEnd(end) : reader.at;
  const nameStart = reader.at;
  reader.at = nameEnd;
  // Encoders leave out a value that is empty.
  const valueEnd = reader.take(LABEL_VALUE, end) ? reader.fieldEnd(end) : reader.at;
  if (valueEnd !== end) throw new Error("a label holds more than a name and a value");
  labels.add(view, nameStart, nameEnd, reader.at, valueEnd);
  reader.at = end;
}

function readNumber(reader: WireReader, view: DataView, end: number): number {
  let value = 0;
  while (reader.at < end) {
    const tag = reader.varint(end);
    reader.skip(tag, end);
    if (tag === NUMBER_VALUE) value = view.getFloat64(reader.at - 8, true);
  }
  return value;
}
