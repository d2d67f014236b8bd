// Objects that people, controllers and defaults have a hand in.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { findCondition, isTrue } from "../../shared/kube/conditions.ts";
import { METRICS_NAMESPACE } from "../../shared/names.ts";
import { data } from "../support/charts.ts";
import { editsOn, generatedPassword, quickHook } from "../support/edits.ts";
import { startFleet } from "../support/fleet.ts";
import {
  autoscaler,
  clusterRole,
  deployment,
  edited,
  inNamespace,
  job,
  service,
  withContainer,
} from "../support/kinds.ts";
import { addon, configMap, manifestsAddon, until } from "../support/objects.ts";
import { writesTo } from "../support/observation.ts";

const fleet = await startFleet({ shareHub: true, auditLog: true });
after(() => fleet.stop());
const [spoke] = fleet.spokes;
const { submit, chartOf, diff, statusOf, untilApplied, untilStatus, afterAPass, ...objects } = editsOn(fleet, spoke);
const { read, erase, editAs, editByHand, snapshot, uidsOf, historyOf, finishJob } = objects;
const { untilThere, untilAbsent, untilAsFresh } = objects;

const SIDE_BY_SIDE = { concurrency: 4 };
const POD = "/spec/template/spec";
const APP = `${POD}/containers/0`;

/** With the ConfigMap that `afterAPass` needs. */
const addonOf = (name, list, spec?) => manifestsAddon(name, [configMap(name), ...list], spec);
const set = (path, value) => [{ op: "add", path, value }];
const imageOf = ({ spec }) => spec.template.spec.containers[0].image;
const container = (fields) => (workload) => withContainer(workload, fields);
const podSpec = (fields) => (workload) => withContainer(workload, {}, fields);
const spec = (fields) => (object) => edited(object, { spec: fields });

const untilForeign = async (name) =>
  untilStatus(name, "shown with foreign fields", ({ foreignFields }) => foreignFields?.length > 0);
const untilNoneForeign = (name) =>
  untilStatus(name, "without foreign fields", (status) => !status.foreignFields?.length);

async function assertLeftAlone(name, object) {
  const writes = () => writesTo(spoke).filter((write) => write.endsWith(` ${object.metadata.name}`));
  await afterAPass(name);
  const earlier = writes();
  await afterAPass(name);
  assert.deepEqual(writes(), earlier);
  await untilApplied(name);
}

describe("what a fresh cluster accepts, a running one reaches", SIDE_BY_SIDE, () => {
  const fieldRef = { fieldRef: { fieldPath: "metadata.name" } };
  const probe = (handler) => container({ readinessProbe: handler });
  const volume = (source) => podSpec({ volumes: [{ name: "files", ...source }] });
  const recreating = spec({ strategy: { type: "Recreate" } });
  const policy = (name) => ({
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name, namespace: "default" },
    spec: { podSelector: {} },
  });
  const asItIs = (object) => object;

  const EDITS = [
    ["the default strategy and Recreate", deployment, asItIs, recreating],
    ["RollingUpdate and Recreate", deployment, spec({ strategy: { type: "RollingUpdate" } }), recreating],
    ["two probe handlers", deployment, probe({ httpGet: { port: 80 } }), probe({ tcpSocket: { port: 80 } })],
    ["two volume sources", deployment, volume({ configMap: { name: "a" } }), volume({ secret: { secretName: "a" } })],
    ["the default volume source and another", deployment, volume({}), volume({ configMap: { name: "a" } })],
    ["a serviceAccountName and none", deployment, podSpec({ serviceAccountName: "special" }), asItIs],
    [
      "value and valueFrom",
      deployment,
      container({ env: [{ name: "MODE", value: "a" }] }),
      container({ env: [{ name: "MODE", valueFrom: fieldRef }] }),
    ],
    ["tags whose default pull policies differ", deployment, asItIs, container({ image: "localhost/app:latest" })],
    ["rules whose default policy types differ", policy, asItIs, spec({ egress: [{ ports: [{ port: 53 }] }] })],
    ["NodePort and the default type", service, spec({ type: "NodePort" }), asItIs],
    ["LoadBalancer and ClusterIP", service, spec({ type: "LoadBalancer", externalTrafficPolicy: "Local" }), asItIs],
    ["ClusterIP and ExternalName", service, asItIs, spec({ type: "ExternalName", externalName: "db.example.com" })],
    ["session affinity and none", service, spec({ sessionAffinity: "ClientIP" }), asItIs],
    ["two numbers of one port", service, asItIs, spec({ ports: [{ name: "http", port: 8080 }] })],
  ] as const;
  for (const [index, [what, make, one, other]] of EDITS.entries()) {
    test(`edits go back and forth between ${what}, in place`, async () => {
      const name = `edit-${index}`;
      await submit(addonOf(name, [one(make(name))]));
      const uids = await uidsOf([make(name)]);
      for (const version of [other, one]) {
        // A second changed object makes it an edit that is checked first; the way back is its own check.
        await submit(manifestsAddon(name, [configMap(name, "2"), version(make(name))]));
        await untilAsFresh(version(make(name)));
        assert.deepEqual(await uidsOf([make(name)]), uids);
      }
    });
  }

  const BY_HAND = [
    ["a Service's port", service, asItIs, set("/spec/ports/0/port", 8080)],
    ["a Service's type", service, spec({ type: "ClusterIP" }), set("/spec/type", "NodePort")],
    [
      "a container's port",
      deployment,
      container({ ports: [{ name: "http", containerPort: 80 }] }),
      set(`${APP}/ports/0/containerPort`, 8080),
    ],
    [
      "value to valueFrom",
      deployment,
      container({ env: [{ name: "MODE", value: "a" }] }),
      set(`${APP}/env`, [{ name: "MODE", valueFrom: fieldRef }]),
    ],
    ["the strategy", deployment, recreating, set("/spec/strategy", { type: "RollingUpdate" })],
    [
      "a probe's handler",
      deployment,
      probe({ httpGet: { port: 80 } }),
      set(`${APP}/readinessProbe`, { exec: { command: ["true"] } }),
    ],
    [
      "a volume's source",
      deployment,
      volume({ configMap: { name: "a" } }),
      set(`${POD}/volumes`, [{ name: "files", emptyDir: {} }]),
    ],
  ] as const;
  for (const [index, [what, make, version, patch]] of BY_HAND.entries()) {
    test(`an edit by hand of ${what} is put back, in place`, async () => {
      const name = `hand-${index}`;
      const object = version(make(name));
      await submit(addonOf(name, [object]));
      const { uid } = (await editByHand(object, patch)).metadata;
      await untilAsFresh(object);
      assert.deepEqual(await uidsOf([object]), [uid]);
      await untilApplied(name);
    });
  }

  test("an edit gets past a field that was added by hand and excludes it", async () => {
    const web = deployment("excluded");
    await submit(addonOf("excluded", [web]));
    await editByHand(web, set("/spec/strategy/rollingUpdate/maxSurge", 3));
    await submit(manifestsAddon("excluded", [configMap("excluded", "2"), recreating(web)]));
    await untilAsFresh(recreating(web));
  });
});

describe("every fight ends", SIDE_BY_SIDE, () => {
  test("an aggregated role's rules are Kubernetes' from the start, and no edit empties them", async (t) => {
    const aggregationRule = { clusterRoleSelectors: [{ matchLabels: { gathered: "yes" } }] };
    const whole = clusterRole("gathering-role", { aggregationRule, rules: [] });
    const part = clusterRole("gathered-role", { metadata: { labels: { gathered: "yes" } } });
    const history = await historyOf(t, whole);
    await submit(addonOf("aggregated", [whole, part]));
    await untilThere(whole, ({ rules }) => rules?.length === 1);
    await assertLeftAlone("aggregated", whole);
    await submit(addonOf("aggregated", [edited(whole, { metadata: { labels: { version: "2" } } }), part]));
    await afterAPass("aggregated");
    assert.match(history.map(({ rules }) => rules?.length ?? 0).join(""), /^0*1+$/);
  });

  test("an exported Deployment's revision is its controller's", async () => {
    const REVISION = "deployment.kubernetes.io/revision";
    const web = deployment("exported-web", { metadata: { annotations: { [REVISION]: "7" } } });
    await submit(addonOf("exported", [web]));
    await untilThere(web, ({ metadata }) => metadata.annotations[REVISION] === "1");
    await assertLeftAlone("exported", web);
    await submit(addonOf("exported", [withContainer(web, { image: "localhost/app:2" })]));
    await untilThere(web, ({ metadata }) => metadata.annotations[REVISION] === "2");
    await assertLeftAlone("exported", web);
  });

  test("AKS keeps what it adds to a webhook's namespaceSelector, from the first time", async () => {
    const own = { key: "skip", operator: "DoesNotExist" };
    const theirs = { key: "kubernetes.azure.com/managedby", operator: "NotIn", values: ["aks"] };
    const configuration = (timeoutSeconds) => ({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind: "ValidatingWebhookConfiguration",
      metadata: { name: "aks-webhook" },
      webhooks: [
        {
          name: "check.example.com",
          clientConfig: { service: { namespace: "default", name: "absent" } },
          namespaceSelector: { matchExpressions: [own] },
          sideEffects: "None",
          admissionReviewVersions: ["v1"],
          timeoutSeconds,
        },
      ],
    });
    const webhook = configuration(5);
    await submit(addonOf("aks", [webhook]));
    await editAs("admissionsenforcer", webhook, set("/webhooks/0/namespaceSelector/matchExpressions/-", theirs));
    const [{ field, manager, state }] = (await untilForeign("aks")).foreignFields;
    assert.deepEqual([manager, state], ["admissionsenforcer", "Yielded"]);
    assert.match(field, /^webhooks\[name=check\.example\.com\]\.namespaceSelector/);
    await assertLeftAlone("aks", webhook);

    await submit(addonOf("aks", [configuration(7)]));
    const [{ namespaceSelector, timeoutSeconds }] = (await read(webhook)).webhooks;
    assert.deepEqual([namespaceSelector.matchExpressions, timeoutSeconds], [[own, theirs], 7]);
  });

  test("a field that a controller keeps taking back is yielded and named, but not to a person", async () => {
    const web = deployment("contested-web");
    const version = addonOf("contested", [web]);
    const takeBack = () => editAs("image-updater", web, set(`${APP}/image`, "localhost/app:theirs"));
    await submit(version);
    await takeBack();
    await untilAsFresh(web);

    await until("the agent to yield", async () => {
      if (imageOf(await read(web)) === imageOf(web)) await takeBack();
      return (await statusOf("contested")).foreignFields?.length > 0;
    });
    const field = "spec.template.spec.containers[name=app].image";
    assert.deepEqual((await statusOf("contested")).foreignFields, [
      { object: "Deployment default/contested-web", field, manager: "image-updater", state: "Yielded" },
    ]);
    const said = await untilApplied("contested");
    assert.ok(said.includes(field) && said.includes("image-updater"), said);
    await assertLeftAlone("contested", web);
    const { code, stdout } = await diff(version);
    assert.ok(code === 0 && stdout.includes(field) && stdout.includes("image-updater"), stdout);

    await editByHand(web, set("/spec/replicas", 4));
    assert.equal(imageOf(await untilThere(web, (live) => live.spec.replicas === 1)), "localhost/app:theirs");
    await editByHand(web, set(`${APP}/image`, "localhost/app:mine"));
    await untilAsFresh(web);
  });

  for (const manager of ["kubectl-edit", "kubectl", "k9s"]) {
    test(`an edit by ${manager} is put back however often it is made`, async () => {
      const settings = configMap(`by-${manager}`);
      await submit(manifestsAddon(`by-${manager}`, [settings]));
      for (let edits = 0; edits < 6; edits++) {
        await editAs(manager, settings, { data: { value: "mine" } });
        await untilThere(settings, (live) => live.data.value === "1");
      }
      assert.deepEqual((await statusOf(`by-${manager}`)).foreignFields ?? [], []);
    });
  }

  const untilCount = (workload, count) => untilThere(workload, (live) => live.spec.replicas === count);
  const counts = (history) =>
    history.map((live) => live.spec.replicas).filter((count, at, all) => count !== all[at - 1]);

  for (const [name, how, replicas] of [
    ["scaled-a", "keeps its count", 3],
    ["scaled-b", "drops its count", null],
  ]) {
    test(`control passes to an autoscaler and back with no dip, when the manifest ${how}`, async (t) => {
      const fixed = deployment(name, { spec: { replicas: 3 } });
      const elastic = [deployment(name, { spec: { replicas } }), autoscaler(name, { spec: { minReplicas: 5 } })];
      const history = await historyOf(t, fixed);
      await submit(addonOf(name, [fixed]));
      await submit(addonOf(name, elastic));
      await untilCount(fixed, 5);
      await afterAPass(name);
      await submit(addonOf(name, [fixed]));
      await untilCount(fixed, 3);
      await afterAPass(name);
      assert.deepEqual(counts(history), [3, 5, 3]);
    });
  }

  test("the addon's count returns when someone else's autoscaler is deleted", async () => {
    const [web, scaler] = [deployment("scaled-c"), autoscaler("scaled-c", { spec: { minReplicas: 4 } })];
    await submit(addonOf("scaled-c", [web]));
    await spoke.apply(scaler);
    await untilCount(web, 4);
    await afterAPass("scaled-c");
    assert.equal((await read(web)).spec.replicas, 4);
    await erase(scaler);
    await untilCount(web, 1);
  });
});

describe("fields that are added by hand", SIDE_BY_SIDE, () => {
  const STRICT = { objectRules: [{ target: {}, strict: true }] };
  const denyAll = {
    apiVersion: "networking.k8s.io/v1",
    kind: "NetworkPolicy",
    metadata: { name: "deny", namespace: "default" },
    spec: { podSelector: {}, policyTypes: ["Ingress"] },
  };
  const debug = { name: "debug", image: "localhost/debug:1" };

  for (const [object, patch, field, line] of [
    [denyAll, set("/spec/ingress", [{}]), "spec.ingress", /^- +ingress:/m],
    [
      deployment("debugged"),
      set(`${POD}/containers/-`, debug),
      "spec.template.spec.containers[name=debug]",
      /^-.* name: debug$/m,
    ],
  ]) {
    test(`${field} is shown in the status and by diff, and removed under strict`, async () => {
      const { name } = object.metadata;
      await submit(addonOf(name, [object]));
      await editByHand(object, patch);
      const before = await snapshot([object]);
      const status = await untilForeign(name);
      assert.deepEqual(status.foreignFields, [
        { object: `${object.kind} default/${name}`, field, manager: "kubectl-edit", state: "Added" },
      ]);
      assert.ok(isTrue({ status }, "Applied") && findCondition({ status }, "Applied").message.includes(field));

      const [lenient, strict] = await Promise.all([
        diff(addonOf(name, [object])),
        diff(addonOf(name, [object], STRICT)),
      ]);
      assert.ok(lenient.code === 0 && lenient.stdout.includes(field), lenient.stdout + lenient.stderr);
      assert.equal(strict.code, 1, strict.stdout + strict.stderr);
      assert.match(strict.stdout, line);
      assert.deepEqual(await snapshot([object]), before);

      await submit(addonOf(name, [object], STRICT));
      await untilAsFresh(object);
      await editByHand(object, patch);
      await untilAsFresh(object);
      await untilNoneForeign(name);
    });
  }

  test("an addition leaves the status when it is taken out again", async () => {
    const settings = configMap("undone");
    await submit(manifestsAddon("undone", [settings]));
    await editByHand(settings, { data: { extra: "1" } });
    assert.equal((await untilForeign("undone")).foreignFields[0].field, "data.extra");
    await editByHand(settings, { data: { extra: null } });
    await untilNoneForeign("undone");
  });

  test("strict removes a whole block of fields, each time that it is added", async () => {
    const web = deployment("probed");
    await submit(addonOf("probed", [web], { objectRules: [{ target: {}, strict: true }] }));
    for (let times = 0; times < 3; times++) {
      await editByHand(web, set(`${APP}/livenessProbe`, { tcpSocket: { port: 80 } }));
      await untilAsFresh(web);
    }
  });

  test("strict leaves what controllers add", async () => {
    const settings = configMap("injected");
    await submit(manifestsAddon("injected", [settings], STRICT));
    await editAs("ca-injector", settings, { data: { ca: "theirs" } });
    await editByHand(settings, { data: { extra: "1" } });
    const live = await untilThere(settings, (each) => !each.data.extra);
    assert.deepEqual(live.data, { value: "1", ca: "theirs" });
  });
});

describe("rules for objects", SIDE_BY_SIDE, () => {
  test("an ignored field is set at creation, and then left alone by repairs and edits", async () => {
    const ignore = ["/spec/replicas", `${APP}/image`, "/metadata/annotations/example.com~1owner"];
    const rules = { objectRules: [{ target: { kind: "Deployment" }, ignore }] };
    const web = (replicas, image, owner, minReadySeconds) =>
      withContainer(
        deployment("ignored", {
          metadata: { annotations: { "example.com/owner": owner } },
          spec: { replicas, minReadySeconds },
        }),
        { image },
      );
    const first = web(2, "localhost/app:1", "first", 1);
    await submit(addonOf("ignored", [first], rules));
    await untilAsFresh(first);
    await submit(addonOf("ignored", [web(3, "localhost/app:2", "second", 2)], rules));
    await untilAsFresh(web(2, "localhost/app:1", "first", 2));

    await editByHand(first, web(5, "localhost/app:mine", "me", 9));
    await untilAsFresh(web(5, "localhost/app:mine", "me", 2));
    await erase(first);
    await untilAsFresh(web(3, "localhost/app:2", "second", 2));

    await editByHand(first, set("/spec/replicas", 5));
    await submit(addonOf("ignored", [web(3, "localhost/app:2", "second", 2)]));
    await untilAsFresh(web(3, "localhost/app:2", "second", 2));
  });

  test("a rule counts for what its target means, and of two the last one", async () => {
    const [plain, exempt] = [configMap("target-plain"), configMap("target-exempt")];
    const labelled = [plain, exempt].map((object) => edited(object, { metadata: { labels: { guard: "yes" } } }));
    const objectRules = [
      { target: { labelSelector: "guard=yes" }, strict: true },
      { target: { name: ".*-exempt" }, strict: false },
    ];
    await submit(addonOf("target", labelled, { objectRules }));
    for (const object of [configMap("target"), exempt, plain]) await editByHand(object, { data: { extra: "1" } });
    await untilThere(plain, (live) => !live.data.extra);
    await afterAPass("target");
    for (const object of [configMap("target"), exempt]) assert.equal((await read(object)).data.extra, "1");
  });

  test("an override replaces the rules on the clusters that it selects", async () => {
    const settings = configMap("overridden-settings");
    const target = { name: settings.metadata.name };
    const version = (clusterSelector) =>
      addonOf("overridden", [settings], {
        objectRules: [{ target, ignore: ["/data/value"] }],
        overrides: [{ clusterSelector, objectRules: [{ target, strict: true }] }],
      });
    await submit(version({ matchLabels: { no: "cluster" } }));
    await editByHand(settings, { data: { value: "mine", extra: "1" } });
    await afterAPass("overridden");
    assert.deepEqual((await read(settings)).data, { value: "mine", extra: "1" });
    await submit(version({}));
    await untilAsFresh(settings);
  });

  test("rules count for a chart's objects, and a change of rules is no upgrade", async () => {
    const hook = quickHook("pre-upgrade,post-upgrade");
    const release = await chartOf("ruled", [generatedPassword, data("settings", { value: "1", mode: "a" }), hook]);
    const settings = configMap("settings", "1", "ruled");
    const untouched = [generatedPassword, hook].map((object) => inNamespace("ruled", object));
    await submit(release());
    const before = await snapshot(untouched);
    await submit(
      release({}, { objectRules: [{ target: { name: "settings" }, ignore: ["/data/mode"], strict: true }] }),
    );
    await editByHand(settings, { data: { value: "mine", mode: "mine", extra: "1" } });
    const live = await untilThere(settings, (each) => each.data.value === "1" && !each.data.extra);
    assert.equal(live.data.mode, "mine");
    assert.deepEqual(await snapshot(untouched), before);
  });

  test("rules count for the objects of a metrics addon", async () => {
    const collector = inNamespace(METRICS_NAMESPACE, deployment("metrics-collector"));
    const objectRules = [{ target: { kind: "Deployment" }, ignore: ["/spec/replicas"], strict: true }];
    await submit(
      addon("metrics", { metrics: { prometheus: { url: "http://prometheus.monitoring.svc" } }, objectRules }),
    );
    await editByHand(collector, { spec: { replicas: 0, revisionHistoryLimit: 7, minReadySeconds: 7 } });
    const live = await untilThere(
      collector,
      (each) => each.spec.revisionHistoryLimit < 7 && !each.spec.minReadySeconds,
    );
    assert.equal(live.spec.replicas, 0);
  });
});

const expiring = (name, ttlSecondsAfterFinished = 0) => job(name, { spec: { ttlSecondsAfterFinished } });
const untilAvailable = (name, expected = true) =>
  untilStatus(name, `Available: ${expected}`, (status) => isTrue({ status }, "Available") === expected);

describe("what has run is done", SIDE_BY_SIDE, () => {
  for (const ttl of [0, 1]) {
    test(`a Job that is cleared away after ${ttl} s runs again only when its manifest changes`, async () => {
      const name = `ttl-${ttl}`;
      const once = expiring(name, ttl);
      await submit(addonOf(name, [once]));
      await finishJob(once);
      await untilAbsent(once);
      await afterAPass(name);
      await submit(addonOf(name, [once, configMap(`${name}-unrelated`)]));
      await untilAvailable(name);
      assert.equal(await read(once), undefined);
      await submit(addonOf(name, [withContainer(once, { image: "localhost/app:2" })]));
      assert.equal(imageOf(await read(once)), "localhost/app:2");
    });
  }

  test("a Job that failed and was cleared away is not run again, and is no success", async () => {
    const once = expiring("failed");
    await submit(addonOf("failed", [once]));
    await finishJob(once, "Failed");
    await untilAbsent(once);
    await afterAPass("failed");
    assert.equal(await read(once), undefined);
    assert.ok(isTrue({ status: await statusOf("failed") }, "Degraded"));
  });

  test("a Job that is deleted by hand comes back only if it had not finished", async () => {
    const once = job("deleted");
    await submit(addonOf("deleted", [once]));
    const [uid] = await uidsOf([once]);
    await erase(once);
    const { metadata } = await untilThere(once, (live) => live.metadata.uid !== uid);
    await until("only the new Job's pod", async () => {
      const owners = (await objects.podsOf(once)).map((pod) => pod.metadata.ownerReferences[0].uid);
      return owners.join() === metadata.uid;
    });
    await finishJob(once);
    await untilAvailable("deleted");
    await erase(once);
    await afterAPass("deleted");
    assert.equal(await read(once), undefined);
  });
});

test("a restart neither runs a finished Job again nor takes a yielded field back", async () => {
  const [once, settings] = [expiring("remembered"), configMap("remembered-settings")];
  await submit(addonOf("remembered", [once, settings]));
  await finishJob(once);
  await untilAbsent(once);
  await until("the agent to yield", async () => {
    if ((await read(settings)).data.value === "1") await editAs("tuner", settings, { data: { value: "theirs" } });
    return (await statusOf("remembered")).foreignFields?.length > 0;
  });
  await untilAvailable("remembered");

  await spoke.agent.stop();
  await untilAvailable("remembered", false);
  await spoke.startAgent();
  await afterAPass("remembered");
  await untilAvailable("remembered");
  assert.deepEqual([await read(once), (await read(settings)).data.value], [undefined, "theirs"]);
});
