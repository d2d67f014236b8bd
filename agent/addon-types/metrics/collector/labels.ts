// Labels stay in the bytes that they arrived in, and one set of objects serves line after line. Making strings and
// objects of each would take several times as long as everything else that the collector does.

/** UTF-8 bytes, one in each character. Such strings sort bytewise, as remote-write demands. */
export type ByteString = string;

export interface Span {
  view: DataView;
  start: number;
  end: number;
}

export interface Label {
  /** The text of `name`. */
  key: ByteString;
  name: Span;
  value: Span;
}

export const NAME_LABEL = "__name__";

export const toByteString = (text: string): ByteString => Buffer.from(text).toString("latin1");

export const viewOf = (bytes: Buffer) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

export function textOf({ view, start, end }: Span): ByteString {
  return Buffer.from(view.buffer, view.byteOffset + start, end - start).toString("latin1");
}

export function labelOf(key: ByteString, value: ByteString): Label {
  const view = viewOf(Buffer.from(key + value, "latin1"));
  return { key, name: { view, start: 0, end: key.length }, value: { view, start: key.length, end: view.byteLength } };
}

export function labelsOf(values: Record<string, string>): Label[] {
  return Object.entries(values).map(([name, value]) => labelOf(toByteString(name), toByteString(value)));
}

function holds(span: Span, view: DataView, start: number, end: number): boolean {
  if (span.end - span.start !== end - start) return false;
  const { view: own } = span;
  const shift = span.start - start;
  let at = start;
  for (; at + 4 <= end; at += 4) if (own.getInt32(at + shift, true) !== view.getInt32(at, true)) return false;
  for (; at < end; at++) if (own.getUint8(at + shift) !== view.getUint8(at)) return false;
  return true;
}

function move(span: Span, view: DataView, start: number, end: number): void {
  span.view = view;
  span.start = start;
  span.end = end;
}

/**
 * Puts the labels of one series after another together. `finish` returns the very same array for as long as the
 * metric and the labels' names stay the same, so that what follows from those is worked out once.
 */
export class LabelList {
  private readonly metric = labelOf(NAME_LABEL, "");
  private labels = [this.metric];
  private count = 1;
  /** Whether `labels` has yet to be handed out. */
  private isNew = true;

  /** Holds for every series until the next call. */
  setMetric(view: DataView, start: number, end: number): void {
    if (!holds(this.metric.value, view, start, end)) this.labels = this.labels.slice();
    move(this.metric.value, view, start, end);
  }

  begin(): void {
    this.count = 1;
  }

  add(view: DataView, nameStart: number, nameEnd: number, valueStart: number, valueEnd: number): void {
    const label = this.labels[this.count++];
    if (label && holds(label.name, view, nameStart, nameEnd)) {
      move(label.name, view, nameStart, nameEnd);
      return move(label.value, view, valueStart, valueEnd);
    }
    const name = { view, start: nameStart, end: nameEnd };
    if (label || !this.isNew) this.labels = this.labels.slice(0, this.count - 1);
    this.isNew = true;
    this.labels.push({ key: textOf(name), name, value: { view, start: valueStart, end: valueEnd } });
  }

  finish(): Label[] {
    if (this.count < this.labels.length) this.labels = this.labels.slice(0, this.count);
    this.isNew = false;
    return this.labels;
  }
}
