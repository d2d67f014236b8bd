// Edits that a spoke refuses, that would delete too much, or that can't be made in place.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { addons } from "../../shared/api/resources.ts";
import { isTrue } from "../../shared/kube/conditions.ts";
import { data } from "../support/charts.ts";
import { editsOn, generatedPassword, quickHook } from "../support/edits.ts";
import { startFleet } from "../support/fleet.ts";
import {
  claim,
  claimTemplate,
  clusterRole,
  clusterRoleBinding,
  custom,
  definition,
  deployment,
  edited,
  inNamespace,
  job,
  namespace,
  roleBinding,
  service,
  serviceAccount,
  statefulSet,
  withContainer,
} from "../support/kinds.ts";
import { configMap, manifestsAddon, until } from "../support/objects.ts";

const fleet = await startFleet({ shareHub: true });
after(() => fleet.stop());
const { hub } = fleet;
const [spoke] = fleet.spokes;
const { put, submit, chartOf, diff, statusOf, untilApplied, untilStatus, ...objects } = editsOn(fleet, spoke);
const { read, erase, snapshot, uidsOf, podsOf, untilThere, untilAbsent, untilRepaired, untilAsFresh } = objects;

const SIDE_BY_SIDE = { concurrency: 4 };
const RECREATE = { objectRules: [{ target: {}, recreate: true }] };

const overdrawn = (workload) =>
  withContainer(workload, { resources: { requests: { cpu: "2" }, limits: { cpu: "1" } } });
const relabelled = (workload, labels) =>
  edited(workload, { spec: { selector: { matchLabels: labels }, template: { metadata: { labels } } } });
const withVolume = (name, storage = "1Mi", claimSpec = {}) =>
  statefulSet(name, {
    spec: {
      volumeClaimTemplates: [claimTemplate("data", storage, claimSpec)],
      persistentVolumeClaimRetentionPolicy: { whenDeleted: "Delete" },
    },
  });
const withSchema = (kind, properties) =>
  definition(kind, {
    spec: {
      versions: [
        { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: { type: "object", properties } } },
      ],
    },
  });
const onNodePort = (name, nodePort) => service(name, { spec: { type: "NodePort", ports: [{ port: 80, nodePort }] } });

/**
 * Installs `running`, edits it to `next`, and asserts that nothing changes and that repairs go on. The edit also
 * changes a ConfigMap, adds one and drops one, all of which the spoke would accept. Returns what the status says.
 */
async function refusalOf(name, running, next, { reason = "UpdateFailed", spec = {} } = {}) {
  const [changed, dropped, added] = [name, `${name}-dropped`, `${name}-added`].map((each) => configMap(each));
  await submit(manifestsAddon(name, [changed, dropped, ...running], spec));
  const all = [changed, dropped, added, ...running, ...next];
  const before = await snapshot(all);
  const said = await submit(manifestsAddon(name, [configMap(name, "2"), added, ...next], spec), reason);
  assert.deepEqual(await snapshot(all), before);
  await objects.afterAPass(name);
  assert.deepEqual(await snapshot(all), before);
  return said;
}

describe("a refused edit changes nothing", SIDE_BY_SIDE, () => {
  test("a Deployment stays when its renamed successor is refused, until the edit is corrected", async () => {
    const [old, successor] = [deployment("worker"), deployment("worker-new")];
    const said = await refusalOf("renamed", [old], [overdrawn(successor)]);
    assert.match(said, /Deployment default\/worker-new: .*must be less than or equal to cpu limit/);
    await submit(manifestsAddon("renamed", [configMap("renamed", "2"), successor]));
    await untilAsFresh(successor);
    assert.deepEqual(await snapshot([old, configMap("renamed-dropped")]), [undefined, undefined]);
    assert.deepEqual((await statusOf("renamed")).failures ?? [], []);
  });

  test("a misspelt namespace moves nothing", async () => {
    const web = deployment("misplaced");
    assert.match(await refusalOf("misplaced", [web], [inNamespace("shpo", web)]), /"shpo" not found/);
  });

  test("a misspelt kind costs neither the StatefulSet nor its volumes", async () => {
    const [set, volume] = [withVolume("miskind"), claim("data-miskind-0")];
    await submit(manifestsAddon("miskind", [set]));
    const { uid } = (await untilThere(volume)).metadata;
    assert.match(await refusalOf("miskind", [set], [{ ...set, kind: "Statefulset" }]), /Statefulset/);
    assert.deepEqual(await uidsOf([volume]), [uid]);
  });

  test("a Service keeps its selector when its Deployment can't follow, and the status names the way on", async () => {
    const labels = { app: "other" };
    const running = [deployment("selector"), service("selector")];
    const next = [relabelled(running[0], labels), service("selector", { spec: { selector: labels } })];
    const said = await refusalOf("selector", running, next);
    assert.match(said, /Deployment default\/selector: .*spec\.selector.*recreate/);
    assert.doesNotMatch(said, /v1\.LabelSelector/);
  });

  test("an unknown key in metadata is refused by name, and moves nothing", async () => {
    const settings = configMap("keys", "1", "keys");
    await submit(manifestsAddon("keys", [namespace("keys"), settings]));
    const misspelt = { ...settings, metadata: { name: "keys", namepsace: "keys" } };
    const before = await snapshot([settings, configMap("keys")]);
    assert.match(await submit(manifestsAddon("keys", [namespace("keys"), misspelt]), "UpdateFailed"), /namepsace/);
    assert.deepEqual(await snapshot([settings, configMap("keys")]), before);
  });

  test("an unknown field of a built-in kind or of a custom one is refused by name", async () => {
    const crd = withSchema("Dial", { size: { type: "integer" } });
    const running = [crd, custom("Dial", "fields", { size: 1 }), deployment("fields")];
    const next = [crd, custom("Dial", "fields", { szie: 2 }), deployment("fields", { spec: { replcas: 2 } })];
    const said = await refusalOf("fields", running, next);
    assert.match(said, /Dial default\/fields: .*szie/);
    assert.match(said, /Deployment default\/fields: .*replcas/);
  });

  test("an edit that lists someone else's object is a Conflict, and passes once that is gone", async () => {
    const theirs = service("taken");
    await spoke.apply(theirs);
    assert.match(await refusalOf("taken", [], [theirs], { reason: "Conflict" }), /Service default\/taken/);
    await erase(theirs);
    await untilApplied("taken");
    assert.equal((await read(configMap("taken"))).data.value, "2");
  });

  test("after a refused change to one object, edits and deletions by hand are repaired from the running version", async () => {
    const running = configMap("single");
    await submit(manifestsAddon("single", [running]));
    const refused = edited(running, { data: { value: "2", "not a key": "" } });
    assert.match(await submit(manifestsAddon("single", [refused]), "UpdateFailed"), /not a key/);
    await untilRepaired(running);
    await erase(running);
    await untilAsFresh(running);
    await untilApplied("single", "UpdateFailed");
    await submit(manifestsAddon("single", [running]));
  });

  test("an addon's only object stays when the one that replaces it is refused", async () => {
    const running = deployment("only");
    await submit(manifestsAddon("only", [running]));
    const before = await snapshot([running]);
    await submit(manifestsAddon("only", [overdrawn(deployment("only-new"))]), "UpdateFailed");
    assert.deepEqual(await snapshot([running]), before);
  });

  test("nothing is pruned while an object that couldn't be checked fails", async () => {
    const [kept, dropped] = [configMap("unchecked"), deployment("unchecked")];
    const crd = withSchema("Gauge", { size: { type: "integer" } });
    const version = (size) => manifestsAddon("unchecked", [kept, crd, custom("Gauge", "unchecked", { size })]);
    await submit(manifestsAddon("unchecked", [kept, dropped]));
    const uids = await uidsOf([dropped]);
    assert.match(await submit(version("large"), "UpdateFailed"), /Gauge default\/unchecked/);
    await objects.afterAPass("unchecked");
    assert.deepEqual(await uidsOf([dropped]), uids);
    await submit(version(3));
    await untilAbsent(dropped);
  });

  test("a first install gets as far as it can", async () => {
    const rest = [configMap("first"), service("first")];
    await submit(manifestsAddon("first", [overdrawn(deployment("first")), ...rest]), "UpdateFailed");
    const uids = await uidsOf(rest);
    await submit(manifestsAddon("first", [deployment("first"), ...rest]));
    assert.deepEqual(await uidsOf(rest), uids);
  });

  test("a chart's hooks run only once the check has passed", async () => {
    const hooks = ["pre", "post"].map((when) => quickHook(`${when}-upgrade`, when));
    const web = edited(service("web", { spec: { ports: [{ port: "PORT" }] } }), { metadata: { namespace: null } });
    const templates = [data("port", "{{ .Values.port }}"), JSON.stringify(web).replace('"PORT"', "{{ .Values.port }}")];
    const release = await chartOf("checked", [...templates, ...hooks]);
    const all = [configMap("port"), web, ...hooks].map((object) => inNamespace("checked", object));
    await submit(release({ port: 80 }));
    const before = await snapshot(all);
    assert.match(await submit(release({ port: 70000 }), "UpdateFailed"), /Service checked\/web: .*70000/);
    await untilRepaired(all[0], "80");
    assert.deepEqual(await snapshot(all), before);
    await submit(release({ port: 81 }));
    await uidsOf(all);
  });
});

describe("the check lets pass what a fresh cluster accepts", SIDE_BY_SIDE, () => {
  const pod = (name, spec) => ({
    apiVersion: "v1",
    kind: "Pod",
    metadata: { name, namespace: "default" },
    spec: { ...deployment(name).spec.template.spec, ...spec },
  });
  const lever = (properties) => withSchema("Lever", properties);
  for (const [what, name, running, next] of [
    ["objects in a new Namespace", "new-home", [], [configMap("inside", "1", "new-home"), namespace("new-home")]],
    ["objects of a new CRD", "new-kind", [], [custom("Knob", "one"), definition("Knob")]],
    [
      "a field that the same edit adds to its CRD",
      "new-field",
      [lever({ size: { type: "integer" } }), custom("Lever", "one", { size: 1 })],
      [lever({ size: { type: "integer" }, colour: { type: "string" } }), custom("Lever", "one", { colour: "red" })],
    ],
    [
      "a Pod under a new ServiceAccount",
      "new-account",
      [],
      [pod("new-account", { serviceAccountName: "new-account" }), serviceAccount("new-account")],
    ],
  ] as const) {
    test(`an edit can bring ${what}`, async () => {
      await submit(manifestsAddon(name, [configMap(name), ...running]));
      await submit(manifestsAddon(name, [configMap(name, "2"), ...next]));
      await uidsOf(next);
    });
  }

  test("a chart that renders one object twice installs and upgrades, with its hooks", async () => {
    const twice = data("shared", "{{ .Values.value }}");
    const release = await chartOf("twice", [twice, twice, quickHook("post-install,post-upgrade")]);
    const hook = configMap("hook", "1", "twice");
    await submit(release({ value: "1" }));
    const firstRun = await uidsOf([hook]);
    await submit(release({ value: "2" }));
    assert.equal((await read(configMap("shared", "2", "twice"))).data.value, "2");
    assert.notDeepEqual(await uidsOf([hook]), firstRun);
  });
});

describe("nothing is emptied unasked", SIDE_BY_SIDE, () => {
  const annotate = (name) => hub.kubectl("annotate", "addon", name, "spokewise.dev/confirm-removal=true");
  const resume = (name) => fleet.spokewise("rollout", "resume", name);
  const untilPending = (name, expected = true) =>
    until(`the pending removal of ${name} to be ${expected}`, async () => {
      const found = await hub.kube.get(addons, { name });
      return Boolean(found.status.pendingRemoval) === expected && found;
    });

  for (const [how, name, confirm] of [
    ["the annotation", "emptied", annotate],
    ["rollout resume", "resumed", resume],
  ] as const) {
    test(`an edit to no objects waits for ${how}, which counts once`, async () => {
      const only = configMap(name);
      for (let round = 0; round < 2; round++) {
        await submit(manifestsAddon(name, [only]));
        const uids = await uidsOf([only]);
        await submit(manifestsAddon(name, []), "ConfirmationNeeded");
        await untilPending(name);
        await objects.afterAPass(name);
        assert.deepEqual(await uidsOf([only]), uids);
        await confirm(name);
        await untilApplied(name);
        assert.equal(await read(only), undefined);
        await untilPending(name, false);
      }
    });
  }

  test("a chart that renders nothing waits and runs no hook, and correcting the value ends the wait", async () => {
    const guarded = `{{ if .Values.enabled }}\n${JSON.stringify(data("main", "1"))}\n{{ end }}`;
    const release = await chartOf("misspelt", [guarded, quickHook("pre-upgrade")]);
    const all = [configMap("main", "1", "misspelt"), configMap("hook", "1", "misspelt")];
    await submit(release({ enabled: true }));
    const before = await snapshot(all);
    await submit(release({ enabeld: true }), "ConfirmationNeeded");
    await untilPending("misspelt");
    await objects.afterAPass("main", "misspelt");
    assert.deepEqual(await snapshot(all), before);
    await submit(release({ enabled: true }));
    await untilPending("misspelt", false);
    assert.deepEqual(await uidsOf([all[0]]), [before[0].uid]);
  });

  test("an edit to no objects passes no wave until it is confirmed", async () => {
    const rollout = { waves: [{ clusterSelector: {}, soak: "0s" }], failureGrace: "0s" };
    const isRolledOut = async () => isTrue(await hub.kube.get(addons, { name: "waved" }), "RolledOut");
    await submit(manifestsAddon("waved", [configMap("waved")], { rollout }));
    await until("the first rollout", isRolledOut);
    await submit(manifestsAddon("waved", [], { rollout }), "ConfirmationNeeded");
    await untilPending("waved");
    await objects.afterAPass("waved");
    assert.equal(await isRolledOut(), false);
    await resume("waved");
    await untilAbsent(configMap("waved"));
    await until("the second rollout", isRolledOut);
  });

  test("a renamed Service gets its predecessor's nodePort once that is confirmed", async () => {
    const [old, successor] = [onNodePort("port-old", 30_081), onNodePort("port-new", 30_081)];
    const said = await refusalOf("node-port", [old], [successor], { reason: "ConfirmationNeeded" });
    assert.match(said, /port-old/);
    await untilPending("node-port");
    await annotate("node-port");
    await untilApplied("node-port");
    assert.deepEqual([await read(old), (await read(successor)).spec.ports[0].nodePort], [undefined, 30_081]);
  });

  test("no deletion is offered for a successor that has another fault besides the nodePort", async () => {
    const faulty = edited(onNodePort("faulty-new", 30_084), { spec: { sessionAffinity: "Sticky" } });
    assert.match(await refusalOf("faulty-port", [onNodePort("faulty-old", 30_084)], [faulty]), /sessionAffinity/);
  });

  test("a nodePort that a stranger holds is a refusal, which no deletion would mend", async () => {
    await spoke.apply(onNodePort("stranger", 30_082));
    const said = await refusalOf("held-port", [onNodePort("held-old", 30_083)], [onNodePort("held-new", 30_082)]);
    assert.match(said, /already allocated/);
  });
});

describe("a field that can't be updated", SIDE_BY_SIDE, () => {
  const newImage = (workload) => withContainer(workload, { image: "localhost/app:2" });

  test("Jobs and role bindings are made again, as diff foretells", async () => {
    const version = (migration, granted) => [
      migration,
      roleBinding("remade", clusterRole(granted)),
      clusterRoleBinding("remade", clusterRole(granted)),
    ];
    const [first, next] = [version(job("remade"), "edit"), version(newImage(job("remade")), "view")];
    await submit(manifestsAddon("remade", first));
    const uids = await uidsOf(first);

    const { code, stdout, stderr } = await diff(manifestsAddon("remade", next));
    assert.equal(code, 1, stdout + stderr);
    assert.match(stdout, /^\+.* image: localhost\/app:2$/m);
    assert.match(stdout, /^\+ +name: view$/m);
    assert.deepEqual(await uidsOf(first), uids);

    await submit(manifestsAddon("remade", next));
    const [migration, ...bindings] = await snapshot(next);
    assert.equal(migration.spec.template.spec.containers[0].image, "localhost/app:2");
    for (const { roleRef } of bindings) assert.equal(roleRef.name, "view");
  });

  test("a Job is not deleted for a successor that would be refused", async () => {
    assert.match(await refusalOf("bad-job", [job("bad-job")], [overdrawn(job("bad-job"))]), /cpu limit/);
  });

  test("a Job is not made again while another object of the edit is refused", async () => {
    const next = [newImage(job("early")), overdrawn(deployment("early"))];
    assert.match(await refusalOf("early", [job("early")], next), /Deployment default\/early/);
  });

  test("recreate: false keeps a Job, and the message is no dump of its template", async () => {
    const spec = { objectRules: [{ target: { kind: "Job" }, recreate: false }] };
    const said = await refusalOf("kept-job", [job("kept-job")], [newImage(job("kept-job"))], { spec });
    assert.match(said, /spec\.template.*recreate/);
    assert.doesNotMatch(said, /PodTemplateSpec|"containers"/);
  });

  const frozen = (value) => ({ ...configMap("frozen-map", value), immutable: true });
  for (const [name, running, next, field] of [
    ["reselected", deployment("reselected"), relabelled(deployment("reselected"), { app: "b" }), /spec\.selector/],
    ["headless", service("headless"), service("headless", { spec: { clusterIP: "None" } }), /spec\.clusterIP/],
    ["frozen", frozen("1"), frozen("2"), /data/],
  ]) {
    test(`a ${running.kind} is made again only under recreate, and diff tells both outcomes`, async () => {
      const said = await refusalOf(name, [running], [next]);
      assert.match(said, field);
      assert.match(said, /recreate/);
      const uids = await uidsOf([running]);
      const version = (spec?) => manifestsAddon(name, [configMap(name), next], spec);
      const [refused, allowed] = await Promise.all([diff(version()), diff(version(RECREATE))]);
      assert.deepEqual([refused.code, allowed.code], [2, 1], refused.stdout + allowed.stdout);
      assert.match(refused.stdout, /^# Error: .*recreate/m);
      assert.deepEqual(await uidsOf([running]), uids);

      await submit(version(RECREATE));
      await untilAsFresh(next);
      assert.notDeepEqual(await uidsOf([next]), uids);
    });
  }

  test("a key that is dropped from a selector is found by the check", async () => {
    const tracked = relabelled(deployment("tracked"), { track: "stable" });
    const untracked = edited(tracked, { spec: { selector: { matchLabels: { track: null } } } });
    assert.match(await refusalOf("tracked", [tracked], [untracked]), /spec\.selector.*recreate/);
  });

  test("recreate counts only for the objects that its target means", async () => {
    const spec = { objectRules: [{ target: { kind: "Deployment", name: "meant-.*" }, recreate: true }] };
    const running = [deployment("meant-one"), deployment("not-meant-one")];
    const next = running.map((workload) => relabelled(workload, { tier: "new" }));
    await refusalOf("meant", running, next, { spec });
    const { failures } = await statusOf("meant");
    assert.deepEqual(
      failures.map(({ object }) => object),
      ["Deployment default/not-meant-one"],
    );
  });

  test("an override gives a chart's Deployment recreate", async () => {
    const web = inNamespace("overridden", relabelled(deployment("web"), { tier: "{{ .Values.tier }}" }));
    const release = await chartOf("overridden", [web]);
    await submit(release({ tier: "old" }));
    await submit(release({ tier: "new" }), "UpdateFailed");
    await submit(release({ tier: "new" }, { overrides: [{ clusterSelector: {}, ...RECREATE }] }));
    assert.equal((await read(web)).spec.selector.matchLabels.tier, "new");
  });

  const volume = (path) => ({
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: "fixed" },
    spec: { capacity: { storage: "1Mi" }, accessModes: ["ReadOnlyMany"], hostPath: { path } },
  });
  for (const [running, next] of [
    [claim("fixed"), claim("fixed", { spec: { accessModes: ["ReadWriteMany"] } })],
    [volume("/one"), volume("/other")],
    [definition("Fixture"), definition("Fixture", { spec: { scope: "Cluster" } })],
  ]) {
    test(`a ${running.kind} is never made again, even under recreate`, async () => {
      const said = await refusalOf(running.kind.toLowerCase(), [running], [next], { spec: RECREATE });
      assert.match(said, new RegExp(`^${running.kind} \\S+: `, "m"));
    });
  }

  test("a StatefulSet's refusal names the field that changed, which the API server doesn't", async () => {
    const said = await refusalOf("resized", [withVolume("resized", "1Mi")], [withVolume("resized", "2Mi")]);
    assert.match(said, /volumeClaimTemplates.*recreate/);
  });

  for (const [name, allowVolumeExpansion, outcome, size] of [
    ["growing", true, "grow", "2Mi"],
    ["rigid", false, "keep their size if their class says so", "1Mi"],
  ]) {
    test(`a StatefulSet that is made again keeps its pods and claims, which ${outcome}`, async () => {
      const storageClass = { apiVersion: "storage.k8s.io/v1", kind: "StorageClass", metadata: { name } };
      await spoke.apply(
        { ...storageClass, provisioner: "kubernetes.io/no-provisioner", allowVolumeExpansion },
        edited(volume(`/${name}`), {
          metadata: { name },
          spec: { storageClassName: name, accessModes: ["ReadWriteOnce"] },
        }),
      );
      const [small, large] = ["1Mi", "2Mi"].map((storage) => withVolume(name, storage, { storageClassName: name }));
      const stored = claim(`data-${name}-0`);
      await submit(manifestsAddon(name, [small]));
      await untilThere(stored, ({ status }) => status.phase === "Bound");
      const pod = { apiVersion: "v1", kind: "Pod", ...(await until("its pod", async () => (await podsOf(small))[0])) };
      const uids = await uidsOf([pod, stored]);

      await submit(manifestsAddon(name, [large]), "UpdateFailed");
      await submit(manifestsAddon(name, [large], RECREATE));
      const { metadata, spec } = await read(large);
      assert.equal(spec.volumeClaimTemplates[0].spec.resources.requests.storage, "2Mi");
      await untilThere(pod, (live) => live.metadata.ownerReferences?.[0].uid === metadata.uid);
      assert.deepEqual(await uidsOf([pod, stored]), uids);
      assert.equal((await read(stored)).spec.resources.requests.storage, size);
    });
  }
});

test("after a restart without the hub, the running versions are repaired, and what waited still waits", async () => {
  const [plain, emptied, web] = [configMap("restart"), configMap("restart-emptied"), deployment("restart")];
  const badKey = data("keyed", { "{{ .Values.key }}": "1" });
  const release = await chartOf("restart-chart", [generatedPassword, badKey, quickHook("pre-upgrade,post-upgrade")]);
  const [password, hook] = ["password", "hook"].map((name) => configMap(name, "", "restart-chart"));
  await Promise.all([
    submit(manifestsAddon("restart", [plain, web])),
    submit(manifestsAddon("restart-emptied", [emptied])),
    submit(release({ key: "good" })),
  ]);
  const { value } = (await read(password)).data;
  const before = await snapshot([web, hook]);
  await put(manifestsAddon("restart", [configMap("restart", "2"), overdrawn(deployment("restart-new"))]));
  await put(manifestsAddon("restart-emptied", []));
  await put(release({ key: "not good" }));
  const untilAllWait = () =>
    Promise.all([
      untilApplied("restart", "UpdateFailed"),
      untilApplied("restart-emptied", "ConfirmationNeeded"),
      untilApplied("restart-chart", "UpdateFailed"),
    ]);
  await untilAllWait();

  await spoke.agent.stop("SIGKILL");
  await untilStatus("restart", "unknown", ({ conditions }) => conditions.every(({ status }) => status === "Unknown"));
  await fleet.replicas[0].stop();
  await Promise.all([plain, emptied, password].map(erase));
  await spoke.startAgent();
  await Promise.all([plain, emptied].map(untilAsFresh));
  assert.equal((await untilThere(password)).data.value, value);

  await fleet.startReplica();
  await untilAllWait();
  assert.deepEqual(await snapshot([web, hook]), before);
});
