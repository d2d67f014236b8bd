/** Something that makes a cycle a failed one. */
export interface Problem {
  /** The kind of trouble. Unlike the message, it is the same from one cycle to the next. */
  cause: string;
  message: string;
}

/** How long one request is retried. */
export function retryWindowMs(intervalMs: number): number {
  return Math.min(intervalMs, Math.max(15_000, intervalMs / 2));
}

export const BACKOFF = { retries: Infinity, minTimeout: 100, maxTimeout: 5000, randomize: true };

/** Whether an HTTP status says that the same request may succeed later. */
export function isTransient(status: number): boolean {
  return status === 429 || (status >= 500 && status !== 501);
}
