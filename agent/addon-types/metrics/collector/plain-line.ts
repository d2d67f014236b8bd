// The fast way through the text format, for lines as Prometheus writes almost all: `name{label="value",...} 1.5 1700`.
// Whatever else a line has, such as an escape or an extra space, is left to the parser that knows the whole grammar.
import { LabelList, viewOf } from "./labels.ts";
import { MAX_SERIES_BYTES, type SeriesSink } from "./series.ts";

const code = (character: string) => character.charCodeAt(0);
export const LINE_FEED = code("\n");
const OPEN = code("{");
const CLOSE = code("}");
const EQUALS = code("=");
const QUOTE = code('"');
const COMMA = code(",");
const SPACE = code(" ");
const ZERO = code("0");

const byteClass = (pattern: RegExp) =>
  Uint8Array.from({ length: 256 }, (_, byte) => Number(pattern.test(String.fromCharCode(byte))));
const METRIC_NAME = byteClass(/[\w:]/);
const LABEL_NAME = byteClass(/\w/);
const LABEL_VALUE = byteClass(/[^"\\\n]/);
const DIGIT = byteClass(/\d/);
const DECIMAL = byteClass(/[\d.e+-]/);

/** More digits than these may not add up exactly. */
const EXACT_DIGITS = 15;
const NOT_PLAIN = -1;

/** No class has the line feed, so this ends within the line. */
function skip(bytes: Buffer, start: number, members: Uint8Array): number {
  let at = start;
  while (members[bytes[at] as number]) at++;
  return at;
}

function isName(bytes: Buffer, start: number, end: number): boolean {
  return end > start && !DIGIT[bytes[start] as number];
}

function numberIn(bytes: Buffer, start: number, end: number): number {
  if (end - start > EXACT_DIGITS || skip(bytes, start, DIGIT) < end)
    return Number(bytes.toString("latin1", start, end));
  let number = 0;
  for (let at = start; at < end; at++) number = number * 10 + ((bytes[at] as number) - ZERO);
  return number;
}

/** Returns where the labels end, after their closing brace. */
function readLabels(bytes: Buffer, view: DataView, start: number, labels: LabelList): number {
  let at = start;
  labels.begin();
  while (bytes[at] !== CLOSE) {
    const nameEnd = skip(bytes, at, LABEL_NAME);
    if (!isName(bytes, at, nameEnd) || bytes[nameEnd] !== EQUALS || bytes[nameEnd + 1] !== QUOTE) return NOT_PLAIN;
    const valueEnd = skip(bytes, nameEnd + 2, LABEL_VALUE);
    if (bytes[valueEnd] !== QUOTE) return NOT_PLAIN;
    labels.add(view, at, nameEnd, nameEnd + 2, valueEnd);
    at = valueEnd + 1;
    if (bytes[at] === COMMA) at++;
    else if (bytes[at] !== CLOSE) return NOT_PLAIN;
  }
  return at + 1;
}

/** Returns where the next line begins. */
function readLine(bytes: Buffer, view: DataView, start: number, labels: LabelList, sink: SeriesSink): number {
  const nameEnd = skip(bytes, start, METRIC_NAME);
  if (!isName(bytes, start, nameEnd) || bytes[nameEnd] !== OPEN) return NOT_PLAIN;
  labels.setMetric(view, start, nameEnd);
  const labelsEnd = readLabels(bytes, view, nameEnd + 1, labels);
  if (labelsEnd === NOT_PLAIN || bytes[labelsEnd] !== SPACE) return NOT_PLAIN;
  const valueEnd = skip(bytes, labelsEnd + 1, DECIMAL);
  if (valueEnd === labelsEnd + 1 || bytes[valueEnd] !== SPACE) return NOT_PLAIN;
  const end = skip(bytes, valueEnd + 1, DIGIT);
  if (end === valueEnd + 1 || bytes[end] !== LINE_FEED || end - start > MAX_SERIES_BYTES) return NOT_PLAIN;
  const value = numberIn(bytes, labelsEnd + 1, valueEnd);
  if (Number.isNaN(value)) return NOT_PLAIN;
  sink.add(labels.finish(), value, numberIn(bytes, valueEnd + 1, end));
  return end + 1;
}

/** The function that it returns reads whole lines up to `end`, and returns where the first begins that isn't plain. */
export function createPlainLineReader(sink: SeriesSink) {
  const labels = new LabelList();
  return (bytes: Buffer, start: number, end: number): number => {
    const view = viewOf(bytes);
    let at = start;
    for (let next; at < end && (next = readLine(bytes, view, at, labels, sink)) !== NOT_PLAIN;) at = next;
    return at;
  };
}
