import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, before, test } from "node:test";
import { addons, clusterAddons, spokeClusters } from "../../shared/api/resources.ts";
import {
  configMaps,
  customResourceDefinitions,
  deployments,
  namespaces,
  secrets,
} from "../../shared/kube/resources.ts";
import { startFleet } from "../support/fleet.ts";
import {
  configMap,
  manifestsAddon,
  readConfigMap,
  removeAddon,
  rollOut,
  until,
  untilCondition,
  untilGone,
  untilReason,
  untilValue,
} from "../support/objects.ts";
import { metric, writesTo } from "../support/observation.ts";

let fleet, hub, spoke;
before(async () => {
  fleet = await startFleet({ auditLog: true, hubValues: { leaseDuration: "3s" } });
  ({
    hub,
    spokes: [spoke],
  } = fleet);
});
after(() => fleet?.stop());

const at = (name, namespace = "default") => ({ name, namespace });
const put = (object) => hub.kube.apply(addons, object, { manager: "test" });
const claims = { apiVersion: "v1", kind: "PersistentVolumeClaim", plural: "persistentvolumeclaims" };
const namespace = (name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name } });
const deployment = (name) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: at(name),
  spec: {
    replicas: 2,
    selector: { matchLabels: { app: name } },
    template: {
      metadata: { labels: { app: name } },
      spec: { containers: [{ name: "app", image: "localhost/app:1" }] },
    },
  },
});
const definition = (kind) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: `${kind.toLowerCase()}s.example.com` },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
});

test("an edited, stripped or deleted object comes back, and fields that the addon doesn't set stay", async () => {
  await rollOut(fleet, manifestsAddon("drift", [configMap("drift")]));
  await spoke.kube.patch(configMaps, at("drift"), { data: { value: "edited", theirs: "kept" } });
  assert.equal((await untilValue(spoke, "drift", "1")).data.theirs, "kept");

  await spoke.kube.patch(configMaps, at("drift"), { data: { value: null } });
  await untilValue(spoke, "drift", "1");

  await spoke.kube.replace(configMaps, configMap("drift", "replaced whole"));
  const repaired = await untilValue(spoke, "drift", "1");
  assert.equal(repaired.metadata.labels["spokewise.dev/addon"], "drift");

  await spoke.kube.delete(configMaps, at("drift"));
  assert.notEqual((await untilValue(spoke, "drift", "1")).metadata.uid, repaired.metadata.uid);
});

test("a Secret given as stringData is repaired too", async () => {
  await rollOut(
    fleet,
    manifestsAddon("secret", [
      { apiVersion: "v1", kind: "Secret", metadata: at("secret"), stringData: { key: "right" } },
    ]),
  );
  await spoke.kube.patch(secrets, at("secret"), { data: { key: btoa("wrong") } });
  await until("the repair", async () => (await spoke.kube.get(secrets, at("secret"))).data.key === btoa("right"));
});

test("only changed objects are written, and dropped ones are pruned", async () => {
  await rollOut(fleet, manifestsAddon("prune", [configMap("same"), configMap("changed"), configMap("dropped")]));
  const earlier = writesTo(spoke).length;
  await rollOut(fleet, manifestsAddon("prune", [configMap("same"), configMap("changed", "2")]));
  assert.deepEqual(
    writesTo(spoke)
      .slice(earlier)
      .filter((write) => write.includes("configmaps")),
    ["check configmaps changed", "patch configmaps changed", "delete configmaps dropped"],
  );
  assert.equal(await readConfigMap(spoke, "dropped"), undefined);
});

test("an edit of one object needs no dry run, and a field that an edit adds is repaired like any other", async () => {
  await rollOut(fleet, manifestsAddon("edits", [configMap("edits")]));
  const earlier = writesTo(spoke).length;
  await rollOut(fleet, manifestsAddon("edits", [configMap("edits", "2")]));
  const writes = () =>
    writesTo(spoke)
      .slice(earlier)
      .filter((write) => write.endsWith("edits"));
  await until("the audit log", () => writes().length >= 3);
  assert.deepEqual(writes().sort(), ["patch configmaps edits", ...Array(2).fill("patch secrets state.addon.edits")]);

  await rollOut(fleet, manifestsAddon("edits", [{ ...configMap("edits"), data: { value: "2", added: "right" } }]));
  await spoke.kube.patch(configMaps, at("edits"), { data: { added: "wrong" } });
  await until("the repair", async () => (await readConfigMap(spoke, "edits")).data.added === "right");
});

test("a typo in an apiVersion doesn't prune the object", async () => {
  await rollOut(fleet, manifestsAddon("typo", [configMap("typo")]));
  await put(manifestsAddon("typo", [{ ...configMap("typo"), apiVersion: "v11" }]));
  assert.match(await untilReason(fleet, "typo.spoke-1", "UpdateFailed"), /serves no kind ConfigMap in v11/);
  assert.ok(await readConfigMap(spoke, "typo"));
  await removeAddon(fleet, "typo");
  assert.equal(await readConfigMap(spoke, "typo"), undefined);
});

test("someone else's object is neither changed nor deleted, until adopt takes it over in place", async () => {
  const theirs = await spoke.kube.create(configMaps, configMap("theirs", "mine"));
  await put(manifestsAddon("clash", [configMap("theirs", "addon's"), configMap("beside")]));
  assert.match(await untilReason(fleet, "clash.spoke-1", "Conflict"), /ConfigMap default\/theirs: it already exists/);
  await untilValue(spoke, "beside", "1");
  await removeAddon(fleet, "clash");
  assert.deepEqual(await readConfigMap(spoke, "theirs"), theirs);

  await rollOut(fleet, manifestsAddon("clash", [configMap("theirs", "addon's")], { adopt: true }));
  assert.equal((await untilValue(spoke, "theirs", "addon's")).metadata.uid, theirs.metadata.uid);

  await put(manifestsAddon("rival", [configMap("theirs", "rival's")], { adopt: true }));
  assert.match(await untilReason(fleet, "rival.spoke-1", "Conflict"), /belongs to the addon clash/);
  await removeAddon(fleet, "rival");
  assert.equal((await readConfigMap(spoke, "theirs")).data.value, "addon's");
});

test("a rejected manifest shows the spoke's own reason, hides secrets and blocks nothing else", async () => {
  const service = { apiVersion: "v1", kind: "Service", metadata: at("bad"), spec: { ports: [{ port: 70000 }] } };
  const secret = { apiVersion: "v1", kind: "Secret", metadata: at("bad"), data: { pin: 73519024 } };
  await put(manifestsAddon("rejected", [service, secret, configMap("after-bad"), configMap(".."), configMap("a/b")]));
  await untilReason(fleet, "rejected.spoke-1", "UpdateFailed");
  const { status } = await hub.kube.get(clusterAddons, { name: "rejected.spoke-1" });
  assert.deepEqual(
    status.failures.map(({ object }) => object),
    ["ConfigMap default/..", "ConfigMap default/a/b", "Service default/bad", "Secret default/bad"],
  );
  assert.match(status.failures[2].message, /spec\.ports\[0\]\.port: Invalid value: 70000/);
  assert.doesNotMatch(JSON.stringify(status) + spoke.agent.logText(), /73519024/);
  await untilValue(spoke, "after-bad", "1");
  assert.equal(
    (await untilCondition(hub, addons, "rejected", "Available", "Degraded")).status.failing[0].cluster,
    "spoke-1",
  );
  await removeAddon(fleet, "rejected");
  assert.ok(await spoke.kube.get(namespaces, { name: "default" }));
});

test("Namespaces, CRDs and claims come first, outlive the addon and are picked up again; Purge removes its own", async () => {
  const widgets = { apiVersion: "example.com/v1", kind: "Widget", plural: "widgets" };
  const claim = {
    apiVersion: "v1",
    kind: "PersistentVolumeClaim",
    metadata: at("data", "store"),
    spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } },
  };
  const objects = [
    { apiVersion: "example.com/v1", kind: "Widget", metadata: at("one", "store") },
    claim,
    definition("Widget"),
    namespace("store"),
  ];
  await rollOut(fleet, manifestsAddon("data", objects));
  assert.ok(await spoke.kube.get(widgets, at("one", "store")));
  const kept = () =>
    Promise.all(
      [
        [namespaces, { name: "store" }],
        [customResourceDefinitions, { name: "widgets.example.com" }],
        [claims, at("data", "store")],
      ].map(async ([resource, name]) => {
        const { uid, deletionTimestamp } = (await spoke.kube.get(resource, name))?.metadata ?? {};
        return deletionTimestamp ? undefined : uid;
      }),
    );
  const uids = await kept();

  await rollOut(fleet, manifestsAddon("data", [configMap("data")]));
  assert.deepEqual(await kept(), uids, "pruning");
  await rollOut(fleet, manifestsAddon("data", objects));
  await removeAddon(fleet, "data");
  assert.deepEqual(await kept(), uids, "removal");
  assert.equal(await spoke.kube.get(widgets, at("one", "store")), undefined);

  await spoke.kube.create(namespaces, namespace("was-here"));
  await rollOut(
    fleet,
    manifestsAddon("data", [...objects, namespace("was-here")], { deletionPolicy: "Purge", adopt: true }),
  );
  await removeAddon(fleet, "data");
  assert.deepEqual(await kept(), [undefined, undefined, undefined]);
  assert.equal((await spoke.kube.get(namespaces, { name: "was-here" })).metadata.deletionTimestamp, undefined);
});

test("Orphan leaves everything", async () => {
  await rollOut(fleet, manifestsAddon("orphan", [configMap("orphan")], { deletionPolicy: "Orphan" }));
  await removeAddon(fleet, "orphan");
  assert.ok(await readConfigMap(spoke, "orphan"));
  await untilGone(spoke, secrets, "state.addon.orphan", "spokewise-agent");
});

test("the finalizer stays, and the status says why, until the spoke's objects are really gone", async () => {
  await rollOut(fleet, manifestsAddon("held", [configMap("held")]));
  await spoke.kube.patch(configMaps, at("held"), { metadata: { finalizers: ["example.com/hold"] } });
  await hub.kube.delete(addons, { name: "held" });
  assert.match(
    await untilReason(fleet, "held.spoke-1", "Removing"),
    /ConfigMap default\/held: its deletion waits for example.com\/hold/,
  );
  assert.deepEqual((await hub.kube.get(addons, { name: "held" })).metadata.finalizers, ["spokewise.dev/cleanup"]);
  await spoke.kube.patch(configMaps, at("held"), { metadata: { finalizers: [] } });
  await untilGone(hub, addons, "held");
});

test("replicas are forced back, unless an autoscaler has them; an unready workload is not Available", async () => {
  await rollOut(fleet, manifestsAddon("scale", [deployment("fixed"), deployment("elastic")]));
  assert.match(
    (await untilCondition(hub, addons, "scale", "Available", "Progressing")).status.conditions[1].message,
    /Deployment default\/fixed/,
  );
  await spoke.kubectl("autoscale", "deployment", "elastic", "--min=1", "--max=9");
  await spoke.kubectl("scale", "deployment", "elastic", "--replicas=7");
  await spoke.kubectl("scale", "deployment", "fixed", "--replicas=7");
  await until("the repair", async () => (await spoke.kube.get(deployments, at("fixed"))).spec.replicas === 2);

  const relabelled = deployment("elastic");
  relabelled.metadata.labels = { version: "2" };
  await rollOut(fleet, manifestsAddon("scale", [deployment("fixed"), relabelled]));
  assert.equal((await spoke.kube.get(deployments, at("elastic"))).spec.replicas, 7);
  await removeAddon(fleet, "scale");
});

test("values stay text, and a missing one keeps what the cluster has, repaired even after a restart", async () => {
  const awkward = 'a: "b"\n${cluster.name} $& #';
  await hub.kube.patch(spokeClusters, { name: "spoke-1" }, { spec: { values: { site: awkward } } });
  await rollOut(
    fleet,
    manifestsAddon("values", [configMap("values", "${cluster.name}|${values.site}|$${values.site}|${HOME}")]),
  );
  const expected = `spoke-1|${awkward}|\${values.site}|\${HOME}`;
  await untilValue(spoke, "values", expected);

  await put(manifestsAddon("values", [configMap("values", "${values.absent}")]));
  assert.match(await untilReason(fleet, "values.spoke-1", "MissingValue"), /no spec.values.absent/);
  await spoke.agent.stop("SIGKILL");
  await spoke.kube.delete(configMaps, at("values"));
  await spoke.startAgent();
  await untilValue(spoke, "values", expected);

  await hub.kube.patch(spokeClusters, { name: "spoke-1" }, { spec: { values: { absent: "here now" } } });
  await untilValue(spoke, "values", "here now");
});

test("with the hub gone and the agent restarted, state larger than a Secret is still repaired", async () => {
  const noise = () => randomBytes(500_000).toString("base64");
  const [one, two] = [noise(), noise()];
  await rollOut(fleet, manifestsAddon("large", [configMap("large-1", one), configMap("large-2", two)]));
  const chunks = () =>
    spoke.kube.list(secrets, {
      namespace: "spokewise-agent",
      labelSelector: "spokewise.dev/record=chunk",
      metadataOnly: true,
    });
  assert.equal((await chunks()).length, 1);

  await fleet.replicas[0].stop();
  await spoke.agent.stop("SIGKILL");
  await spoke.kube.delete(configMaps, at("large-2"));
  await spoke.startAgent();
  assert.ok((await untilValue(spoke, "large-2", two)).data.value === two);
  await spoke.kube.patch(configMaps, at("drift"), { data: { value: "edited" } });
  await untilValue(spoke, "drift", "1");

  await fleet.startReplica();
  await removeAddon(fleet, "large");
  assert.deepEqual(await chunks(), []);
});

test("once settled nothing is written anywhere, and restarts resend and rewrite nothing on the spoke", async () => {
  for (const { metadata } of await hub.kube.list(addons)) await untilCondition(hub, addons, metadata.name, "Available");
  // The Event about the last status may still be on its way.
  const counts = () => [
    writesTo(hub).filter((write) => !write.startsWith("create events")).length,
    writesTo(spoke).length,
  ];
  const settled = counts();
  // The hub's own lease is the clock: eight renewals.
  const renewals = new Set();
  const leases = { apiVersion: "coordination.k8s.io/v1", kind: "Lease", plural: "leases" };
  await until(
    "time to pass",
    async () =>
      renewals.add((await hub.kube.get(leases, at("spokewise-hub-leader", "spokewise-hub"))).spec.renewTime).size > 8,
  );
  assert.deepEqual(counts(), settled);

  await fleet.replicas[0].stop("SIGKILL");
  await fleet.startReplica();
  await spoke.agent.stop();
  await spoke.startAgent();
  await until("the agent", async () => (await metric(fleet.replicas[0], "spokewise_hub_connected_agents")) === 1);
  await until(
    "a pass over each addon",
    async () =>
      (await metric(spoke.agent, "spokewise_reconciles_total", /"addons"/)) >= (await hub.kube.list(addons)).length,
  );
  assert.equal(await metric(fleet.replicas[0], "spokewise_hub_pushes_total"), 0);
  // The agent's notice that the hub was away is news, and no rewrite.
  const rewrites = writesTo(spoke)
    .slice(settled[1])
    .filter((write) => !write.endsWith("configmaps spokewise-agent-link"));
  assert.deepEqual(rewrites, []);
});

test("an ailing workload is explained by its own pod, and not by a look-alike or one of the version before", async () => {
  const pods = { apiVersion: "v1", kind: "Pod", plural: "pods" };
  const list = () => spoke.kube.list(pods, { namespace: "default", labelSelector: "app=ailing" });
  const waitingFor = (pod, reason) => {
    const container = { name: "app", image: "localhost/app:1", state: { waiting: { reason, message: "no luck" } } };
    return spoke.kube.patch(pods, pod.metadata, { status: { containerStatuses: [container] } }, "status");
  };
  const available = (reason) => untilCondition(hub, clusterAddons, "ailing.spoke-1", "Available", reason);
  const workload = deployment("ailing");
  await rollOut(fleet, manifestsAddon("ailing", [workload]));
  const own = await until("a pod", async () => (await list())[0]);

  // It sorts first, and has a controller, so that the ReplicaSet doesn't adopt it.
  const { uid } = (await spoke.kube.create(configMaps, configMap("stranger"))).metadata;
  const ownerReferences = [{ apiVersion: "v1", kind: "ConfigMap", name: "stranger", uid, controller: true }];
  const metadata = { ...at("a-look-alike"), labels: { app: "ailing" }, ownerReferences };
  await waitingFor(await spoke.kube.create(pods, { metadata, spec: workload.spec.template.spec }), "InvalidImageName");
  await waitingFor(own, "ErrImagePull");
  const { status } = await available("ImagePullBackOff");
  assert.equal(
    status.conditions.find(({ type }) => type === "Degraded").message,
    `Deployment default/ailing: Pod default/${own.metadata.name}: container app can't pull localhost/app:1: no luck`,
  );

  workload.spec.template.spec.containers[0].image = "localhost/app:2";
  await rollOut(fleet, manifestsAddon("ailing", [workload]));
  await available("NotReady");
  assert.ok(await spoke.kube.get(pods, own.metadata));
});
