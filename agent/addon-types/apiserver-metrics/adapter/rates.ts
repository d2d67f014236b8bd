import type { AdapterSettings } from "../contract.ts";

/** What one scrape found. */
export interface Reading {
  total: number;
  /** When the target's process began, in seconds since 1970, if it says. */
  startedAt?: number;
}

export interface Sample extends Reading {
  /** Whole milliseconds on a clock that never jumps. */
  at: number;
}

/** The latest first. */
export type Samples = [] | [Sample] | [Sample, Sample];

type Limits = Pick<AdapterSettings, "minSampleGap" | "maxSampleGap" | "maxSampleAge">;

/** Linux derives a process's start from the time of boot, which wavers. */
const START_WAVERS_SECONDS = 2;

export function withSample(samples: Samples, sample: Sample, { minSampleGap }: Limits): Samples {
  const [latest] = samples;
  if (!latest) return [sample];
  // A busy server that has restarted may pass its old total before the next scrape.
  const restarted = (sample.startedAt ?? NaN) - (latest.startedAt ?? NaN) > START_WAVERS_SECONDS;
  if (restarted || sample.total < latest.total) return [sample];
  return sample.at - latest.at < minSampleGap * 1000 ? samples : [sample, latest];
}

/** Nothing, and never zero, where the samples don't tell. */
export function rateOf([latest, before]: Samples, now: number, { maxSampleGap, maxSampleAge }: Limits) {
  if (!latest || !before) return undefined;
  const windowMs = latest.at - before.at;
  const ageMs = now - latest.at;
  if (windowMs > maxSampleGap * 1000 || ageMs > maxSampleAge * 1000) return undefined;
  const thousandths = Math.floor(((latest.total - before.total) * 1e6) / windowMs);
  const value = thousandths % 1000 === 0 ? String(thousandths / 1000) : `${thousandths}m`;
  return { value, windowSeconds: Math.round(windowMs / 1000), ageMs };
}
