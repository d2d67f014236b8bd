import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, test } from "node:test";
import { CREDENTIALS_SECRET } from "../../shared/agent-records.ts";
import { addons, clusterAddons, spokeClusters } from "../../shared/api/resources.ts";
import { connectToHub } from "../../shared/hub-client/connect.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import * as core from "../../shared/kube/resources.ts";
import { pods } from "../../shared/kube/resources.ts";
import { waitFor } from "../../shared/wait.ts";
import {
  data,
  definition,
  hookJob,
  inline,
  largeChartFiles,
  LOGIN,
  packChart,
  startRegistry,
  startRepository,
} from "../support/charts.ts";
import { command, diffOf } from "../support/commands.ts";
import { startFleet } from "../support/fleet.ts";
import { addon, readConfigMap, removeAddon, until, untilCondition, untilGone, untilValue } from "../support/objects.ts";
import { metric, writesTo } from "../support/observation.ts";

// Several charts wait their turn to be rendered, and quick polling by each test would slow that down.
const PATIENCE = { timeoutMs: 60_000, intervalMs: 150 };

let fleet, cluster, kube, registry, repository;
before(async () => {
  fleet = await startFleet({ shareHub: true, auditLog: true, hubValues: { leaseDuration: "5s" } });
  [cluster] = fleet.spokes;
  ({ kube } = cluster);
  [registry, repository] = await Promise.all([startRegistry(fleet.dir), startRepository(fleet.dir)]);
});
after(() => Promise.all([registry?.stop(), repository?.stop()]).then(() => fleet?.stop()));

const jobs = { apiVersion: "batch/v1", kind: "Job", plural: "jobs" };
const chart = (name, version, files) => packChart(fleet.dir, name, version, files);
const hubSecret = (name, values) =>
  kube.apply(
    core.secrets,
    { metadata: { name, namespace: "spokewise-secrets" }, data: core.encodeSecretData(values) },
    { manager: "test" },
  );
const put = (name, helm, spec = {}) => kube.apply(addons, addon(name, { helm, ...spec }), { manager: "test" });
const statusOf = async (name) => (await kube.get(clusterAddons, { name: `${name}.spoke-1` })).status;

/** Waits until the present generation's Applied has this reason, and a message like this. */
function untilApplied(name, reason = "Applied", message = /./) {
  async function check() {
    const [{ metadata }, status] = await Promise.all([kube.get(addons, { name }), statusOf(name)]);
    const applied = findCondition({ status }, "Applied");
    const found = status.addonGeneration === metadata.generation && applied.reason === reason;
    assert.ok(found && message.test(applied.message), JSON.stringify(applied));
    return status;
  }
  return waitFor(`${name} to be ${reason}`, check, PATIENCE);
}
const install = (name, helm, spec?) => put(name, helm, spec).then(() => untilApplied(name));

/** There is no kubelet, so the test ends the pod. The Job controller is real. */
async function finishJob(namespace, name, exitCode = 0) {
  const selection = { namespace, labelSelector: `job-name=${name}`, fieldSelector: "status.phase=Pending" };
  const pod = await waitFor(`a pod of ${name}`, async () => (await kube.list(pods, selection))[0], PATIENCE);
  const container = { name: "hook", state: { terminated: { exitCode, reason: exitCode ? "Error" : "Completed" } } };
  const status = { phase: exitCode ? "Failed" : "Succeeded", containerStatuses: [container] };
  await kube.patch(pods, pod.metadata, { status }, "status");
}

describe("the helm addon", { concurrency: true }, () => {
  for (const name of ["registry", "repository"]) {
    test(`a chart from a ${name} is installed, upgraded, kept through failures and removed`, async () => {
      const publish = async (version, files) => ({
        ...(await { registry, repository }[name].publish(await chart(name, version, files))),
        secretRef: { name },
      });
      const kept = data("kept", "1", { "helm.sh/resource-policy": "keep" });
      const version = data("version", "{{ .Chart.Version }} {{ .Release.IsUpgrade }}");
      const first = await publish("1.0.0", { "templates/all.yaml": [version, kept, data("dropped", "1")] });

      await hubSecret(name, { ...LOGIN, password: "not this one", "ca.crt": registry.ca });
      await put(name, { chart: first });
      await untilApplied(name, "ChartNotFetched", /401|nauthorized/);
      await hubSecret(name, { ...LOGIN, "ca.crt": registry.ca });
      const { details } = await untilApplied(name);
      await untilValue(cluster, "version", "1.0.0 false", name);

      await publish("1.0.0", { "templates/all.yaml": data("version", "moved") });
      assert.deepEqual((await install(name, { chart: first, values: { again: true } })).details, details);
      await untilValue(cluster, "version", "1.0.0 true", name);

      await install(name, { chart: await publish("2.0.0", { "templates/all.yaml": version }) });
      assert.equal(await readConfigMap(cluster, "dropped", name), undefined);

      const migration = hookJob("migrate", { "helm.sh/hook": "pre-upgrade" });
      await put(name, { chart: await publish("3.0.0", { "templates/all.yaml": [version, migration] }) });
      await untilApplied(name, "RunningHook");
      await finishJob(name, "migrate", 3);
      await untilApplied(name, "HookFailed", /pre-upgrade hook Job \w+\/migrate: Pod .* exit code 3/);

      await put(name, { chart: await publish("4.0.0", { "templates/bad.yaml": "\n{{ .Values.no.such }}" }) });
      await untilApplied(name, "ChartCannotBeRendered", /templates\/bad.yaml:2.*nil pointer/);
      await untilCondition(cluster, addons, name, "Valid", "False");
      await kube.delete(core.configMaps, { name: "version", namespace: name });
      await untilValue(cluster, "version", "2.0.0 true", name);

      await kube.delete(core.secrets, { name, namespace: "spokewise-secrets" });
      await removeAddon(fleet, name);
      assert.equal(await readConfigMap(cluster, "version", name), undefined);
      assert.equal(await kube.get(jobs, { name: "migrate", namespace: name }), undefined);
      assert.ok(await readConfigMap(cluster, "kept", name));
      await until("its charts and state to go", async () => {
        const all = await kube.list(core.secrets, { metadataOnly: true });
        return !all.some(({ metadata }) => metadata.name.includes(`.${name}`));
      });
    });
  }

  test("a broken version of a chart is rolled back, and the next good one is a revision of its own", async () => {
    const name = "waves";
    const rollout = { waves: [{ clusterSelector: {}, soak: "0s" }], failureGrace: "0s" };
    await hubSecret(name, { ...LOGIN, "ca.crt": registry.ca });
    async function release(version, template, outcome) {
      const source = await repository.publish(await chart(name, version, { "templates/all.yaml": template }));
      await put(name, { chart: { ...source, secretRef: { name } } }, { rollout });
      return (await untilCondition(cluster, addons, name, "RolledOut", outcome, PATIENCE.timeoutMs)).status.rollout;
    }
    await release("1.0.0", data("version", "first"), "True");
    assert.match((await release("2.0.0", "{{ .Values.no.such }}", "RolledBack")).message, /nil pointer/);
    await untilValue(cluster, "version", "first", name);
    const { revisions } = await release("3.0.0", data("version", "third"), "True");
    assert.equal((await readConfigMap(cluster, "version", name)).data.value, "third");
    assert.deepEqual(revisions.map(({ outcome }) => outcome).sort(), ["RolledBack", "Succeeded", "Succeeded"]);
  });

  test("a chart is pulled by its digest, with a Docker config", async () => {
    const name = "by-digest";
    const { oci } = await registry.publish(await chart(name, "1.0.0", { "templates/all.yaml": data("main", "1") }));
    const config = JSON.stringify({ auths: { [new URL(oci).host]: LOGIN } });
    await hubSecret(name, { ".dockerconfigjson": config, "ca.crt": registry.ca });
    const source = { oci: oci.replace(/:1\.0\.0$/, `@${registry.digestOf(name, "1.0.0")}`), secretRef: { name } };
    assert.equal((await install(name, { chart: source })).details.version, "1.0.0");
  });

  test("hooks run in order around the objects, and a purge waits for the last", async () => {
    const name = "hooks";
    const hook = (event, more = {}) => hookJob(event, { "helm.sh/hook": event, ...more });
    const has = async (configMap) => (await readConfigMap(cluster, configMap, name)) !== undefined;
    const tidy = { "helm.sh/hook-delete-policy": "hook-succeeded" };
    const templates = [
      data("main", "1"),
      data("script", "1", { "helm.sh/hook": "pre-install", "helm.sh/hook-weight": "-1", ...tidy }),
      data("test", "1", { "helm.sh/hook": "test" }),
      ...["pre-install", "post-install", "pre-delete", "post-delete"].map((event) => hook(event)),
    ];
    await put(
      name,
      { chart: inline(await chart(name, "1.0.0", { "templates/all.yaml": templates })) },
      { deletionPolicy: "Purge" },
    );
    async function during(event, expected) {
      await untilApplied(name, "RunningHook", new RegExp(`hook Job hooks/${event}: not Complete`));
      assert.deepEqual({ main: await has("main"), script: await has("script"), test: await has("test") }, expected);
      await finishJob(name, event);
    }
    await during("pre-install", { main: false, script: true, test: false });
    await during("post-install", { main: true, script: false, test: false });
    await untilApplied(name);

    await kube.delete(addons, { name });
    for (const [event, main] of [
      ["pre-delete", true],
      ["post-delete", false],
    ]) {
      await until(event, () => kube.get(jobs, { name: event, namespace: name }));
      assert.equal(await has("main"), main);
      await finishJob(name, event);
    }
    await untilGone(cluster, addons, name);
    assert.equal(await kube.get(core.namespaces, { name }), undefined);
  });

  test("no hook acts on an installation that is someone else's", async () => {
    const name = "stranger";
    await kube.create(core.configMaps, { metadata: { name, namespace: "default" } });
    const templates = [data(name, "1"), data("meddler", "1", { "helm.sh/hook": "pre-install,pre-delete" })];
    await put(name, {
      chart: inline(await chart(name, "1.0.0", { "templates/all.yaml": templates })),
      namespace: "default",
    });
    await untilApplied(name, "Conflict", /default\/stranger: it already exists/);
    await removeAddon(fleet, name);
    assert.deepEqual(
      writesTo(cluster).filter((write) => write.endsWith(" meddler")),
      [],
    );
  });

  test("a post-install hook that failed runs again with corrected values, and a refused CRD holds an upgrade back", async () => {
    const name = "unfinished";
    const templates = [
      data("version", "{{ .Chart.Version }}"),
      hookJob("set-up-{{ .Values.try }}", { "helm.sh/hook": "post-install" }),
    ];
    const version = async (number, crd) =>
      inline(await chart(name, number, { "crds/a.yaml": crd, "templates/all.yaml": templates }));
    const crd = definition("Widget");
    const first = await version("1.0.0", crd);
    await put(name, { chart: first, values: { try: "a" } });
    await finishJob(name, "set-up-a", 1);
    await untilApplied(name, "HookFailed");
    await put(name, { chart: first, values: { try: "b" } });
    await finishJob(name, "set-up-b");
    await untilApplied(name);

    await put(name, {
      chart: await version("2.0.0", { ...crd, spec: { ...crd.spec, scope: "Cluster" } }),
      values: { try: "c" },
    });
    await untilApplied(name, "UpdateFailed", /widgets.*immutable/);
    assert.equal((await readConfigMap(cluster, "version", name)).data.value, "1.0.0");
    await install(name, {
      chart: await version("3.0.0", definition("Widget", { size: { type: "string" } })),
      values: { try: "d" },
    });
    await untilValue(cluster, "version", "3.0.0", name);
    await removeAddon(fleet, name);
  });

  test("a failed delete hook stops the removal, and the status gives the way on", async () => {
    const templates = [data("guarded", "1"), hookJob("guard", { "helm.sh/hook": "pre-delete" })];
    await install("guard", { chart: inline(await chart("guard", "1.0.0", { "templates/all.yaml": templates })) });
    await kube.delete(addons, { name: "guard" });
    await finishJob("guard", "guard", 1);
    const { message } = findCondition(
      await untilCondition(cluster, clusterAddons, "guard.spoke-1", "Applied", "HookFailed"),
      "Applied",
    );
    assert.ok(await readConfigMap(cluster, "guarded", "guard"));
    await cluster.kubectl(...message.split("kubectl ")[1].split(" "));
    await untilGone(cluster, addons, "guard");
  });

  test("a release of Helm's is refused, then adopted in place, and loses what the chart drops", async () => {
    const name = "adopted";
    const helm = (...args) => command("helm", `--kubeconfig=${fleet.kubeconfig}`, `--namespace=${name}`, ...args);
    const lookedUp = "{{ dig `data` `password` (randAlpha 9) (lookup `v1` `ConfigMap` `adopted` `main`) }}";
    const old = [data("main", { password: lookedUp, obsolete: "1" }), data("obsolete", "1")];
    const hook = data("hook", "{{ .Chart.Version }}", { "helm.sh/hook": "pre-install,pre-upgrade" });
    await helm(
      "install",
      name,
      await chart(name, "1.0.0", { "templates/all.yaml": [...old, hook] }),
      "--create-namespace",
    );
    const original = await readConfigMap(cluster, "main", name);

    const source = inline(
      await chart(name, "2.0.0", { "templates/all.yaml": [data("main", { password: lookedUp }), hook] }),
    );
    await put(name, { chart: source });
    await untilApplied(name, "Conflict", /Helm has a release adopted/);
    const { stdout } = await diffOf(fleet, [addon(name, { helm: { chart: source }, adopt: true })]);
    assert.match(stdout, /^- +name: obsolete$/m);
    assert.ok(await readConfigMap(cluster, "obsolete", name));
    await install(name, { chart: source }, { adopt: true });
    const adopted = await readConfigMap(cluster, "main", name);
    assert.deepEqual(
      [adopted.metadata.uid, adopted.data],
      [original.metadata.uid, { password: original.data.password }],
    );
    assert.equal((await readConfigMap(cluster, "hook", name)).data.value, "2.0.0");
    assert.equal(await readConfigMap(cluster, "obsolete", name), undefined);
    assert.equal(await helm("list", "--short"), "");
  });

  test("a template sees the cluster, its own CRDs and a Secret's values, which no error shows", async () => {
    const name = "facts";
    await hubSecret(name, { "values.yaml": "db: { password: correct-horse }" });
    const seen = data("seen", {
      value:
        "{{ .Values.db.password }} {{ .Capabilities.KubeVersion.Minor }} {{ .Capabilities.APIVersions.Has `charts.example/v1/Gadget` }}",
      facts:
        "{{ with .Values.spokewise.cluster }}{{ .name }} {{ .id }} {{ index .labels `spokewise.dev/name` }}{{ end }}",
    });
    const files = {
      "crds/gadget.yaml": definition("Gadget"),
      "templates/all.yaml": [seen, { apiVersion: "charts.example/v1", kind: "Gadget", metadata: { name } }],
      "templates/fail.yaml": "{{ if .Values.fail }}{{ fail (print `weak: ` .Values.db.password) }}{{ end }}",
    };
    const helm = { chart: inline(await chart(name, "1.0.0", files)), namespace: "default", valuesFrom: [{ name }] };
    await install(name, helm);
    const { uid } = (await kube.get(core.namespaces, { name: "kube-system" })).metadata;
    assert.equal((await untilValue(cluster, "seen", "correct-horse 34 true")).data.facts, `spoke-1 ${uid} spoke-1`);
    assert.equal((await kube.get(core.namespaces, { name: "default" })).metadata.annotations, undefined);

    await put(name, { ...helm, values: { fail: true } });
    await untilApplied(name, "ChartCannotBeRendered", /weak: \[hidden\]/);
    assert.doesNotMatch(cluster.agent.logText(), /correct-horse/);
    await kube.delete(core.secrets, { name, namespace: "spokewise-secrets" });
    await untilApplied(name, "SecretNotFound");
    await removeAddon(fleet, name);
  });

  test("the API server refuses a chart with two sources or none", async () => {
    for (const source of [{}, { oci: "oci://localhost/a:1", archive: "AAAA" }, { repository: "http://localhost" }])
      await assert.rejects(put("refused", { chart: source }), /spec.helm.chart.*exactly one of/);
  });

  test("a chart that renders 5 MiB with 30 CRDs installs, and a spoke gets only the chart placed on it", async () => {
    const source = await repository.publish(await chart("large", "1.0.0", largeChartFiles()));
    await hubSecret("large", LOGIN);
    const { objects, details } = await install("large", { chart: { ...source, secretRef: { name: "large" } } });
    assert.equal(objects, 30 + 25 + 1);

    const vault = core.decodeSecretData(
      await kube.get(core.secrets, { name: CREDENTIALS_SECRET, namespace: "spokewise-agent" }),
    );
    const client = connectToHub({
      address: fleet.addresses[0],
      ca: vault["ca.crt"],
      certificate: vault["tls.crt"],
      key: vault["tls.key"],
    });
    const request = { addon: "large", digest: details.digest, offset: 600_000 };
    try {
      assert.equal((await client.fetchChart(request)).bytes.length, 2 ** 20 - 600_000);
      await assert.rejects(client.fetchChart({ ...request, addon: "other" }), /not placed/);
      await put("large", { chart: source }, { clusterSelector: { matchLabels: { no: "cluster" } } });
      await untilGone(cluster, clusterAddons, "large.spoke-1");
      await assert.rejects(client.fetchChart(request), /not placed/);
    } finally {
      client.close();
    }
  });

  test("the example installs", async () => {
    await cluster.kubectl("apply", "-f-", {
      input: readFileSync(new URL("../../deploy/examples/helm.yaml", import.meta.url), "utf8"),
    });
    await untilApplied("greeting");
    assert.equal((await readConfigMap(cluster, "greeting", "greeting")).data.text, "Hello from spoke-1");
  });
});

test("a write to a status wakes neither the hub's chart controller nor the agent", async () => {
  const reconciles = () =>
    Promise.all([
      metric(fleet.replicas[0], "spokewise_reconciles_total", /queue="charts"/),
      metric(cluster.agent, "spokewise_reconciles_total", /queue="addons"/),
    ]);
  const earlier = await reconciles();
  assert.ok(earlier.every((count) => count > 0));
  // The removals above may still owe a few reconciles. Waking would cost one for each write.
  const writes = 20;
  for (let write = 0; write < writes; write++) {
    await kube.patch(addons, { name: "greeting" }, { status: { conditions: [] } }, "status");
    await untilCondition(cluster, addons, "greeting", "Applied");
  }
  const added = (await reconciles()).map((count, index) => count - earlier[index]);
  assert.ok(Math.max(...added) < writes / 2, `${writes} writes came with ${added.join(" and ")} reconciles`);
});

test("a generated password outlasts labels, drift and restarts, with the source gone and no hook run again", async () => {
  const name = "stable";
  const templates = [
    data("password", "{{ randAlpha 20 }}"),
    data("hook", "1", { "helm.sh/hook": "post-install,post-upgrade" }),
  ];
  const source = await repository.publish(await chart(name, "1.0.0", { "templates/all.yaml": templates }));
  await install(name, { chart: { ...source, secretRef: { name: "large" } } });
  const { value } = (await readConfigMap(cluster, "password", name)).data;
  repository.stop();
  const earlier = writesTo(cluster).length;

  await kube.patch(spokeClusters, { name: "spoke-1" }, { metadata: { labels: { tier: "new" } } });
  await until("the label to arrive", () =>
    writesTo(cluster).slice(earlier).includes("patch secrets state.addon.stable"),
  );
  await Promise.all([fleet.replicas[0].stop(), cluster.agent.stop()]);
  await kube.delete(core.configMaps, { name: "password", namespace: name });
  await cluster.startAgent();
  await untilValue(cluster, "password", value, name);
  await fleet.startReplica();
  await install(name, { chart: source }, { deletionPolicy: "Orphan" });
  const written = writesTo(cluster).slice(earlier);
  assert.deepEqual(
    written.filter((write) => /helm\.stable|configmaps (hook|password)/.test(write)),
    ["patch configmaps password"],
  );
});
