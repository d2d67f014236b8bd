import { Counter, Gauge } from "@prometheus-io/client";
import type { DropReason } from "./series.ts";

/** The `status_code` of a request that got no answer. */
export const NO_ANSWER = "error";

export const federateRequests = new Counter({
  name: "federate_requests_total",
  help: "Requests to the source, for series and for rules.",
  labelNames: ["status_code"],
});

export const writeRequests = new Counter({
  name: "forward_write_requests_total",
  help: "Attempts to deliver a batch.",
  labelNames: ["status_code"],
});

export const sentSeries = new Counter({ name: "forward_series_sent_total", help: "Series that the store accepted." });

const droppedSeries = new Counter({
  name: "forward_series_dropped_total",
  help: "Series that were read and will never be stored.",
  labelNames: ["reason"],
});

export const spoolBytes = new Gauge({ name: "forward_spool_bytes", help: "Size of the batches that wait on disk." });

export function countDropped(reason: DropReason, series = 1): void {
  droppedSeries.inc({ reason }, series);
}
