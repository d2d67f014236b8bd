import { backoffMs } from "../../../shared/backoff.ts";
import { pause } from "../../../shared/wait.ts";
import { PlanError, type AddonContext } from "../../addons/addon-type.ts";

/** Most charts are rendered in this time, and then cost no interim status. */
const PATIENCE_MS = 2000;
const RETRY = { firstMs: 1000, maxMs: 60_000 };

interface Attempt<T> {
  key: string;
  /** Aborts when the work has ended, or is called off. */
  ending: AbortController;
  result: Promise<T>;
  failures: number;
  retryAt: number;
}

/**
 * Runs slow work beside the addon's passes, so that it holds up neither drift repair nor other addons. The work for
 * a key is started once; a failure is given again until its backoff is over; another key calls the work off.
 */
export function createAttempts<T>({ signal, replan }: Pick<AddonContext, "signal" | "replan">) {
  let latest: Attempt<T> | undefined;

  function cancel(): void {
    latest?.ending.abort();
    latest = undefined;
  }

  async function obtain(key: string, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (latest?.key !== key || latest.retryAt <= performance.now()) {
      const failures = latest?.key === key ? latest.failures : 0;
      cancel();
      const ending = new AbortController();
      const result = work(AbortSignal.any([signal, ending.signal]));
      const attempt = (latest = { key, ending, result, failures, retryAt: Infinity });
      void result
        .catch(() => (attempt.retryAt = performance.now() + backoffMs(++attempt.failures, RETRY.firstMs, RETRY.maxMs)))
        .then(() => ending.abort());
      await pause(PATIENCE_MS, ending.signal);
      if (!ending.signal.aborted) ending.signal.addEventListener("abort", replan);
    }
    const { ending, result } = latest;
    if (!ending.signal.aborted)
      throw new PlanError("RenderingChart", "The agent is fetching and rendering the chart", "Progressing");
    return result;
  }

  return { obtain, cancel };
}
