import pRetry from "p-retry";
import type { ChartRequest } from "../../../proto/service.ts";
import type { PinnedChart } from "../../../shared/api/addon-types/helm.ts";
import { errorMessage } from "../../../shared/errors.ts";
import { chartDigest } from "../../../shared/helm.ts";
import { refusalReason, type HubClient } from "../../../shared/hub-client/connect.ts";
import { PlanError, type AddonContext } from "../../addons/addon-type.ts";

/** For one chunk, which on a link of 50 kbit/s takes most of this. */
const CHUNK_TIMEOUT_MS = 120_000;

/** A replica may not know of the placement for a moment: its cache lags, or it is reading a revision. */
function fetchChunk(client: HubClient, request: ChartRequest, signal: AbortSignal) {
  return pRetry(() => client.fetchChart(request, CHUNK_TIMEOUT_MS), {
    signal,
    retries: 5,
    minTimeout: 100,
    maxTimeout: 2000,
    randomize: true,
    shouldRetry: ({ error }) => refusalReason(error) === "ChartNotPlaced",
  });
}

/** Gets a chart from the hub. What has arrived stays in memory, so a call after a failure goes on from there. */
export function createDownloader({ name: addon, hub }: Pick<AddonContext, "name" | "hub">) {
  let latest: { digest: string; bytes: Buffer; received: number } | undefined;

  return async ({ digest, size }: PinnedChart, signal: AbortSignal): Promise<Buffer> => {
    if (latest?.digest !== digest) latest = { digest, bytes: Buffer.alloc(size), received: 0 };
    const download = latest;
    if (download.received === size) return download.bytes;
    let client;
    try {
      client = hub.connect();
      while (download.received < size) {
        const offset = download.received;
        const { bytes } = await fetchChunk(client, { addon, digest, offset }, signal);
        signal.throwIfAborted();
        if (bytes.length === 0) throw new Error("the hub sent an empty part");
        download.bytes.set(bytes, offset);
        download.received = offset + bytes.length;
      }
    } catch (error) {
      const message = `${download.received} of the chart's ${size} bytes came from the hub: ${errorMessage(error)}`;
      throw new PlanError("ChartNotReceived", message);
    } finally {
      client?.close();
    }
    if (chartDigest(download.bytes) === digest) return download.bytes;
    download.received = 0;
    throw new PlanError("ChartNotReceived", `The chart from the hub doesn't have the digest ${digest}`);
  };
}
