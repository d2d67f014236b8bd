// What a scrape of a real API server costs the adapter, and how it copes with the pods of a large seed.
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import pMap from "p-map";
import { createApi } from "../../agent/addon-types/apiserver-metrics/adapter/api.ts";
import { readPage } from "../../agent/addon-types/apiserver-metrics/adapter/page.ts";
import { scrape } from "../../agent/addon-types/apiserver-metrics/adapter/scrape.ts";
import { watchTargets } from "../../agent/addon-types/apiserver-metrics/adapter/targets.ts";
import { startControlPlane } from "../../deploy/sandbox/control-plane.ts";
import { apiserverMetrics } from "../../shared/api/addon-types/apiserver-metrics.ts";
import { encodeSecretData, namespaces, pods, secrets } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { createAuthority, createIssuer, issueKeyPair } from "../../shared/pki/certificates.ts";
import { waitFor } from "../../shared/wait.ts";
import { millisecondsOf, rounded } from "./support/figures.ts";

const ROUNDS = 30;
const SEED = { namespaces: 100, podsEach: 5, interval: 20 };

async function cpuMs(work, rounds = ROUNDS) {
  const start = process.cpuUsage();
  for (let round = 0; round < rounds; round++) await work();
  const { user, system } = process.cpuUsage(start);
  return rounded((user + system) / rounds / 1000);
}

async function addShoot(kube, namespace, settings, ca) {
  await kube.create(namespaces, { metadata: { name: namespace } });
  const data = encodeSecretData({ "ca.crt": ca, token: "any" });
  for (const name of [settings.caSecret, settings.tokenSecret])
    await kube.create(secrets, { metadata: { name, namespace }, data });
  for (let index = 0; index < SEED.podsEach; index++) {
    const metadata = { name: `server-${index}`, namespace, labels: settings.podLabels };
    const spec = { containers: [{ name: "server", image: "localhost/none" }] };
    await waitFor("the namespace's ServiceAccount", () => kube.create(pods, { metadata, spec }));
    await kube.patch(pods, metadata, { status: { podIP: "127.0.0.1" } }, "status");
  }
}

/** The pods and Secrets are in the real API server. Every pod's address is that of one server, which replays `page`. */
async function seed(kube, page) {
  const authority = await createAuthority("seed", 3_600_000);
  const order = { subject: { CN: "target" }, usages: ["server"], hosts: ["kube-apiserver"], lifetimeMs: 3_600_000 };
  const { certificate: cert, key } = await issueKeyPair(await createIssuer(authority), order);
  const compressed = gzipSync(page);
  const server = createServer({ cert, key }, (_, response) =>
    response.writeHead(200, { "content-encoding": "gzip" }).end(compressed),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  const settings = apiserverMetrics.schema.parse({ interval: SEED.interval, port: server.address().port });
  const shoots = Array.from({ length: SEED.namespaces }, (_, index) => `shoot-${index}`);
  const ending = new AbortController();
  try {
    await pMap(shoots, (namespace) => addShoot(kube, namespace, settings, authority.certificate), { concurrency: 16 });
    const { ratesIn } = watchTargets({ kube, log: createLogger("adapter", "warn"), signal: ending.signal, settings });
    const isComplete = () => shoots.every((namespace) => ratesIn(namespace).length === SEED.podsEach);
    const untilAllRatesMs = await millisecondsOf(() => waitFor("every rate", isComplete, { timeoutMs: 90_000 }));
    const api = createApi({ metricName: "rate", ratesIn, authorize: async () => true });
    const url = "/apis/custom.metrics.k8s.io/v1beta2/namespaces/shoot-0/pods/*/rate?labelSelector=app%3Dkubernetes";
    const answerCpuMs = await cpuMs(() => api({ method: "GET", url }, {}), 1000);
    return { ...SEED, untilAllRatesMs: rounded(untilAllRatesMs), answerCpuMs };
  } finally {
    ending.abort();
    server.close();
  }
}

const dir = mkdtempSync(join(tmpdir(), "spokewise-bench-"));
const { kube, url, ca, token, stop } = await startControlPlane({ dir, name: "target" });
try {
  const request = { ip: "127.0.0.1", port: Number(new URL(url).port), serverName: "kubernetes", ca, token };
  const page = await buffer(await kube.open({ method: "GET", path: "/metrics", accept: "text/plain" }));
  const copies = Math.floor((20 * 2 ** 20) / page.length);
  const row = async (work, count, run) => ({ work, KiB: (page.length * count) >> 10, cpuMs: await cpuMs(run) });
  console.table([
    await row("scrape, with TLS and gzip", 1, () => scrape({ ...request, signal: AbortSignal.timeout(30_000) })),
    await row("read", 1, () => readPage([page])),
    await row("read", copies, () => readPage(Array.from({ length: copies }, () => page))),
  ]);
  console.table([await seed(kube, page)]);
} finally {
  await stop();
  rmSync(dir, { recursive: true });
}
