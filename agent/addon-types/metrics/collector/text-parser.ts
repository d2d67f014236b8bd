// https://prometheus.io/docs/instrumenting/exposition_formats/, with the quoted names of Prometheus 3.
import { truncate } from "../../../../shared/errors.ts";
import { labelOf, NAME_LABEL, type Label } from "./labels.ts";
import { createPlainLineReader, LINE_FEED } from "./plain-line.ts";
import { MAX_SERIES_BYTES, type PageParser, type SeriesSink } from "./series.ts";

const QUOTED = String.raw`"([^"\\]*(?:\\[^][^"\\]*)*)"`;
const NO_SAMPLE = /^[ \t\r]*(?:#|$)/;
const START = /[ \t]*([a-zA-Z_:][\w:]*(?![\w:.+-]))?[ \t]*(\{)?/y;
/** `name="value"`, `"name"="value"`, or a quoted metric name alone. */
const LABEL = new RegExp(
  String.raw`[ \t]*(?:([a-zA-Z_]\w*)(?=[ \t]*=)|${QUOTED})[ \t]*(?:=[ \t]*${QUOTED}[ \t]*)?(?:,|(?=\}))`,
  "y",
);
const CLOSE = /[ \t]*\}/y;
const SAMPLE = /[ \t]*([\w.+-]+)(?:[ \t]+(-?\d+))?[ \t\r]*$/y;
const NON_FINITE = /^([+-]?)(?:(inf|infinity)|nan)$/i;

export function createTextParser(sink: SeriesSink): PageParser {
  const readPlainLines = createPlainLineReader(sink);
  /** The beginning of a line whose end is yet to come. Of an overlong one, only enough to know it as such. */
  let pending = "";

  function take(line: string): void {
    if (NO_SAMPLE.test(line)) return;
    if (line.length > MAX_SERIES_BYTES) return sink.drop("too_long");
    const series = parseLine(line);
    if (series) return sink.add(...series);
    const excerpt = truncate(Buffer.from(line, "latin1").toString(), 100);
    throw new Error(`this line is not in Prometheus's format: ${excerpt}`);
  }

  return {
    push(chunk) {
      const end = chunk.lastIndexOf(LINE_FEED) + 1;
      for (let at = 0; (at = pending ? at : readPlainLines(chunk, at, end)) < end;) {
        const lineEnd = chunk.indexOf(LINE_FEED, at);
        take(pending + chunk.toString("latin1", at, lineEnd));
        pending = "";
        at = lineEnd + 1;
      }
      if (pending.length <= MAX_SERIES_BYTES) pending += chunk.toString("latin1", end);
    },

    end() {
      // What came of the line may well parse, with half a number in it.
      if (pending.trim()) throw new Error("the page is cut off in the middle of a line");
    },
  };
}

function matchAt(pattern: RegExp, line: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(line);
}

function parseLine(line: string): Parameters<SeriesSink["add"]> | undefined {
  const start = matchAt(START, line, 0);
  let at = START.lastIndex;
  let metric = start?.[1];
  const labels: Label[] = [];
  if (start?.[2]) {
    for (let found; (found = matchAt(LABEL, line, at)); at = LABEL.lastIndex) {
      const name = found[1] ?? unescape(found[2] ?? "");
      const value = found[3];
      if (value !== undefined && (name !== NAME_LABEL || metric)) labels.push(labelOf(name, unescape(value)));
      else if (metric === undefined) metric = value === undefined ? name : unescape(value);
      else return undefined;
    }
    if (!matchAt(CLOSE, line, at)) return undefined;
    at = CLOSE.lastIndex;
  }
  const sample = matchAt(SAMPLE, line, at);
  const value = sample ? parseValue(sample[1] ?? "") : undefined;
  if (!metric || value === undefined) return undefined;
  return [[labelOf(NAME_LABEL, metric), ...labels], value, sample?.[2] === undefined ? undefined : Number(sample[2])];
}

function unescape(text: string): string {
  return text.includes("\\") ? text.replace(/\\([\\"n])/g, (_, escaped) => (escaped === "n" ? "\n" : escaped)) : text;
}

/** A number as Prometheus writes it, or undefined. */
export function parseValue(text: string): number | undefined {
  const number = Number(text);
  if (!Number.isNaN(number)) return number;
  const special = NON_FINITE.exec(text);
  if (!special) return undefined;
  return special[2] ? Number(`${special[1]}Infinity`) : NaN;
}
