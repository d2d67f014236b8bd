// Images that really crash. The canary is a spoke, and the rest of the fleet is the hub's own cluster.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { AGENT, containerOf, deployments } from "../../agent/addon-types/upgrade/deployment.ts";
import { ensureTools } from "../../deploy/launcher/tools.js";
import { PAUSE_IMAGE } from "../../deploy/sandbox/image/node-images.ts";
import { enroll } from "../../hub/cli/enrolment.ts";
import { installChart } from "../../hub/cli/helm.ts";
import { awaitHub } from "../../hub/cli/installation.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { addons } from "../../shared/api/resources.ts";
import { diffOf } from "../support/commands.ts";
import { addon, manifestsAddon, onlyOn, until, untilCondition, untilGone } from "../support/objects.ts";
import { startPodsFleet } from "../support/pods-fleet.ts";

const PATIENCE_MS = 90_000;
/** It has Node but no /app, so its containers start and then crash. */
const BROKEN_IMAGE = PAUSE_IMAGE;
const NEXT_IMAGE = "localhost/spokewise:next";

const fleet = await startPodsFleet({ bare: true });
after(() => fleet.stop());
const {
  hub,
  spokes: [canary],
  image,
} = fleet;
const rest = hub;

const service = { type: "NodePort", nodePort: 30_443 };
const store = { url: "http://127.0.0.1:9/api/v1/write" };
const addresses = [`${fleet.hubAddress}:${service.nodePort}`];
await installChart(toTarget(hub), "hub", { values: { image, replicas: 1, addresses, service, store } });
await awaitHub(toTarget(hub), PATIENCE_MS);

function allow(types) {
  async function enrollOne(cluster) {
    const connected = await enroll(toTarget(hub), toTarget(cluster), {
      name: cluster.name,
      allow: types,
      tokenLifetimeMs: PATIENCE_MS,
    });
    await connected({ timeoutMs: PATIENCE_MS, pods: true });
  }
  return Promise.all([canary, rest].map(enrollOne));
}

const put = (object) => hub.kube.apply(addons, object, { manager: "test" });
const rollout = { waves: [{ clusterSelector: onlyOn(canary.name), soak: "1h" }], failureGrace: "1s" };
const untilTrue = (name, type, expected) => untilCondition(hub, addons, name, type, expected, PATIENCE_MS);
const agentImageOf = async (cluster) => containerOf(await cluster.kube.get(deployments, AGENT)).image;

async function listOf(cluster, kinds, namespace, field) {
  const { items } = JSON.parse(await cluster.kubectl("get", kinds, `--namespace=${namespace}`, "-ojson"));
  return items.map((object) => `${object.metadata.name} ${field(object)}`);
}

/** Whatever the agent was told would show in its stored state, and whatever it did in a generation. */
function traces(cluster) {
  const version = ({ metadata }) => metadata.generation ?? metadata.resourceVersion;
  return Promise.all(
    ["spokewise-agent", "default"].map((namespace) => listOf(cluster, "secrets,deployments", namespace, version)),
  );
}

const collectors = (cluster) => listOf(cluster, "pods", "spokewise-metrics", ({ spec }) => spec.containers[0].image);

const members = (cluster) => listOf(cluster, "pods", "spokewise-keepalived", ({ spec }) => spec.containers[0].image);

test("an agent image that crashes reaches only the canary, which goes back unaided and restarts no collector", async () => {
  await allow(["metrics", "agent"]);
  await put(addon("metrics", { metrics: { prometheus: { url: "http://127.0.0.1:9" } } }));
  await put(addon("agent", { agent: { image } }));
  await Promise.all([untilTrue("metrics", "Applied"), untilTrue("agent", "Available")]);
  await until("the collectors", async () => (await collectors(canary)).length + (await collectors(rest)).length === 2);
  const before = await Promise.all([collectors(canary), collectors(rest), traces(rest)]);

  await put(addon("agent", { agent: { image: BROKEN_IMAGE, reconnectDeadline: "8s" }, rollout }));
  const { status } = await untilTrue("agent", "RolledOut", "RolledBack");
  assert.deepEqual(
    status.rollout.failures.map(({ cluster, reason }) => [cluster, reason]),
    [[canary.name, "UpgradeRolledBack"]],
  );
  assert.match(
    status.rollout.message,
    /The spoke went back to localhost\/spokewise:\w+, since localhost\/pause:sandbox did not/,
  );
  assert.equal(await agentImageOf(canary), image);
  assert.deepEqual(await Promise.all([collectors(canary), collectors(rest), traces(rest)]), before);
});

test("diff works under the default rights", async () => {
  const changed = await diffOf(fleet, [addon("metrics", { metrics: { prometheus: { url: null } } })]);
  assert.equal(changed.code, 1, (changed.stdout.match(/^# Error.*/gm) ?? []).join("\n") + changed.stderr);
  assert.match(changed.stdout, /^\+\+\+ \w+ spokewise-metrics\/prometheus \(proposed\)$/m);
  assert.doesNotMatch(changed.stdout, /PRIVATE KEY|LS0tLS1/);
});

test("a good agent image takes over, and only its own wave's collector and keepalived member follow", async () => {
  await allow(["metrics", "agent", "keepalived"]);
  await put(addon("lan", { keepalived: { groups: [{ name: "lan", spec: { interface: "eth0" } }] } }));
  await untilTrue("lan", "Available");
  const { ctr } = await ensureTools(["ctr"]);
  await fleet.inNode(canary, fleet.nodesOf(canary)[0], [ctr, "--namespace=k8s.io", "images", "tag", image, NEXT_IMAGE]);
  const before = await Promise.all([collectors(rest), members(rest), traces(rest)]);
  assert.equal(before[1].length, 1);
  const upgrade = addon("agent", { agent: { image: NEXT_IMAGE }, rollout });
  const { stdout, stderr } = await diffOf(fleet, [upgrade], "--timeout=30s");
  assert.match(stdout + stderr, /# On 2 clusters[^]*^\+ +image: localhost\/spokewise:next$/m);

  await put(upgrade);
  const isSoaking = async () =>
    (await hub.kube.get(addons, { name: "agent" })).status.rollout.message.includes("soaking");
  await until("the canary to pass", isSoaking, PATIENCE_MS);
  assert.equal(await agentImageOf(canary), NEXT_IMAGE);
  await untilGone(canary, deployments, "spokewise-agent-watchdog", AGENT.namespace);
  for (const podsOn of [collectors, members])
    await until("a new pod", async () => (await podsOn(canary)).some((pod) => pod.endsWith(NEXT_IMAGE)), PATIENCE_MS);
  assert.deepEqual(await Promise.all([collectors(rest), members(rest), traces(rest)]), before);
});

test("a workload's image that crashes reaches only the canary, which returns to the last good revision", async () => {
  function app(running, spec) {
    // With no readiness probe, it looks healthy for a moment after each start.
    const command = ["node", "-e", "fs.statSync('/app'); setInterval(() => {}, 1000)"];
    const container = { name: "app", image: running, command };
    const template = {
      metadata: { labels: { app: "app" } },
      spec: { terminationGracePeriodSeconds: 0, containers: [container] },
    };
    const deployment = {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "app" },
      spec: { selector: { matchLabels: { app: "app" } }, template },
    };
    return manifestsAddon("app", [deployment], spec);
  }
  await allow(["metrics", "agent", "keepalived", "manifests"]);
  await put(app(image));
  await untilTrue("app", "Available");
  const before = await traces(rest);

  await put(app(BROKEN_IMAGE, { rollout }));
  const { spec, status } = await untilTrue("app", "RolledOut", "RolledBack");
  assert.match(status.rollout.message, /failed on spoke-1: Deployment default\/app: Pod default\/app-.* container app/);
  assert.equal(spec.manifests.objects[0].spec.template.spec.containers[0].image, BROKEN_IMAGE);
  const { spec: running, status: pods } = await canary.kube.get(deployments, { namespace: "default", name: "app" });
  assert.deepEqual([running.template.spec.containers[0].image, pods.availableReplicas], [image, 1]);
  assert.deepEqual(await traces(rest), before);
});
