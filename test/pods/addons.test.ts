// The apiserverMetrics and helm addons, root causes and edits, on a real node. The hub's cluster is its own spoke.
import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { after, describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { podTrouble } from "../../agent/applier/pod-trouble.ts";
import { startSandbox } from "../../deploy/sandbox/sandbox.ts";
import { enroll } from "../../hub/cli/enrolment.ts";
import { installChart } from "../../hub/cli/helm.ts";
import { awaitHub } from "../../hub/cli/installation.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { encodeSecretData, endpointSlices, namespaces, pods } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { waitFor } from "../../shared/wait.ts";
import { hookJob, inline, packChart } from "../support/charts.ts";
import { withKubectl } from "../support/commands.ts";
import { editsOn } from "../support/edits.ts";
import * as kinds from "../support/kinds.ts";
import { addon, configMap, manifestsAddon, removeAddon, untilCondition } from "../support/objects.ts";

const PATIENCE_MS = 90_000;
const NODE_PORT = 30_443;
const METRIC = "shoot:apiserver_request_total:sum";
const until = (what, check) => waitFor(what, check, { timeoutMs: PATIENCE_MS, intervalMs: 200 });

const dir = await mkdtemp(join(tmpdir(), "spokewise-"));
const sandbox = await startSandbox({ dir, spokes: 0, pods: true });
const cluster = withKubectl({ ...sandbox.hub, kubeconfig: sandbox.kubeconfig });
const { kube, kubectl, apply } = cluster;
after(async () => {
  await sandbox.stop();
  if (process.env.SPOKEWISE_KEEP) console.log(`Logs are in ${dir}`);
  else await rm(dir, { recursive: true });
});

const target = toTarget(cluster);
const addresses = [`${sandbox.hubAddress}:${NODE_PORT}`];
const service = { type: "NodePort", nodePort: NODE_PORT };
const store = { url: "http://localhost/unused" };
await installChart(target, "hub", { values: { image: sandbox.image, replicas: 1, addresses, service, store } });
const grant = (allow) => enroll(target, target, { name: "local", allow, tokenLifetimeMs: PATIENCE_MS });
await awaitHub(target, PATIENCE_MS);
await grant(["apiserverMetrics"]);

const apiServices = { apiVersion: "apiregistration.k8s.io/v1", kind: "APIService", plural: "apiservices" };
const put = (object) => kube.apply(addons, object, { manager: "test" });
const untilSaid = (name, type, expected) =>
  untilCondition(cluster, clusterAddons, `${name}.local`, type, expected, PATIENCE_MS).then(
    (found) => findCondition(found, type).message,
  );

function workload(kind, name, pod, { namespace = "default", labels = { app: name } } = {}) {
  const template = { metadata: { labels }, spec: { terminationGracePeriodSeconds: 0, ...pod } };
  return {
    apiVersion: "apps/v1",
    kind,
    metadata: { name, namespace },
    spec: { selector: { matchLabels: labels }, template },
  };
}

/** Stands for the cluster's own API server, which runs outside any pod, by naming its address. */
async function addTargetPod(namespace) {
  const [{ ports, endpoints }] = await kube.list(
    { apiVersion: "discovery.k8s.io/v1", plural: "endpointslices" },
    { namespace: "default", labelSelector: "kubernetes.io/service-name=kubernetes" },
  );
  const secret = (name, values) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name, namespace },
    data: encodeSecretData(values),
  });
  const unscheduled = { schedulerName: "none", containers: [{ name: "server", image: "localhost/none" }] };
  await kube.create(namespaces, { metadata: { name: namespace } });
  await apply(
    secret("ca", { "ca.crt": cluster.ca }),
    secret("shoot-access-gardener-custom-metrics", { token: cluster.token }),
    workload("Deployment", "server", unscheduled, { namespace, labels: { app: "kubernetes", role: "apiserver" } }),
  );
  const { metadata } = await until("the pod", async () => (await kube.list(pods, { namespace }))[0]);
  await kube.patch(pods, metadata, { status: { phase: "Running", podIP: endpoints[0].addresses[0] } }, "status");
  return { ...metadata, port: ports[0].port };
}

const pod = await addTargetPod("shoot-a");
const metricsPath = (name) => `/apis/custom.metrics.k8s.io/v1beta2/namespaces/shoot-a/pods/${name}/${METRIC}`;
const example = parse(await readFile(new URL("../../deploy/examples/apiserver-metrics.yaml", import.meta.url), "utf8"));
const settings = {
  ...example.spec.apiserverMetrics,
  port: pod.port,
  serverName: "kubernetes",
  interval: 3,
  minSampleGap: 2,
};

async function counter() {
  const page = await text(await kube.open({ method: "GET", path: "/metrics", accept: "text/plain" }));
  const counts = page.match(/^apiserver_request_total\{.*/gm).map((line) => Number(line.split(" ").at(-1)));
  return { total: counts.reduce((sum, count) => sum + count), at: performance.now() };
}

/** Keeps up a load until the adapter's rate is within 15% of the one that the test reads from the counters itself. */
async function agreedRate(perSecond) {
  const load = setInterval(() => kube.get(namespaces, { name: "default" }).catch(() => {}), 1000 / perSecond);
  try {
    return await until("the rates to agree", async () => {
      const before = await counter();
      await sleep(settings.interval * 1000);
      const now = await counter();
      const expected = ((now.total - before.total) * 1000) / (now.at - before.at);
      const [item] = JSON.parse(await kubectl("get", "--raw", metricsPath(pod.name))).items;
      const reported = Number.parseInt(item.value) / (item.value.endsWith("m") ? 1000 : 1);
      assert.ok(Math.abs(reported / expected - 1) < 0.15, `${reported} is not ${expected}`);
      return { item, reported, expected, total: now.total };
    });
  } finally {
    clearInterval(load);
  }
}

test("another adapter's APIService is a conflict, even with adopt, until it goes", async () => {
  const name = "v1beta2.custom.metrics.k8s.io";
  const spec = { group: "custom.metrics.k8s.io", version: "v1beta2", groupPriorityMinimum: 1, versionPriority: 1 };
  const theirs = await kube.create(apiServices, {
    metadata: { name },
    spec: { ...spec, service: { namespace: "theirs", name: "adapter" } },
  });
  await put(addon("rates", { apiserverMetrics: settings, adopt: true }));
  assert.match(await untilSaid("rates", "Applied", "Conflict"), /belongs to the Service theirs\/adapter/);
  assert.deepEqual((await kube.get(apiServices, { name })).spec, theirs.spec);
  await kube.delete(apiServices, { name });
  await untilSaid("rates", "Available", "True");

  await put(addon("rates", { apiserverMetrics: { ...settings, caSecret: "other" } }));
  assert.match(await untilSaid("rates", "Applied", "SecretNotGranted"), /named other.*secretNames/);
  await put(addon("rates", { apiserverMetrics: settings }));

  await put(example);
  assert.match(await untilSaid(example.metadata.name, "Applied", "Conflict"), /this one has rates/);
  await removeAddon({ hub: cluster }, example.metadata.name);
});

describe("with every right", { concurrency: true }, () => {
  let granted;
  const grantAll = () => (granted ??= grant(["apiserverMetrics", "helm", "manifests"]));

  test("an autoscaler scales a Deployment on the rate, which only those with the right may read", async () => {
    const metrics = [
      { type: "Pods", pods: { metric: { name: METRIC }, target: { type: "AverageValue", averageValue: "10m" } } },
    ];
    const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "server" };
    const metadata = { name: "server", namespace: "shoot-a" };
    await apply({
      apiVersion: "autoscaling/v2",
      kind: "HorizontalPodAutoscaler",
      metadata,
      spec: { scaleTargetRef, maxReplicas: 3, metrics },
    });
    await until("three pods", async () => (await kube.list(pods, { namespace: "shoot-a" })).length === 3);
    await assert.rejects(kubectl("get", "--raw", metricsPath("*"), "--as=nobody"), /Forbidden/);
  });

  test("Helm runs in the image, and a hook's pod really runs", async () => {
    await grantAll();
    const hook = hookJob("greet", { "helm.sh/hook": "pre-install" }, { image: sandbox.image, command: ["true"] });
    await put(
      addon("chart", {
        helm: { chart: inline(await packChart(dir, "chart", "1.0.0", { "templates/hook.yaml": hook })) },
      }),
    );
    await untilSaid("chart", "Available", "True");
    assert.equal((await kube.list(pods, { namespace: "chart" }))[0].status.phase, "Succeeded");
  });

  const running = (...command) => ({ containers: [{ name: "app", image: sandbox.image, command }] });
  const absent = { image: "localhost/absent:1" };
  for (const [object, reason, cause] of [
    [
      workload("Deployment", "crash", running("sh", "-c", "exit 7")),
      "CrashLoopBackOff",
      /app keeps ending with exit code 7/,
    ],
    [
      workload("StatefulSet", "nowhere", { ...running("true"), nodeSelector: { no: "node" } }),
      "Unschedulable",
      /node affinity/,
    ],
    [
      workload("DaemonSet", "pull", { containers: [{ name: "app", ...absent }] }),
      "ImagePullBackOff",
      /can't pull localhost\/absent/,
    ],
    [hookJob("job", {}, absent), "ImagePullBackOff", /can't pull localhost\/absent/],
  ]) {
    const { name } = object.metadata;
    test(`the hub names the pod of a ${object.kind} and its trouble`, async (t) => {
      await grantAll();
      await put(manifestsAddon(`ready-${name}`, []));
      await untilSaid(`ready-${name}`, "Available", "True");
      const seen = {};
      const log = createLogger("test", "silent");
      function watch(resource, selection, shows) {
        const informer = startInformer({ kube, log, signal: t.signal, resource, ...selection });
        informer.onChange((current) => {
          if (current?.metadata.name.startsWith(name) && shows(current)) seen[resource.kind] ??= performance.now();
        });
        return informer.synced;
      }
      await watch(pods, { namespace: "default" }, podTrouble);
      await watch(clusterAddons, {}, (placement) => findCondition(placement, "Degraded")?.reason === reason);
      await put(manifestsAddon(name, [object]));
      const message = await untilSaid(name, "Degraded", reason);
      assert.match(message, new RegExp(`^${object.kind} default/${name}: Pod default/${name}-`));
      assert.match(message, cause);
      await until("both watches to tell", () => seen.Pod && seen.ClusterAddon);
      t.diagnostic(`from the pod's status to the hub's: ${Math.round(seen.ClusterAddon - seen.Pod)} ms`);
      await removeAddon({ hub: cluster }, name);
    });
  }

  const edits = editsOn({ hub: cluster }, cluster, "local");
  const doing = (object, ...command) =>
    kinds.withContainer(object, { image: sandbox.image, command }, { terminationGracePeriodSeconds: 0 });
  const idle = (object) => doing(object, "sleep", "infinity");
  const runningPods = async (object) =>
    (await edits.podsOf(object))
      .filter(({ metadata, status }) => status.phase === "Running" && !metadata.deletionTimestamp)
      .map(({ metadata, status }) => [metadata.uid, status.containerStatuses[0].containerID]);

  async function install(name, objects, spec?) {
    await grantAll();
    await edits.submit(manifestsAddon(name, [configMap(name), ...objects], spec));
    await untilSaid(name, "Available", "True");
  }

  test("a Deployment that moves to another addon keeps its pods", async () => {
    const web = idle(kinds.deployment("moved"));
    await install("giver", [web]);
    const before = await runningPods(web);
    await edits.submit(manifestsAddon("taker", [web]), "Conflict");
    await install("giver", []);
    await untilSaid("taker", "Available", "True");
    await removeAddon({ hub: cluster }, "giver");
    assert.equal(before.length, 1);
    assert.deepEqual(await runningPods(web), before);
  });

  test("a Job that Kubernetes clears away runs once", async (t) => {
    const job = doing(kinds.job("once", { spec: { ttlSecondsAfterFinished: 0 } }), "true");
    const history = await edits.historyOf(t, job);
    await install("once", [job]);
    await edits.untilAbsent(job);
    await edits.afterAPass("once");
    await untilSaid("once", "Available", "True");
    assert.equal(new Set(history.map(({ metadata }) => metadata.uid)).size, 1);
    assert.equal(history.at(-1).status.succeeded, 1);
  });

  test("a StatefulSet that is made again keeps its pods and claims", async () => {
    const sized = (storage) =>
      kinds.withContainer(
        idle(kinds.statefulSet("store", { spec: { volumeClaimTemplates: [kinds.claimTemplate("data", storage)] } })),
        { volumeMounts: [{ name: "data", mountPath: "/data" }] },
      );
    const [set, claim] = [sized("1Mi"), kinds.claim("data-store-0")];
    await install("store", [set]);
    const [before, [setUid, claimUid]] = await Promise.all([runningPods(set), edits.uidsOf([set, claim])]);
    await install("store", [sized("2Mi")], { objectRules: [{ target: { kind: "StatefulSet" }, recreate: true }] });
    assert.notDeepEqual(await edits.uidsOf([set]), [setUid]);
    assert.equal(before.length, 1);
    assert.deepEqual([await runningPods(set), await edits.uidsOf([claim])], [before, [claimUid]]);
  });

  test("a Service keeps its endpoints when an edit of its Deployment's selector is refused", async () => {
    function labelled(tier) {
      const labels = { app: "served", tier };
      const spec = { selector: { matchLabels: labels }, template: { metadata: { labels } } };
      return [idle(kinds.deployment("served", { spec })), kinds.service("served", { spec: { selector: labels } })];
    }
    const selection = { namespace: "default", labelSelector: "kubernetes.io/service-name=served" };
    const readyEndpoints = async () =>
      (await kube.list(endpointSlices, selection))
        .flatMap(({ endpoints }) => endpoints ?? [])
        .filter(({ conditions }) => conditions.ready);
    await install("served", labelled("old"));
    const before = await until("an endpoint", async () => (await readyEndpoints())[0]);
    await edits.submit(manifestsAddon("served", [configMap("served"), ...labelled("new")]), "UpdateFailed");
    await edits.afterAPass("served");
    assert.deepEqual(await readyEndpoints(), [before]);
  });
});

test("the rate is the API server's own, also after its counters were reset", async (t) => {
  const before = await agreedRate(100);
  assert.equal(before.item.describedObject.uid, pod.uid);
  await cluster.restartApiServer();
  const reset = await agreedRate(40);
  for (const { reported, expected } of [before, reset]) t.diagnostic(`served ${reported}, read ${expected.toFixed(1)}`);
  assert.ok(reset.total < before.total, "the rate must come back before the old total is passed");
});

test("removal takes the API out of the cluster", async () => {
  await kube.delete(addons, { name: "rates" });
  await until("the addon to go", async () => !(await kube.get(addons, { name: "rates" })));
  assert.equal(await kube.get(apiServices, { name: "v1beta2.custom.metrics.k8s.io" }), undefined);
  assert.equal(await kubectl("get", "deployments,secrets", "-n", "spokewise-apiserver-metrics", "-oname"), "");
});
