import { truncate } from "../../../../shared/errors.ts";
import type { Reading } from "./rates.ts";

const COUNTER = "apiserver_request_total";
const MAX_PAGE_MIB = 20;

/** A page is mostly histograms, which this passes over without splitting it into lines. */
const WANTED_LINE = /^(apiserver_request_total|process_start_time_seconds)(?![\w:])(.*)$/gm;
/** Labels, a count and perhaps a timestamp. */
const REST =
  /^(?:[ \t]*\{(?:[^"}]|"(?:[^"\\]|\\.)*")*\}[ \t]*|[ \t]+)(\d+(?:\.\d*)?(?:e[+-]?\d+)?)(?:[ \t]+-?\d+)?\s*$/i;

/** Sums the request counters on a page in Prometheus's text format, as it streams by. */
export async function readPage(page: AsyncIterable<Buffer> | Iterable<Buffer>): Promise<Reading> {
  let total: number | undefined;
  let startedAt: number | undefined;

  function take(lines: string): void {
    for (const [line, name, rest = ""] of lines.matchAll(WANTED_LINE)) {
      const value = Number(REST.exec(rest)?.[1]);
      if (name !== COUNTER) startedAt = value || undefined;
      else if (Number.isFinite(value)) total = (total ?? 0) + value;
      else throw new Error(`this series is malformed: ${truncate(line, 200)}`);
    }
  }

  let size = 0;
  let unfinished = "";
  for await (const chunk of page) {
    size += chunk.length;
    if (size > MAX_PAGE_MIB * 2 ** 20) throw new Error(`the page has more than ${MAX_PAGE_MIB} MiB`);
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) take(unfinished + chunk.toString("latin1", 0, end));
    unfinished = (end > 0 ? "" : unfinished) + chunk.toString("latin1", end);
  }
  take(unfinished);
  if (total === undefined) throw new Error(`the page has no ${COUNTER}`);
  return { total, startedAt };
}
