import type { Label } from "./labels.ts";

/** A series that takes more than this, as it is read or as it is sent, is dropped. */
export const MAX_SERIES_BYTES = 2 ** 20;

export type DropReason =
  | "no_timestamp"
  | "too_old"
  | "too_long"
  | "duplicate"
  | "unsupported"
  | "rejected"
  | "spool_overflow"
  | "spool_failure";

export interface SeriesSink {
  /** The metric's name is the label `__name__`. The labels are valid only during the call. */
  add(labels: Label[], value: number, timestampMs: number | undefined): void;
  drop(reason: DropReason): void;
}

/** Reads a federation page in chunks that may end anywhere. Both methods throw on a malformed page. */
export interface PageParser {
  push(chunk: Buffer): void;
  end(): void;
}
