// The metrics addon on plain Kubernetes, between two real Prometheus servers and under the agent's default rights.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { after, test } from "node:test";
import { statusName } from "../../agent/addon-types/metrics/collector-contract.ts";
import { startStatusWriter } from "../../agent/addon-types/metrics/collector/status-writer.ts";
import { STORE_TOKEN_SECRET, watchStoreSecret } from "../../hub/relay/store-secret.ts";
import { addons } from "../../shared/api/resources.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { configMaps, deployments, namespaces, secrets, services } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { HUB_NAMESPACE, METRICS_NAMESPACE as namespace } from "../../shared/names.ts";
import { runCollector } from "../support/collector.ts";
import { startFleet } from "../support/fleet.ts";
import {
  configOf,
  customAllowlist,
  markReady,
  object,
  readConfig,
  runCollectorPod,
  untilHealth,
} from "../support/metrics-fleet.ts";
import { textPage } from "../support/metrics-formats.ts";
import { serve, startPrometheus } from "../support/metrics-programs.ts";
import { addon, removeAddon, rollOut, until, untilReason } from "../support/objects.ts";
import { metric, writesTo } from "../support/observation.ts";

const [source, store] = await Promise.all([startPrometheus({ after }), startPrometheus({ after })]);
const fleet = await startFleet({
  shareHub: true,
  auditLog: true,
  allow: ["metrics"],
  hubValues: { store: { url: store.writeUrl } },
});
after(() => fleet.stop());
const [spoke] = fleet.spokes;

const COLLECTOR = { namespace, name: "metrics-collector" };
const ask = (metrics = {}) =>
  rollOut(fleet, addon("metrics", { metrics: { prometheus: { url: source.url }, ...metrics } }));
const sampleOf = (__name__, value = 1) => ({ labels: { __name__ }, value, timestampMs: Date.now() });
const untilStored = (name) => until(`${name} in the store`, async () => (await store.samples(name))[0]);

/**
 * No Addon may ask for an interval under 15 s. So for tests of many cycles the collector runs in this process, with
 * the configuration that the agent gives it and a shorter interval. Each page has one sample, valued by its number.
 */
async function runFastCollector(t, name) {
  const served = [];
  const url = await serve(t, (_, response) => response.end(textPage([sampleOf(name, served.push(served.length) - 1)])));
  await ask({ prometheus: { url } });
  await markReady(spoke);
  const faster = (config) => ({ ...config, intervalMs: 300, recordingRules: [] });
  const options = { kube: spoke.kube, log: createLogger("test", "silent"), signal: t.signal };
  const onStatus = startStatusWriter(
    spoke.kube,
    { namespace, name: statusName(COLLECTOR.name) },
    options.log,
    t.signal,
  );
  const collector = runCollector(t, faster(await readConfig(spoke)), { onStatus });
  startInformer({
    ...options,
    resource: secrets,
    namespace,
    fieldSelector: `metadata.name=${COLLECTOR.name}`,
  }).onChange((secret) => collector.configure(faster(configOf(secret))));
  async function assertNoGap() {
    const expected = [...served];
    const stored = async () => (await store.samples(name)).map(({ value }) => value);
    await until("the latest sample", async () => (await stored()).includes(expected.at(-1)));
    assert.deepEqual((await stored()).slice(0, expected.length), expected);
  }
  return { served, assertNoGap };
}

test("the API server refuses a bad spec, naming the field", async () => {
  const specs = {
    interval: 5,
    workers: 0,
    scrapeSizeLimitBytes: 0,
    spool: { size: "1MB" },
    remoteWrite: { url: "https://me:secret@host" },
  };
  for (const [field, value] of Object.entries(specs)) {
    await assert.rejects(ask({ [field]: value }), new RegExp(`spec.metrics.${field}`));
  }
});

test("hub replicas agree on one token for the chart's store, and replace a lost one", async (t) => {
  const context = { kube: fleet.hub.kube, log: createLogger("test", "silent"), signal: t.signal };
  const at = { namespace: HUB_NAMESPACE, name: STORE_TOKEN_SECRET };
  const [one, other] = [1, 2].map(() => watchStoreSecret(context, at.name));
  const agreed = (old?) =>
    until("a new token", () => one().token === other().token && one().token !== old && one().token);
  const first = await agreed();
  await fleet.hub.kube.delete(secrets, at);
  assert.match(await agreed(first), /^[\w-]{43}$/);
  assert.throws(watchStoreSecret(context, "operators"), /spokewise-hub\/operators is missing/);
});

test("with no source and none to install, the addon is not supported", async () => {
  await ask({ prometheus: { install: false } });
  await untilHealth(fleet, "NotSupported", /prometheus\.url/);
});

test("the own stack's pods are admitted, and go when there is another source", async () => {
  await ask({
    prometheus: {},
    resources: { limits: { cpu: 1, memory: "1Gi" } },
    tolerations: [{ key: "infra", operator: "Exists" }],
  });
  for (const name of ["prometheus", "kube-state-metrics", COLLECTOR.name]) await markReady(spoke, name);
  assert.match(await spoke.kubectl("get", "daemonsets", "--all-namespaces"), /spokewise-metrics-host +node-exporter/);
  await ask();
  assert.deepEqual(
    (await spoke.kube.list(deployments, { namespace })).map(({ metadata }) => metadata.name),
    [COLLECTOR.name],
  );
});

test("allowlisted series reach the store through the hub, and a new allowlist needs no restart", async (t) => {
  const up = sampleOf("up");
  await source.write([up, sampleOf("from_addon"), sampleOf("from_spoke")]);
  await ask();
  await untilHealth(fleet, "Deployed");
  await runCollectorPod(t, spoke);
  await untilHealth(fleet, "ForwardSuccessful");
  assert.deepEqual(await store.samples('{cluster!=""}'), [
    { ...up, labels: { __name__: "up", cluster: "spoke-1", clusterID: "spoke-1" } },
  ]);

  const { generation } = (await spoke.kube.get(deployments, COLLECTOR)).metadata;
  await ask({ interval: 3600, allowlist: { names: ["from_addon"] } });
  await untilStored("from_addon");
  await spoke.apply(
    customAllowlist(namespace, { "metrics_list.yaml": "names: [from_spoke]", "uwl_metrics_list.yaml": "names: [" }),
  );
  await untilStored("from_spoke");
  await untilHealth(
    fleet,
    "ForwardSuccessful",
    /Skipped the custom allowlist uwl_metrics_list.yaml in spokewise-metrics/,
  );
  assert.equal((await spoke.kube.get(deployments, COLLECTOR)).metadata.generation, generation);
});

test("a cycle, and a restart of the collector or the agent, with or without the hub, write nothing", async (t) => {
  const before = writesTo(spoke).length;
  const collector = await runCollectorPod(t, spoke);
  await until("a cycle", () => metric(collector, "forward_series_sent_total"));
  const restartAgent = async () => {
    await spoke.agent.stop();
    await spoke.startAgent();
    await until("a pass", () => metric(spoke.agent, "spokewise_reconciles_total", /addons.*success/));
  };
  await restartAgent();
  await fleet.replicas[0].stop();
  await restartAgent();

  // The repair is also the proof that all before it has been logged.
  await spoke.kube.delete(services, COLLECTOR);
  await until("the repair", () => writesTo(spoke).includes("patch services metrics-collector", before));
  await fleet.startReplica();
  const writes = writesTo(spoke).slice(before);
  const isOfLink = (write) => /\/status|events|agent-link/.test(write);
  assert.deepEqual(
    writes.slice(0, writes.indexOf("patch services metrics-collector")).filter((write) => !isOfLink(write)),
    [],
  );
});

test("credentials come from the Addon's Secret, and remoteWrite goes past the hub", async (t) => {
  const seen = new Map();
  const url = await serve(t, ({ method, headers }, response) => {
    seen.set(method, headers);
    response.end(method === "GET" ? textPage([sampleOf("up")]) : "");
  });
  await fleet.hub.apply(
    object("v1", "Secret", "spokewise-secrets/reader", { stringData: { username: "me", password: "hunter2\n" } }),
    object("v1", "Secret", "spokewise-secrets/writer", { stringData: { token: "writer-token" } }),
  );
  await ask({
    prometheus: { url, secretRef: { name: "reader" } },
    remoteWrite: { url, secretRef: { name: "writer" }, headers: { "X-Scope-OrgID": "${cluster.name}" } },
  });
  await runCollectorPod(t, spoke);
  await until("a write", () => seen.has("POST"));
  assert.equal(seen.get("GET").authorization, `Basic ${btoa("me:hunter2")}`);
  assert.partialDeepStrictEqual(seen.get("POST"), { authorization: "Bearer writer-token", "x-scope-orgid": "spoke-1" });
  assert.doesNotMatch(
    await spoke.kubectl("get", "configmaps,deployments", `--namespace=${namespace}`, "--output=json"),
    /hunter2|writer-token/,
  );
});

test("enableMetrics scales the collector, and the status follows", async () => {
  await ask({ enableMetrics: false });
  await untilHealth(fleet, "Disabled");
  assert.equal((await spoke.kube.get(deployments, COLLECTOR)).spec.replicas, 0);
  await ask();
  await untilHealth(fleet, "Deployed");
});

test("a second metrics Addon is a conflict, and its removal takes nothing from the first", async () => {
  const config = await readConfig(spoke);
  await fleet.hub.kube.create(addons, addon("second", { metrics: {} }));
  assert.match(await untilReason(fleet, "second.spoke-1", "Conflict"), /this one has metrics/);
  await removeAddon(fleet, "second");
  assert.deepEqual(await readConfig(spoke), config);
  assert.ok(await spoke.kube.get(secrets, { namespace: "spokewise-agent", name: "state.metrics" }));
});

test("a clock that is three hours ahead is reported, and costs others no sample", async (t) => {
  const realNow = Date.now;
  t.mock.method(Date, "now", () => realNow() + 3 * 3_600_000);
  await runFastCollector(t, "early");
  await untilHealth(fleet, "ForwardFailed", /180 minutes in the future; check this cluster's clock/);
  const { data } = await (await fetch(`${store.url}/api/v1/status/tsdb`)).json();
  assert.ok(data.headStats.maxTime <= realNow());
});

test("after the hub was away for five cycles, the store has every sample", async (t) => {
  const { served, assertNoGap } = await runFastCollector(t, "outage");
  await untilHealth(fleet, "ForwardSuccessful");
  await fleet.replicas[0].stop();
  const cycles = served.length + 5;
  await until("five cycles", () => served.length > cycles);
  await fleet.startReplica(0, { env: { SPOKEWISE_CERTIFICATE_LIFETIME: "3s" } });
  await assertNoGap();
});

test("the collector's certificate expires and is renewed under way, with no gap", async (t) => {
  await removeAddon(fleet, "metrics");
  const { served, assertNoGap } = await runFastCollector(t, "renewal");
  await untilHealth(fleet, "ForwardSuccessful");
  await spoke.agent.stop();
  const { certificate } = (await readConfig(spoke)).receiver.hub;
  await until("the hub to refuse it", () =>
    metric(fleet.replicas[0], "spokewise_hub_refusals_total", /CertificateExpired/),
  );
  assert.ok(new X509Certificate(certificate).validToDate <= new Date());
  const cycles = served.length + 2;
  await until("more cycles", () => served.length > cycles);
  await spoke.startAgent();
  await assertNoGap();
});

test("removal leaves the namespace as the chart made it", async () => {
  await removeAddon(fleet, "metrics");
  assert.equal(
    await spoke.kubectl(
      "get",
      "all,secrets,configmaps,serviceaccounts,roles,rolebindings,clusterrolebindings",
      "--all-namespaces",
      "--selector=spokewise.dev/addon",
      "--output=name",
    ),
    "",
  );
  assert.deepEqual(
    Object.keys((await spoke.kube.get(namespaces, { name: namespace })).metadata.labels).filter((key) =>
      /openshift|spokewise/.test(key),
    ),
    [],
  );
  assert.equal(await spoke.kube.get(secrets, { namespace: "spokewise-agent", name: "state.metrics" }), undefined);
  assert.ok(await spoke.kube.get(configMaps, customAllowlist(namespace).metadata));
});
