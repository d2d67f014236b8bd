import type { IncomingMessage } from "node:http";
import { Agent, request, type RequestOptions } from "node:https";
import { text } from "node:stream/consumers";
import pRetry from "p-retry";
import { pause } from "../wait.ts";

/** An API server and the way to authenticate to it. */
export interface Connection {
  server: string;
  /** Asked before every request, so that a rotated token is picked up. */
  credentials(): RequestOptions | Promise<RequestOptions>;
}

export interface Call {
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  path: string;
  body?: unknown;
  contentType?: string;
  accept?: string;
  signal?: AbortSignal;
  /** How long the server may stay silent. Default: 40 s, by which it has given up on any webhook, and said which. */
  silenceMs?: number;
}

interface Cause {
  field: string;
  message: string;
}

/** The API server's refusal, in its own words. */
export class ApiError extends Error {
  readonly code: number;
  readonly retryAfterMs: number;
  /** The fields at fault, where the object is invalid. */
  readonly causes: Cause[];

  constructor(code: number, message: string, retryAfterMs = 0, causes: Cause[] = []) {
    super(message);
    this.code = code;
    this.retryAfterMs = retryAfterMs;
    // Not enumerable, or a log would have it: it may quote secret values.
    this.causes = causes;
    Object.defineProperty(this, "causes", { enumerable: false });
  }
}

export function isApiError(error: unknown, ...codes: number[]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code);
}

/** Sends a call and returns the unread body of a successful response. */
export type Transport = (call: Call) => Promise<IncomingMessage>;

// Shorter than the 90 s after which an API server hangs up on an idle connection.
const IDLE_CONNECTION_MS = 75_000;
const MAX_RETRY_AFTER_MS = 30_000;

export function createTransport(connection: Connection): Transport {
  const agent = new Agent({ keepAlive: true, timeout: IDLE_CONNECTION_MS });
  const server = connection.server.replace(/\/$/, "");

  async function send(call: Call): Promise<IncomingMessage> {
    const { method, path, signal, silenceMs = 40_000 } = call;
    const credentials = await connection.credentials();
    const body = call.body === undefined ? undefined : Buffer.from(JSON.stringify(call.body));
    const headers = {
      ...(credentials.headers as Record<string, string> | undefined),
      "user-agent": "spokewise",
      accept: call.accept ?? "application/json",
      ...(body && { "content-type": call.contentType ?? "application/json", "content-length": body.length }),
    };
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const outgoing = request(server + path, { agent, ...credentials, method, headers, signal, timeout: silenceMs });
      outgoing.on("timeout", () => outgoing.destroy(new Error(`${server} was silent for ${silenceMs / 1000} s`)));
      outgoing.on("response", resolve).on("error", reject).end(body);
    });
    if ((response.statusCode ?? 0) < 300) return response;
    throw await refusal(response);
  }

  return (call) =>
    pRetry(() => send(call), {
      retries: 4,
      minTimeout: 20,
      maxTimeout: 1000,
      randomize: true,
      signal: call.signal,
      async shouldRetry({ error }) {
        // A kept-alive connection can be closed just as it is reused.
        if (!(error instanceof ApiError)) return "code" in error && error.code === "ECONNRESET";
        if (error.code !== 429 && error.retryAfterMs === 0) return false;
        await pause(Math.min(error.retryAfterMs, MAX_RETRY_AFTER_MS), call.signal ?? new AbortController().signal);
        return true;
      },
    });
}

async function refusal(response: IncomingMessage): Promise<ApiError> {
  const body = await text(response);
  const isStatus = response.headers["content-type"]?.startsWith("application/json");
  const { message, details } = (isStatus ? JSON.parse(body) : { message: body.trim() }) as {
    message?: string;
    details?: { causes?: Cause[] };
  };
  const causes = details?.causes?.filter((cause) => cause.field && cause.message);
  const code = response.statusCode ?? 0;
  return new ApiError(code, message || `HTTP ${code}`, Number(response.headers["retry-after"]) * 1000 || 0, causes);
}
