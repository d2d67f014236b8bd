import { readFile } from "node:fs/promises";
import type { IncomingMessage } from "node:http";
import pRetry from "p-retry";
import { errorMessage } from "../../../../shared/errors.ts";
import { excerptOf, send } from "../../../../shared/remote-write/http.ts";
import type { CollectorConfig, Source } from "../collector-contract.ts";
import { federateRequests, NO_ANSWER } from "./own-metrics.ts";
import { BACKOFF, isTransient, retryWindowMs, type Problem } from "./problem.ts";
import { createProtobufParser } from "./protobuf-parser.ts";
import type { SeriesSink } from "./series.ts";
import { createTextParser, parseValue } from "./text-parser.ts";

export interface QueryResult {
  labels: Record<string, string>;
  /** Missing for a native histogram. */
  sample?: { value: number; timestampMs: number };
}

type WireSample = [seconds: number, value: string];
type QueryData =
  | { resultType: "vector"; result: { metric: Record<string, string>; value?: WireSample }[] }
  | { resultType: "scalar"; result: WireSample }
  | { resultType: "matrix" | "string" };

export type SourceClient = ReturnType<typeof createSourceClient>;

/** Protobuf first: in text, Prometheus leaves native histograms out unseen, and they could not be counted. */
const FEDERATE_FORMATS = [
  "application/vnd.google.protobuf;proto=io.prometheus.client.MetricFamily;encoding=delimited;escaping=allow-utf-8",
  "text/plain;version=0.0.4;escaping=allow-utf-8;q=0.5",
].join(",");

/** Unlike a federation page, a query's answer is held in memory. */
const MAX_QUERY_BYTES = 16 * 2 ** 20;

/** A failure whose `kind` stays the same for as long as the trouble does. */
export class SourceError extends Error {
  readonly kind: number | "size";

  constructor(kind: number | "size", message: string) {
    super(message);
    this.kind = kind;
  }
}

export function sourceProblem(doing: string, error: unknown): Problem {
  const kind = error instanceof SourceError ? error.kind : "failed";
  return { cause: `source ${kind}`, message: `${doing}: ${errorMessage(error)}` };
}

/** Reads from a Prometheus for the length of one cycle, which ends when `signal` aborts. */
export function createSourceClient(config: CollectorConfig, tokenFile: string, signal: AbortSignal) {
  const late = () => new Error(`it took longer than the interval of ${config.intervalMs / 1000} s`);

  async function request(source: Source, url: URL, accept: string): Promise<IncomingMessage> {
    const token = source.useServiceAccount && (await readFile(tokenFile, "utf8")).trim();
    const headers = { accept, ...(token && { authorization: `Bearer ${token}` }) };
    const response = await send({ ...source, url: url.href }, { headers, signal }).catch((error: unknown) => {
      federateRequests.inc({ status_code: NO_ANSWER });
      throw error;
    });
    const { statusCode = 0 } = response;
    federateRequests.inc({ status_code: statusCode });
    if (statusCode === 200) return response;
    throw new SourceError(statusCode, `HTTP ${statusCode}: ${await excerptOf(response)}`);
  }

  function open(source: Source, path: string, parameters: [string, string][], accept: string) {
    const url = new URL(source.url);
    url.pathname = url.pathname.replace(/\/*$/, path);
    for (const [name, value] of parameters) url.searchParams.append(name, value);
    let lastFailure: Error | undefined;
    return pRetry(() => request(source, url, accept), {
      ...BACKOFF,
      signal,
      maxRetryTime: retryWindowMs(config.intervalMs),
      shouldRetry({ error }) {
        if (!signal.aborted) lastFailure = error;
        return !(error instanceof SourceError) || isTransient(Number(error.kind));
      },
    }).catch((error: unknown) => {
      throw signal.aborted ? (lastFailure ?? late()) : error;
    });
  }

  async function read(response: IncomingMessage, limit: number, limitName: string, take: (chunk: Buffer) => void) {
    let size = 0;
    try {
      for await (const chunk of response as AsyncIterable<Buffer>) {
        size += chunk.length;
        if (size > limit) throw new SourceError("size", `the answer exceeds ${limitName}, which is ${limit} bytes`);
        take(chunk);
      }
    } catch (error) {
      if (signal.aborted) throw late();
      throw (error as NodeJS.ErrnoException).code === "ECONNRESET" ? new Error("the answer is cut off") : error;
    }
  }

  return {
    async federate(selectors: string[], sink: SeriesSink): Promise<void> {
      const parameters = selectors.map((selector): [string, string] => ["match[]", selector]);
      const response = await open(config.source, "/federate", parameters, FEDERATE_FORMATS);
      const isProtobuf = response.headers["content-type"]?.startsWith("application/vnd.google.protobuf");
      const parser = isProtobuf ? createProtobufParser(sink) : createTextParser(sink);
      await read(response, config.scrapeSizeLimitBytes, "scrapeSizeLimitBytes", parser.push);
      parser.end();
    },

    async query(expression: string): Promise<QueryResult[]> {
      const response = await open(config.querySource, "/api/v1/query", [["query", expression]], "application/json");
      const chunks: Buffer[] = [];
      await read(response, MAX_QUERY_BYTES, "the limit for a rule", (chunk) => chunks.push(chunk));
      const { data } = JSON.parse(Buffer.concat(chunks).toString()) as { data: QueryData };
      if (data.resultType === "scalar") return [toResult({}, data.result)];
      if (data.resultType === "vector") return data.result.map(({ metric, value }) => toResult(metric, value));
      throw new Error(`it gives a ${data.resultType}, and must give an instant vector or a scalar`);
    },
  };
}

function toResult(labels: Record<string, string>, sample: WireSample | undefined): QueryResult {
  return {
    labels,
    sample: sample && { value: parseValue(sample[1]) ?? NaN, timestampMs: Math.round(sample[0] * 1000) },
  };
}
