import { status as grpcStatus, type ServiceError } from "@grpc/grpc-js";
import pRetry from "p-retry";
import { errorMessage } from "../../../../shared/errors.ts";
import { pause } from "../../../../shared/wait.ts";
import { CERTIFICATE_REFUSED, type CollectorConfig } from "../collector-contract.ts";
import { countDropped, NO_ANSWER, sentSeries, writeRequests } from "./own-metrics.ts";
import { BACKOFF, isTransient, retryWindowMs, type Problem } from "./problem.ts";
import { openReceiver } from "./receiver.ts";
import type { DropReason } from "./series.ts";
import type { Spool, SpooledBatch } from "./spool.ts";

type Settings = Pick<CollectorConfig, "receiver" | "intervalMs" | "spoolBytes">;

/** Stores take nothing older. */
export const MAX_AGE_MS = 24 * 3_600_000;
const MAX_RETRY_AFTER_MS = 5 * 60_000;

/** Takes batches into the spool, and from there to the receiver, one at a time and in order. */
export function createDelivery(spool: Spool, initial: Settings, signal: AbortSignal) {
  let settings = initial;
  let receiver = openReceiver(settings.receiver);
  let reconfigured = new AbortController();
  let draining: Promise<void> | undefined;
  /** What keeps the oldest batch from going. */
  let obstacle: Problem | undefined;
  let notBefore = 0;
  /** Why samples were lost since the last look, by cause. */
  const losses = new Map<string, Problem>();
  signal.addEventListener("abort", () => receiver.close());

  function lose(reason: DropReason, series: number, problem: Problem): void {
    countDropped(reason, series);
    losses.set(problem.cause, problem);
  }

  /** Throws if the batch should be tried again. */
  async function attempt(block: Buffer, series: number): Promise<void> {
    // Timers may fire a millisecond early.
    const waitMs = notBefore - performance.now();
    if (waitMs > 0) await pause(waitMs + 1, AbortSignal.any([signal, reconfigured.signal]));
    signal.throwIfAborted();
    const { name, write } = receiver;
    const { httpStatus, message, retryAfterMs } = await write(block).catch((error: unknown) => {
      writeRequests.inc({ status_code: NO_ANSWER });
      const cause = isCertificateRefusal(error) ? CERTIFICATE_REFUSED : "unreachable";
      obstacle = { cause, message: `Can't write to ${name}: ${errorMessage(error)}` };
      throw new Error(obstacle.message);
    });
    writeRequests.inc({ status_code: httpStatus });
    const refusal = { cause: `write ${httpStatus}`, message: `Writing to ${name} gave HTTP ${httpStatus}: ${message}` };
    obstacle = isTransient(httpStatus) ? refusal : undefined;
    if (obstacle) {
      notBefore = performance.now() + Math.min(retryAfterMs, MAX_RETRY_AFTER_MS);
      throw new Error(obstacle.message);
    }
    if (httpStatus >= 200 && httpStatus < 300) sentSeries.inc(series);
    else lose("rejected", series, refusal);
  }

  /** Returns whether the batch is done with. */
  async function deliver(batch: SpooledBatch): Promise<boolean> {
    if (Date.now() - batch.createdAtMs > MAX_AGE_MS) {
      lose("too_old", batch.series, { cause: "expired", message: "Samples waited for over a day, and were dropped" });
      return true;
    }
    let block: Buffer;
    try {
      block = spool.read(batch);
    } catch (error) {
      lose("spool_failure", batch.series, spoolFailure(error));
      return true;
    }
    const options = { ...BACKOFF, signal, maxRetryTime: retryWindowMs(settings.intervalMs) };
    return pRetry(() => attempt(block, batch.series), options).then(
      () => true,
      () => false,
    );
  }

  async function drainSpool(): Promise<void> {
    try {
      for (let batch; (batch = spool.oldest()) && (await deliver(batch));) spool.remove(batch);
    } catch (error) {
      obstacle = spoolFailure(error);
    } finally {
      draining = undefined;
    }
  }

  /** Resolves when the spool is empty, or its oldest batch has been retried for long enough. */
  async function drain(): Promise<void> {
    if (spool.oldest()) await (draining ??= drainSpool());
    else obstacle = undefined;
  }

  return {
    drain,

    add(block: Buffer, series: number): void {
      try {
        const evicted = spool.append(block, series, settings.spoolBytes);
        const message = "The spool is full and its oldest samples are dropped; spool.size sets its size";
        if (evicted > 0) lose("spool_overflow", evicted, { cause: "overflow", message });
      } catch (error) {
        lose("spool_failure", series, spoolFailure(error));
      }
      void drain();
    },

    configure(next: Settings): void {
      settings = next;
      receiver.close();
      receiver = openReceiver(next.receiver);
      notBefore = 0;
      reconfigured.abort();
      reconfigured = new AbortController();
      void drain();
    },

    /** What stands in the way now, and what was lost since the last call. */
    takeProblems(): Problem[] {
      const problems = [...(obstacle ? [obstacle] : []), ...losses.values()];
      losses.clear();
      return problems;
    },
  };
}

function isCertificateRefusal(error: unknown): boolean {
  const { code } = error as Partial<ServiceError>;
  return code === grpcStatus.UNAUTHENTICATED || code === grpcStatus.PERMISSION_DENIED;
}

function spoolFailure(error: unknown): Problem {
  return { cause: "spool", message: `The spool's disk failed: ${errorMessage(error)}` };
}
