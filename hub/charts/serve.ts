import type { ChartRequest, ChartResponse } from "../../proto/service.ts";
import type { HubContext } from "../context.ts";
import { orderFor } from "../desired/orders.ts";
import type { Caller } from "../gateway/caller.ts";
import { Refusal } from "../gateway/refusal.ts";
import type { Previews } from "../rollout/previews.ts";
import { CHUNK_BYTES, chunkName, readChunk } from "./archives.ts";

/** 64 MiB, so that a fleet which asks for the same chart costs the API server one read. */
const CACHED_CHUNKS = 128;

/** Hands a spoke the next part of a chart, if that very chart is what the spoke is to run or is asked about. */
export function createFetchChart({ kube, fleet, payloads }: HubContext, previews: Previews) {
  const cache = new Map<string, Promise<Buffer>>();

  async function load(name: string): Promise<Buffer> {
    const bytes = await readChunk(kube, name);
    if (!bytes) throw new Refusal("ChartLost", `The hub's Secret ${name}, a part of the chart, has been deleted`);
    return bytes;
  }

  function chunk(name: string): Promise<Buffer> {
    const bytes = cache.get(name) ?? load(name);
    cache.delete(name);
    cache.set(name, bytes);
    const [leastRecent = ""] = cache.keys();
    if (cache.size > CACHED_CHUNKS) cache.delete(leastRecent);
    bytes.catch(() => cache.delete(name));
    return bytes;
  }

  return async ({ addon, digest, offset }: ChartRequest, caller: Caller): Promise<ChartResponse> => {
    // An agent that asks holds the addon, whichever Addon of the name that came from.
    const order = orderFor(fleet, payloads, addon, caller, { uid: "" });
    const placed = order?.kind === "desired" ? order.chart : undefined;
    const previewed = placed?.digest === digest ? undefined : await previews.chartFor(caller.cluster, addon, digest);
    const chart = previewed?.chart ?? placed;
    if (chart?.digest !== digest) throw new Refusal("ChartNotPlaced", "This chart is not placed on this cluster");
    if (offset >= chart.size) throw new Refusal("InvalidRequest", "The offset lies beyond the chart's end");
    if (previewed?.archive) return { bytes: previewed.archive.subarray(offset, offset + CHUNK_BYTES) };
    const bytes = await chunk(chunkName(addon, digest, Math.floor(offset / CHUNK_BYTES)));
    return { bytes: bytes.subarray(offset % CHUNK_BYTES) };
  };
}
