// Both ends of the relay, as a worker thread: collectors that send full batches, and a store that accepts them unread.
import { once } from "node:events";
import { createServer } from "node:http";
import { parentPort } from "node:worker_threads";
import { createBatcher, MAX_BATCH_SERIES } from "../../agent/addon-types/metrics/collector/batcher.ts";
import { labelsOf } from "../../agent/addon-types/metrics/collector/labels.ts";
import { createRelabeler } from "../../agent/addon-types/metrics/collector/relabel.ts";
import { connectToHub } from "../../shared/hub-client/connect.ts";
import { pause } from "../../shared/wait.ts";
import { benchSamples } from "./metrics-formats.ts";

const SENDERS = 3;
/** Between two blocks, at 500,000 samples a second. */
const PERIOD_MS = 20;

const store = createServer((request, response) => request.resume().on("end", () => response.writeHead(204).end()));
await once(store.listen(0, "127.0.0.1"), "listening");
parentPort.postMessage(`http://127.0.0.1:${store.address().port}`);

const [{ cluster, endpoint }] = await once(parentPort, "message");
let block;
const batcher = createBatcher((full) => (block = full));
const relabel = createRelabeler(cluster, {});
for (const { labels, value, timestampMs } of benchSamples(0, MAX_BATCH_SERIES, 200_000, Date.now()))
  batcher.add(relabel(labelsOf(labels)), value, timestampMs);
const clients = Array.from({ length: SENDERS }, () => connectToHub(endpoint));

async function send(samplesPerSecond, signal) {
  const gapMs = (1000 * MAX_BATCH_SERIES) / samplesPerSecond;
  let nextAt = performance.now();
  await Promise.all(
    clients.map(async (client) => {
      while (!signal.aborted) {
        const waitMs = (nextAt += gapMs) - performance.now();
        if (waitMs > 0) await pause(waitMs, signal);
        const { httpStatus, message } = await client.writeSamples({ block });
        if (httpStatus !== 204) throw new Error(message);
      }
    }),
  );
}

/** Uses this share of a core, in bursts as long as a block's, and sends nothing. */
async function spin(share, signal) {
  while (!signal.aborted) {
    for (const end = performance.now() + share * PERIOD_MS; performance.now() < end;);
    await pause((1 - share) * PERIOD_MS, signal);
  }
}

// An order starts the load, and the next message ends it.
for (;;) {
  parentPort.postMessage("idle");
  const [{ samplesPerSecond, coreShare }] = await once(parentPort, "message");
  const ending = new AbortController();
  parentPort.once("message", () => ending.abort());
  await (samplesPerSecond ? send(samplesPerSecond, ending.signal) : spin(coreShare, ending.signal));
}
