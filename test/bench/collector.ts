// The collector beside Prometheus in agent mode: both forward the same federation pages every 15 s, at the same time.
import { readFileSync } from "node:fs";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { collectorObjects } from "../../agent/addon-types/metrics/objects/collector.ts";
import { run } from "../../deploy/launcher/run.js";
import { startControlPlane } from "../../deploy/sandbox/control-plane.ts";
import { freePort } from "../../deploy/sandbox/free-port.ts";
import { runDeployment } from "../../deploy/sandbox/run-deployment.ts";
import { metrics } from "../../shared/api/addon-types/metrics.ts";
import { METRICS_NAMESPACE } from "../../shared/names.ts";
import { roleAndBinding, serviceAccount } from "../../agent/addon-types/metrics/objects/manifests.ts";
import { collectorConfig } from "../support/collector.ts";
import { benchSamples, PROTOBUF_TYPE, protobufPage, textPage } from "../support/metrics-formats.ts";
import { folderWith, serve, startPrometheus } from "../support/metrics-programs.ts";

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    series: { type: "string", default: "20000,200000,2000000" },
    interval: { type: "string", default: "15" },
    "collector-only": { type: "boolean" },
  },
});
const SIZES = values.series.split(",").map(Number);
const INTERVAL_MS = Number(values.interval) * 1000;
const [WARM_CYCLES, MEASURED_CYCLES] = [3, 4];
/** Prometheus would need some 9 GiB for two million. */
const LARGEST_COMPARED = 200_000;
const CHUNK_SERIES = 1000;

const cleanUps: (() => unknown)[] = [];
const scope = { after: (cleanUp: () => unknown) => void cleanUps.push(cleanUp) };

const FORMATS = {
  text: {
    type: "text/plain",
    page: (samples) => Buffer.from(textPage(samples)),
    time: (ms) => Buffer.from(String(ms)),
  },
  protobuf: {
    type: PROTOBUF_TYPE,
    page: protobufPage,
    time: (ms) => protobufPage([{ labels: { __name__: "a" }, value: 0, timestampMs: ms }]).subarray(-6),
  },
};
type Format = keyof typeof FORMATS;

/** The page is made once. Each answer is a copy with the present time written over the first one. */
function startSource(series: number, format: Format): Promise<string> {
  const { type, page, time } = FORMATS[format];
  const madeAt = Date.now();
  const mark = time(madeAt);
  const chunks = Array.from({ length: series / CHUNK_SERIES }, (_, index) => {
    const bytes = page(benchSamples(index * CHUNK_SERIES, CHUNK_SERIES, series, madeAt));
    const places: number[] = [];
    for (let at = -1; (at = bytes.indexOf(mark, at + 1)) >= 0;) places.push(at);
    return { bytes, places };
  });
  return serve(scope, async (_, response) => {
    const now = time(Date.now());
    const current = chunks.values().map(({ bytes, places }) => {
      const copy = Buffer.from(bytes);
      for (const at of places) copy.set(now, at);
      return copy;
    });
    await pipeline(Readable.from(current), response.setHeader("content-type", type)).catch(() => {});
  });
}

const sink = await serve(scope, (_, response) => response.writeHead(204).end());
const cluster = await startControlPlane({ dir: folderWith(), name: "bench" });
scope.after(() => cluster.stop());
const kubectl = (args: string[], input?: string) =>
  run(["kubectl", `--kubeconfig=${cluster.kubeconfig}`, ...args], { input });
const apply = (items: object[]) =>
  kubectl(["apply", "--filename=-"], JSON.stringify({ apiVersion: "v1", kind: "List", items }));
const account = "metrics-collector";
await kubectl(["create", "namespace", METRICS_NAMESPACE]);
await apply([
  serviceAccount(account),
  ...roleAndBinding(
    account,
    [{ apiGroups: [""], resources: ["secrets", "configmaps"], verbs: ["list", "watch", "patch"] }],
    account,
  ),
]);

async function startCollector(source: string, name: string) {
  const config = collectorConfig(source, sink, { intervalMs: INTERVAL_MS });
  const settings = { spec: metrics.schema.parse({}), image: "unused", hasPullSecret: false, isOpenShift: false };
  await apply(collectorObjects(name, config, settings));
  const port = String(await freePort());
  const env = {
    SPOKEWISE_SPOOL_DIR: folderWith(),
    SPOKEWISE_METRICS_PORT: port,
    SPOKEWISE_HTTP_PORT: "0",
    SPOKEWISE_LISTEN_HOST: "127.0.0.1",
  };
  const running = await runDeployment(cluster, { namespace: METRICS_NAMESPACE, name, env });
  scope.after(() => running.stop());
  return { pid: running.pid, url: `http://127.0.0.1:${port}`, counter: "forward_series_sent_total" };
}

async function startAgentMode(source: string) {
  const config = {
    global: { scrape_interval: `${INTERVAL_MS}ms`, external_labels: { cluster: "edge", clusterID: "edge-id" } },
    scrape_configs: [
      { job_name: "federate", honor_labels: true, static_configs: [{ targets: [new URL(source).host] }] },
    ],
    remote_write: [{ url: sink, queue_config: { max_samples_per_send: 10_000, capacity: 30_000 } }],
  };
  const flags = ["--enable-feature=agent", `--storage.agent.path=${folderWith()}`];
  return { ...(await startPrometheus(scope, { config, flags })), counter: "prometheus_remote_storage_samples_total" };
}

async function read({ pid, url, counter }: { pid: number; url: string; counter: string }) {
  const page = await (await fetch(`${url}/metrics`)).text();
  const valueOf = (name: string) => Number(new RegExp(`^${name}\\S* (\\S+)$`, "m").exec(page)?.[1]);
  const peakKiB = Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]);
  return { cpuSeconds: valueOf("process_cpu_seconds_total"), samples: valueOf(counter), peakMiB: peakKiB / 1024 };
}

const entrants = [];
for (const series of SIZES) {
  const isCompared = series <= LARGEST_COMPARED;
  const protobuf = await startSource(series, "protobuf");
  const text = isCompared && (await startSource(series, "text"));
  if (text && !values["collector-only"])
    entrants.push({ series, program: "Prometheus", start: () => startAgentMode(text) });
  if (text) entrants.push({ series, program: "collector, text", start: () => startCollector(text, `text-${series}`) });
  entrants.push({
    series,
    program: "collector, protobuf",
    start: () => startCollector(protobuf, `protobuf-${series}`),
  });
}

const results = await Promise.all(
  entrants.map(async ({ series, program, start }) => {
    const running = await start();
    // Read late in a cycle, when the collector is idle.
    await sleep((WARM_CYCLES - 0.1) * INTERVAL_MS);
    const before = await read(running);
    await sleep(MEASURED_CYCLES * INTERVAL_MS);
    const { cpuSeconds, samples, peakMiB } = await read(running);
    const sent = samples - before.samples;
    return { series, program, sent, cpu: ((cpuSeconds - before.cpuSeconds) / sent) * 1e6, peakMiB };
  }),
);

const rounded = (value: number) => Number(value.toFixed(2));
console.table(
  results.map(({ series, program, sent, cpu, peakMiB }) => {
    const peer = results.find((other) => other.series === series && other.program === "Prometheus");
    const ratios = peer && { "× its CPU": rounded(cpu / peer.cpu), "× its memory": rounded(peakMiB / peer.peakMiB) };
    return {
      series,
      program,
      sent,
      "CPU s per million": rounded(cpu),
      "peak RSS, MiB": Math.round(peakMiB),
      ...ratios,
    };
  }),
);
for (const cleanUp of cleanUps.toReversed()) await cleanUp();
