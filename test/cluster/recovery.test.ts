// The agent gets out of trouble with no visit: blocked writes, lost or old state, absence, and a second agent.
import assert from "node:assert/strict";
import { X509Certificate } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { createServer as createSilentServer } from "node:net";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { decodeSecretData, leases, secrets } from "../../shared/kube/resources.ts";
import { ADDON_LABEL, AGENT_NAMESPACE, RECORD_LABEL } from "../../shared/names.ts";
import { createAuthority, createIssuer, issueKeyPair } from "../../shared/pki/certificates.ts";
import { data, hookJob } from "../support/charts.ts";
import { editsOn, generatedPassword, quickHook } from "../support/edits.ts";
import { startFleet } from "../support/fleet.ts";
import {
  clusterRole,
  custom,
  definition,
  deployment,
  edited,
  inNamespace,
  namespace,
  resourceOf,
  serviceAccount,
} from "../support/kinds.ts";
import {
  configMap,
  manifestsAddon,
  removeAddon,
  until,
  untilCondition,
  untilGone,
  untilRejected,
} from "../support/objects.ts";
import { metric } from "../support/observation.ts";

const fleet = await startFleet();
after(() => fleet.stop());
const { hub } = fleet;
const [spoke] = fleet.spokes;
const { put, submit, chartOf, untilApplied, afterAPass, ...objects } = editsOn(fleet, spoke);
const { read, erase, snapshot, uidsOf, historyOf, untilThere, untilAbsent, untilRepaired } = objects;

const ADMISSION = "admissionregistration.k8s.io/v1";
const secret = (name, inside = "default") => ({
  apiVersion: "v1",
  kind: "Secret",
  metadata: { name, namespace: inside },
});
const writesOf = (resources) => [{ apiGroups: [""], apiVersions: ["v1"], resources, operations: ["CREATE", "UPDATE"] }];
const rehearse = (object) => spoke.kube.apply(resourceOf(object), object, { manager: "test", dryRun: true });

/** By default its backend is a Service that doesn't exist. */
const webhookOn = (resources, name, { kind = "Validating", ...fields } = {}) => ({
  apiVersion: ADMISSION,
  kind: `${kind}WebhookConfiguration`,
  metadata: { name },
  webhooks: [
    {
      name: `${name}.example.com`,
      clientConfig: { service: { namespace: "default", name: "absent" } },
      rules: writesOf(resources),
      failurePolicy: "Fail",
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
      ...fields,
    },
  ],
});
const policyAgainst = (resources, name) => [
  {
    apiVersion: ADMISSION,
    kind: "ValidatingAdmissionPolicy",
    metadata: { name },
    spec: { matchConstraints: { resourceRules: writesOf(resources) }, validations: [{ expression: "false" }] },
  },
  {
    apiVersion: ADMISSION,
    kind: "ValidatingAdmissionPolicyBinding",
    metadata: { name },
    spec: { policyName: name, validationActions: ["Deny"] },
  },
];

/** The API server takes a moment to load a webhook or a policy, and to forget it. */
const untilBlocked = (name) =>
  untilRejected(
    `${name} to block`,
    () => rehearse(secret("probe")),
    ({ message }) => message.includes(name),
  );
const untilUnblocked = () => until("Secrets to be accepted", () => rehearse(secret("probe")));

async function whileAway(act) {
  await spoke.agent.stop();
  try {
    await untilCondition(hub, spokeClusters, "spoke-1", "Connected", "False");
    await act();
  } finally {
    await spoke.startAgent();
  }
  await untilCondition(hub, spokeClusters, "spoke-1", "Connected");
}

async function withoutHub(act) {
  await fleet.replicas[0].stop();
  try {
    await act();
  } finally {
    await fleet.startReplica();
  }
}

const rollout = { waves: [{ clusterSelector: {}, soak: "0s" }] };
for (const [way, name, spec, getOut] of [
  ["an edit", "lock-a", {}, (name) => put(manifestsAddon(name, [configMap(name)]))],
  ["a rollback", "lock-b", { rollout }, (name) => fleet.spokewise("rollout", "undo", name)],
  ["a deletion", "lock-c", {}, (name) => removeAddon(fleet, name)],
] as const) {
  test(`${way} removes an addon's broken webhook on Secrets`, async (t) => {
    t.after(() => removeAddon(fleet, name).then(untilUnblocked));
    const webhook = webhookOn(["secrets"], name);
    for (const list of [[configMap(name)], [configMap(name), webhook]]) {
      await submit(manifestsAddon(name, list, spec));
      if (spec.rollout) await untilCondition(hub, addons, name, "RolledOut");
    }
    await untilBlocked(name);
    await getOut(name);
    await untilAbsent(webhook);
  });
}

for (const [what, name, guard] of [
  ["validating webhook", "guard-a", (...args) => [webhookOn(...args)]],
  ["mutating webhook", "guard-b", (...args) => [webhookOn(...args, { kind: "Mutating" })]],
  ["admission policy", "guard-c", policyAgainst],
] as const) {
  test(`an addon's broken ${what} blocks others, but neither its own repairs and edits nor the agent's records`, async (t) => {
    const other = `${name}-other`;
    t.after(() => Promise.all([name, other].map((each) => removeAddon(fleet, each))).then(untilUnblocked));
    const guards = guard(["secrets", "configmaps"], name);
    await submit(manifestsAddon(name, [configMap(name), ...guards]));
    await untilBlocked(name);
    await erase(configMap(name));
    await untilThere(configMap(name));
    const edit = (gates) => manifestsAddon(name, [configMap(name, "2"), secret(name), ...gates]);
    if (guards[0].kind === "ValidatingAdmissionPolicy") {
      // A policy always answers, so it has its say in the check, unless the edit changes it too.
      assert.match(await submit(edit(guards), "UpdateFailed"), /denied request/);
      guards[0] = edited(guards[0], { spec: { validations: [{ expression: "1 > 2" }] } });
    }
    await submit(edit(guards));
    assert.equal((await read(configMap(name))).data.value, "2");

    const said = await submit(manifestsAddon(other, [configMap(other), serviceAccount(other)]), "UpdateFailed");
    assert.match(said, new RegExp(`ConfigMap default/${other}: `));
    await uidsOf([serviceAccount(other)]);
    const lookAlike = edited(configMap("look-alike"), { metadata: { labels: { [ADDON_LABEL]: name } } });
    await assert.rejects(rehearse(lookAlike), new RegExp(name));
  });
}

test("addons that hang on a slow webhook delay neither another's repair nor its edit", async (t) => {
  const authority = await createAuthority("webhook", 3_600_000);
  const order = { subject: { CN: "webhook" }, usages: ["server"], hosts: ["127.0.0.1"], lifetimeMs: 3_600_000 };
  const { certificate, key } = await issueKeyPair(await createIssuer(authority), order);
  const release = Promise.withResolvers();
  const hanging = new Set();
  let timedOut = 0;
  async function admit(request, response) {
    const { apiVersion, kind, request: review } = await json(request);
    const owner = review.object.metadata.labels[ADDON_LABEL];
    hanging.add(owner);
    response.on("close", () => (timedOut += response.writableEnded ? 0 : 1));
    if (owner) await release.promise;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ apiVersion, kind, response: { uid: review.uid, allowed: true } }));
  }
  const server = createServer({ cert: certificate, key }, (request, response) => void admit(request, response));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const slow = (name) => edited(configMap(name), { metadata: { labels: { slow: "yes" } } });
  const webhook = webhookOn(["configmaps"], "slow", {
    clientConfig: { url: `https://127.0.0.1:${server.address().port}`, caBundle: btoa(authority.certificate) },
    objectSelector: { matchLabels: { slow: "yes" } },
    timeoutSeconds: 30,
  });
  const names = ["slow-a", "slow-b", "slow-c", "slow-d"];
  t.after(async () => {
    release.resolve();
    await Promise.all(names.map((name) => removeAddon(fleet, name)));
    await erase(webhook);
    server.close().closeAllConnections();
  });

  await submit(manifestsAddon("brisk", [configMap("brisk"), configMap("brisk-old")]));
  await spoke.apply(webhook);
  await until("the webhook to be called", () => rehearse(slow("probe")).then(() => hanging.size > 0));
  const sixty = (name) => Array.from({ length: 60 }, (_, index) => slow(`${name}-${index}`));
  await Promise.all(names.map((name) => put(manifestsAddon(name, sixty(name)))));
  await until("all four to hang", () => names.every((name) => hanging.has(name)));

  await untilRepaired(configMap("brisk"));
  await submit(manifestsAddon("brisk", [configMap("brisk", "2"), configMap("brisk-new")]));
  assert.equal(await read(configMap("brisk-old")), undefined);
  assert.equal(timedOut, 0);
});

test("an agent that is killed during a one-object edit still has the running version", async (t) => {
  const sockets = [];
  const server = createSilentServer((socket) => sockets.push(socket.on("error", () => {}))).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => sockets.forEach((socket) => socket.destroy()));
  const matchConditions = [
    { name: "edited", expression: "object.metadata.name == 'trial' && object.data.value == '2'" },
  ];
  const clientConfig = { url: `https://127.0.0.1:${server.address().port}` };
  const hanging = webhookOn(["configmaps"], "trial", { clientConfig, matchConditions, timeoutSeconds: 2 });
  await submit(manifestsAddon("trial", [configMap("trial")]));
  const stored = () => read(secret("state.addon.trial", "spokewise-agent"));
  const before = await stored();
  await spoke.kube.create(resourceOf(hanging), hanging);
  t.after(() => erase(hanging));
  await untilRejected("the webhook", () => rehearse(configMap("trial", "2")), Boolean);

  const probes = sockets.length;
  await put(manifestsAddon("trial", [configMap("trial", "2")]));
  await until("the write", async () => sockets.length > probes && (await stored()).data.gzip !== before.data.gzip);
  await spoke.agent.stop("SIGKILL");
  server.close();
  await spoke.startAgent();
  await untilApplied("trial", "UpdateFailed");
  await untilRepaired(configMap("trial"));
  await removeAddon(fleet, "trial");
});

test("an addon that has adopted the agent's own objects never deletes them, by an edit or by Purge", async () => {
  const own = [
    namespace(AGENT_NAMESPACE),
    ...[deployment, serviceAccount].map((make) => inNamespace(AGENT_NAMESPACE, make("spokewise-agent"))),
    clusterRole("spokewise-agent"),
  ];
  const copies = (await Promise.all(own.map(read))).map(({ metadata, ...fields }) => ({
    ...fields,
    status: undefined,
    metadata: { name: metadata.name, namespace: metadata.namespace, labels: metadata.labels },
  }));
  const uids = await uidsOf(own);
  const version = (list) =>
    manifestsAddon("usurper", [configMap("usurper"), ...list], { adopt: true, deletionPolicy: "Purge" });
  for (const list of [copies, [], copies]) {
    await submit(version(list));
    assert.deepEqual(await uidsOf(own), uids);
  }
  await removeAddon(fleet, "usurper");
  assert.deepEqual(await uidsOf(own), uids);
});

const orphan = (name) => hub.kube.patch(addons, { name }, { spec: { deletionPolicy: "Orphan" } });
const untilForgotten = (name) => untilAbsent(secret(`state.addon.${name}`, AGENT_NAMESPACE));

test("Orphan counts when it is set after the deletion, while the spoke is away", async () => {
  const kept = [configMap("regretted"), deployment("regretted")];
  await submit(manifestsAddon("regretted", kept));
  const uids = await uidsOf(kept);
  await whileAway(async () => {
    await hub.kube.delete(addons, { name: "regretted" });
    await untilCondition(hub, addons, "regretted", "Applied", "Removing");
    await orphan("regretted");
    await untilGone(hub, addons, "regretted");
  });
  await untilForgotten("regretted");
  assert.deepEqual(await uidsOf(kept), uids);
});

test("Orphan ends a deletion that is stuck because the spoke no longer allows the type", async (t) => {
  const kept = configMap("disallowed");
  await submit(manifestsAddon("disallowed", [kept]));
  const uids = await uidsOf([kept]);
  await fleet.enroll(spoke, { allow: ["metrics"] });
  t.after(() => fleet.enroll(spoke));
  await hub.kube.delete(addons, { name: "disallowed" });
  await untilCondition(hub, addons, "disallowed", "Applied", "Removing");
  await orphan("disallowed");
  await untilGone(hub, addons, "disallowed");
  assert.deepEqual(await uidsOf([kept]), uids);
});

test("a chart that was orphaned while its spoke was away runs no delete hook when its name goes to another type", async (t) => {
  const guard = hookJob("guard", { "helm.sh/hook": "pre-delete,post-delete" });
  const release = await chartOf("reused", [data("main", "1"), guard]);
  const main = configMap("main", "1", "reused");
  await submit(release({}, { deletionPolicy: "Orphan" }));
  const [before, hookRuns] = await Promise.all([snapshot([main]), historyOf(t, inNamespace("reused", guard))]);
  await whileAway(async () => {
    await removeAddon(fleet, "reused");
    await put(manifestsAddon("reused", [configMap("reused")]));
  });
  await untilApplied("reused");
  await removeAddon(fleet, "reused");
  assert.deepEqual([await snapshot([main]), hookRuns], [before, []]);
});

const stateSecrets = () =>
  spoke.kube.list(secrets, { namespace: AGENT_NAMESPACE, labelSelector: `${RECORD_LABEL} in (state, chunk)` });

async function eraseState() {
  const stored = await stateSecrets();
  assert.ok(stored.length > 0);
  await Promise.all(stored.map(({ metadata }) => spoke.kube.delete(secrets, metadata)));
  return stored.map(({ metadata }) => secret(metadata.name, AGENT_NAMESPACE));
}

test("state Secrets that are deleted are written back, so that a restart changes no password and runs no hook", async () => {
  const hook = quickHook("pre-install,post-install,pre-upgrade,post-upgrade");
  const release = await chartOf("stored", [generatedPassword, data("main", "1"), hook]);
  const all = ["password", "main", "hook"].map((name) => configMap(name, "1", "stored"));
  await submit(release());
  const before = await snapshot(all);
  await withoutHub(async () => {
    await Promise.all((await eraseState()).map((each) => untilThere(each)));
    await spoke.agent.stop();
    await spoke.startAgent();
    await afterAPass("main", "stored");
  });
  await submit(release({}, { deletionPolicy: "Purge" }));
  assert.deepEqual(await snapshot(all), before);
});

test("state that was lost while the agent was down is rebuilt, so that nothing leaks or is made again", async () => {
  const kept = [configMap("lost"), deployment("lost"), definition("Relic")];
  const dropped = [serviceAccount("lost"), clusterRole("lost"), custom("Relic", "lost")];
  const release = await chartOf("lost-chart", [data("main", "1"), data("{{ .Values.name }}", "1")]);
  const [main, old] = ["main", "old"].map((name) => configMap(name, "1", "lost-chart"));
  await Promise.all([
    submit(manifestsAddon("lost", [...kept, ...dropped])),
    submit(manifestsAddon("lost-deleted", [deployment("lost-deleted")])),
    submit(manifestsAddon("lost-emptied", [deployment("lost-emptied")])),
    submit(release({ name: "old" })),
  ]);
  const uids = await uidsOf([...kept, main, deployment("lost-emptied")]);
  await whileAway(async () => {
    await eraseState();
    await put(manifestsAddon("lost", kept));
    await put(manifestsAddon("lost-emptied", []));
    await put(release({ name: "new" }));
    await hub.kube.delete(addons, { name: "lost-deleted" });
  });
  await Promise.all([
    untilApplied("lost"),
    untilApplied("lost-chart"),
    untilApplied("lost-emptied", "ConfirmationNeeded"),
    untilGone(hub, addons, "lost-deleted"),
  ]);
  assert.deepEqual((await snapshot([...dropped, old, deployment("lost-deleted")])).filter(Boolean), []);
  assert.deepEqual(await uidsOf([...kept, main, deployment("lost-emptied")]), uids);
});

const writer = async () =>
  (await spoke.kube.get(leases, { namespace: AGENT_NAMESPACE, name: "spokewise-agent" })).spec.holderIdentity;

test("a rebuilt inventory outlasts a kill that comes before the removal", async () => {
  const state = secret("state.addon.rebuilt", AGENT_NAMESPACE);
  await submit(manifestsAddon("rebuilt", [configMap("rebuilt")]));
  await spoke.agent.stop();
  await erase(state);
  await hub.kube.delete(addons, { name: "rebuilt" });
  await spoke.startAgent({ SPOKEWISE_HANDOVER_WAIT: "1h" });
  await untilThere(state);
  await spoke.agent.stop("SIGKILL");
  await spoke.startAgent();
  await untilGone(hub, addons, "rebuilt");
  assert.equal(await read(configMap("rebuilt")), undefined);
});

test("a second agent stands by, and takes over from the latest state when the first dies", async (t) => {
  await submit(manifestsAddon("twins", [configMap("twins", "old")]));
  const [first, holder] = [spoke.agent, await writer()];
  t.after(() => first.stop("SIGKILL"));
  const second = await spoke.startAgent();
  await submit(manifestsAddon("twins", [configMap("twins")]));
  const history = await historyOf(t, configMap("twins"));
  await afterAPass("twins");
  assert.deepEqual([await writer(), await metric(second, "spokewise_reconciles_total", /"addons"/)], [holder, 0]);

  await withoutHub(async () => {
    await first.stop("SIGKILL");
    await afterAPass("twins");
  });
  assert.notEqual(await writer(), holder);
  assert.ok(history.every((live) => live.data.value !== "old"));
});

test("an agent that was frozen and replaced writes nothing old when it wakes", async (t) => {
  await submit(manifestsAddon("frozen", [configMap("frozen", "old")]));
  const [first, holder] = [spoke.agent, await writer()];
  t.after(() => first.stop("SIGKILL"));
  // The hub would take a while to give up the frozen agent's stream.
  await withoutHub(async () => {
    first.signal("SIGSTOP");
    await spoke.startAgent();
    await until("the second agent to take over", async () => (await writer()) !== holder);
  });
  await submit(manifestsAddon("frozen", [configMap("frozen")]));
  const history = await historyOf(t, configMap("frozen"));
  first.signal("SIGCONT");
  await afterAPass("frozen");
  await submit(manifestsAddon("frozen", [configMap("frozen"), configMap("frozen-added")]));
  await afterAPass("frozen");
  assert.ok(history.every((live) => live.data.value !== "old"));
});

test("an object follows its CRD when that is made again with another scope, and back", async () => {
  const anywhere = custom("Nomad", "one", { metadata: { namespace: null } });
  const define = (scope) => spoke.apply(definition("Nomad", { spec: { scope } }));
  await define("Namespaced");
  await submit(manifestsAddon("nomad", [anywhere]));
  for (const [scope, expected] of [
    ["Cluster", anywhere],
    ["Namespaced", inNamespace("default", anywhere)],
  ]) {
    await erase(definition("Nomad"));
    await untilAbsent(definition("Nomad"));
    await define(scope);
    await untilThere(expected);
    await untilApplied("nomad");
  }
  await removeAddon(fleet, "nomad");
  assert.equal(await read(inNamespace("default", anywhere)), undefined);
});

test("when a spoke's etcd is put back, the running agent brings its objects and its state up to date", async () => {
  const [dropped, added] = [configMap("restored-dropped"), configMap("restored-added")];
  await submit(manifestsAddon("restored", [configMap("restored", "old"), dropped]));
  const putBack = await spoke.snapshotEtcd();
  await submit(manifestsAddon("restored", [configMap("restored"), added]));
  await submit(manifestsAddon("restored-later", [configMap("restored-later")]));
  await putBack();
  await untilThere(configMap("restored"), (live) => live.data.value === "1");
  await Promise.all([untilThere(added), untilAbsent(dropped), untilThere(configMap("restored-later"))]);
  await untilThere(secret("state.addon.restored-later", AGENT_NAMESPACE));
  await withoutHub(async () => {
    await spoke.agent.stop();
    await spoke.startAgent();
    await Promise.all([afterAPass("restored"), afterAPass("restored-later")]);
  });
});

test("state that 0.1.0 stored opens whole, without the hub and then with it", async () => {
  const lines = readFileSync(new URL("../fixtures/spoke-0.1.0.txt", import.meta.url), "utf8").match(/^[^#\n].*/gm);
  const entries = lines.map((line) => ({ key: line.split(" ")[0], object: JSON.parse(line.replace(/^\S+/, "")) }));
  const stored = entries.filter(({ key }) => key !== "hub");
  const oldAddons = entries.filter(({ key }) => key === "hub").map(({ object }) => object);
  const made = stored.map(({ object }) => object).filter(({ metadata }) => metadata.namespace !== AGENT_NAMESPACE);
  const find = (key) => stored.find((entry) => entry.key === `/registry/${key}`).object;
  // One for each type, and one of Keepalived's group controller.
  const missing = [
    "configmaps/shop/site",
    "configmaps/database/size",
    "serviceaccounts/spokewise-metrics/metrics-collector",
    "poddisruptionbudgets/spokewise-apiserver-metrics/apiserver-metrics",
    "serviceaccounts/spokewise-keepalived/lan-member",
  ].map(find);
  const lasting = made.filter((object) => !missing.includes(object));
  const [login, serving, collector] = [
    "secrets/database/login",
    "secrets/spokewise-apiserver-metrics/apiserver-metrics",
    "secrets/spokewise-metrics/metrics-collector",
  ].map(find);

  // The hub's cluster is no spoke yet, so it can be this one.
  const older = editsOn(fleet, hub, "older");
  await fleet.enroll(hub, { name: "older", clusterValues: { interface: "eth0", addresses: "192.0.2.0/28" } });
  await hub.agent.stop();

  async function assertWhole() {
    assert.deepEqual(
      await older.uidsOf(lasting),
      lasting.map(({ metadata }) => metadata.uid),
    );
    assert.deepEqual((await older.read(login)).data, login.data);
    // Halfway through its ten years, the adapter's certificate is due for renewal.
    const { validFromDate, validToDate } = new X509Certificate(decodeSecretData(serving)["tls.crt"]);
    const isDue = Date.now() > (validFromDate.getTime() + validToDate.getTime()) / 2;
    assert.equal((await older.read(serving)).data["tls.key"] !== serving.data["tls.key"], isDue);
  }

  await withoutHub(async () => {
    // Owners go first, or the garbage collector would take what they own.
    const isOwned = ({ object }) => Boolean(object.metadata.ownerReferences);
    const present = stored.filter(({ object }) => !missing.includes(object));
    for (const batch of [present.filter((entry) => !isOwned(entry)), present.filter(isOwned)]) {
      // Through the API server, they would get new UIDs and field managers.
      for (const { key, object } of batch) {
        const value = Buffer.from(JSON.stringify(object)).toString("base64");
        const body = JSON.stringify({ key: btoa(key), value });
        assert.ok((await fetch(`${hub.etcdUrl}/v3/kv/put`, { method: "POST", body })).ok);
      }
      await Promise.all(batch.map(({ object }) => older.untilThere(object)));
    }
    await hub.startAgent();
    for (const object of missing) assert.deepEqual((await older.untilThere(object)).data, object.data);
    await older.untilRepaired(missing[0]);
    await older.untilRepaired(missing[1]);
    await assertWhole();
    const keysOf = (config) => decodeSecretData(config)["config.json"].match(/BEGIN PRIVATE KEY[^"]+/g);
    assert.ok(keysOf(collector).length > 0);
    assert.deepEqual(keysOf(await older.read(collector)), keysOf(collector));
    for (const object of oldAddons) await older.put(object);
  });

  // To the agent this is a hub that has been restored, and that may differ in what a later version sends.
  await fleet.spokewise("restore", "--resume", "--yes");
  for (const { metadata } of oldAddons) await older.untilApplied(metadata.name);
  await assertWhole();
  await removeAddon(fleet, "shop");
  assert.equal(await older.read(find("deployments/shop/web")), undefined);
});
