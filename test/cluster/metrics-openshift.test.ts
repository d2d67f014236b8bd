// A real API server with CRDs for OpenShift's kinds, and real Prometheus servers behind its Service names.
// The tests do what OpenShift's operators would. They build on each other, as a cluster does when it comes up.
import assert from "node:assert/strict";
import { randomInt } from "node:crypto";
import { after, test } from "node:test";
import { parse } from "yaml";
import { LOCAL_SERVER_NAME } from "../../agent/addon-types/metrics/certificates.ts";
import { OPENSHIFT_URLS } from "../../agent/addon-types/metrics/openshift.ts";
import {
  clusterVersions,
  hostedClusters,
  infrastructures,
  prometheusRules,
  serviceMonitors,
} from "../../agent/addon-types/metrics/resources.ts";
import { configMaps, decodeSecretData, deployments, secrets } from "../../shared/kube/resources.ts";
import { METRICS_NAMESPACE as namespace } from "../../shared/names.ts";
import { send } from "../../shared/remote-write/http.ts";
import { startFleet } from "../support/fleet.ts";
import {
  customAllowlist,
  definitionOf,
  object,
  readConfig,
  runCollectorPod,
  untilHealth,
} from "../support/metrics-fleet.ts";
import { startPrometheus, testIdentity } from "../support/metrics-programs.ts";
import { addon, removeAddon, rollOut, until, untilGone } from "../support/objects.ts";
import { metric, writesTo } from "../support/observation.ts";

const PLATFORM = { namespace: "openshift-monitoring", name: "cluster-monitoring-config" };
const USER_WORKLOAD = { namespace: "openshift-user-workload-monitoring", name: "user-workload-monitoring-config" };
const ADMINS_CONFIG = `# Ask before changing.
enableUserWorkload: true
prometheusK8s:
    retention: '15d' # by contract
    futureSetting: {a: 1}
`;

// The ports are fixed, so the address is not.
const SERVICE_ADDRESS = `127.${randomInt(1, 255)}.${randomInt(255)}.${randomInt(1, 255)}`;
const tls = await testIdentity([SERVICE_ADDRESS, ...Object.values(OPENSHIFT_URLS).map((url) => new URL(url).hostname)]);
const files = { ...tls, "web.yml": JSON.stringify({ tls_server_config: { cert_file: "cert", key_file: "key" } }) };
const [store, platform, userWorkload] = await Promise.all([
  startPrometheus({ after }),
  ...[9091, 9092].map((port) => startPrometheus({ after }, { files, tls, address: `${SERVICE_ADDRESS}:${port}` })),
]);
const fleet = await startFleet({
  shareHub: true,
  auditLog: true,
  allow: ["metrics"],
  hubValues: { store: { url: store.writeUrl } },
});
after(() => fleet.stop());
const [spoke] = fleet.spokes;

const env = { SERVICE_ADDRESS, NODE_OPTIONS: `--import=${import.meta.resolve("../support/metrics-cluster-dns.ts")}` };
const alertmanager = { url: "https://alerts.example/fleet", secretRef: { name: "alerts" } };
const ask = (metrics = {}) => rollOut(fleet, addon("metrics", { metrics }));
const sampleOf = (__name__, labels = {}) => ({ labels: { __name__, ...labels }, value: 1, timestampMs: Date.now() });
const storedLabels = (name) => until(`${name} in the store`, async () => (await store.samples(name))[0]?.labels);
const untilThere = (resource, at) => until(`${resource.kind} ${at.name}`, () => spoke.kube.get(resource, at));
const textOf = async (at) => (await spoke.kube.get(configMaps, at))?.data?.["config.yaml"];
const setText = (at, text) => spoke.kube.patch(configMaps, at, { data: { "config.yaml": text } });
const untilForwarding = (at) =>
  until(`forwarding in ${at.name}`, async () => /alerts\.example/.test(await textOf(at)) && textOf(at));

async function define(...definitions) {
  await spoke.apply(...definitions);
  await spoke.kubectl("wait", "--for=condition=Established", "crds", "--all");
}

async function restartAgent() {
  await spoke.agent.stop();
  await spoke.startAgent();
}

test("a cluster that turns out to be OpenShift loses the own stack, and waits for its Prometheus", async () => {
  await ask();
  await untilThere(deployments, { namespace, name: "prometheus" });
  await define(definitionOf(clusterVersions, "Cluster"));
  await untilHealth(fleet, "NotSupported", /openshift-monitoring\/prometheus-k8s/);
  await untilGone(spoke, deployments, "prometheus", namespace);
});

test("the platform's series arrive with the cluster's ID, once OpenShift has injected its CA", async (t) => {
  await platform.write([sampleOf("cluster_version")]);
  await spoke.apply(
    ...[PLATFORM, USER_WORKLOAD].map((at) => object("v1", "Namespace", at.namespace)),
    object("rbac.authorization.k8s.io/v1", "ClusterRole", "cluster-monitoring-view", {
      rules: [{ apiGroups: [""], resources: ["namespaces"], verbs: ["get"] }],
    }),
    object(clusterVersions.apiVersion, "ClusterVersion", "version", { spec: { clusterID: "1234-abcd" } }),
    object("v1", "Service", "openshift-monitoring/prometheus-k8s", { spec: { ports: [{ port: 9091 }] } }),
  );
  const bundle = await untilThere(configMaps, { namespace, name: "metrics-collector-serving-certs-ca-bundle" });
  assert.equal(bundle.metadata.annotations["service.alpha.openshift.io/inject-cabundle"], "true");
  await runCollectorPod(t, spoke, { env });
  await spoke.kube.patch(configMaps, bundle.metadata, { data: { "service-ca.crt": tls.ca } });
  assert.deepEqual(await storedLabels("cluster_version"), {
    __name__: "cluster_version",
    cluster: "spoke-1",
    clusterID: "1234-abcd",
  });
  await untilHealth(fleet, "ForwardSuccessful");
  await spoke.kubectl(
    "auth",
    "can-i",
    "get",
    "namespaces",
    `--as=system:serviceaccount:${namespace}:metrics-collector`,
  );
  const { spec } = await spoke.kube.get(deployments, { namespace, name: "metrics-collector" });
  assert.equal(spec.template.spec.securityContext.runAsUser, undefined);
});

test("the monitor and the rule come when their kinds do, and only the cluster's scraper is let in", async (t) => {
  await define(definitionOf(serviceMonitors), definitionOf(prometheusRules));
  await untilThere(prometheusRules, { namespace, name: "metrics-collector" });
  const [{ tlsConfig }] = (await untilThere(serviceMonitors, { namespace, name: "metrics-collector" })).spec.endpoints;
  const { data } = await untilThere(configMaps, { namespace, name: tlsConfig.ca.configMap.name });
  assert.equal(tlsConfig.serverName, LOCAL_SERVER_NAME);

  const { port } = await runCollectorPod(t, spoke, { env });
  const scrape = (identity) =>
    send(
      {
        url: `https://127.0.0.1:${port}/metrics`,
        tls: { ...identity, ca: data["ca.crt"], servername: tlsConfig.serverName },
      },
      { signal: t.signal },
    );
  const authentication = { namespace: "kube-system", name: "extension-apiserver-authentication" };
  const original = await spoke.kube.get(configMaps, authentication);
  // The API server puts its own CA back, and keeps those that others add.
  await spoke.kube.patch(configMaps, authentication, {
    data: { "client-ca-file": (original.data["client-ca-file"] ?? "") + tls.ca },
  });
  await until("the scraper to be let in", async () => (await scrape(tls)).resume().statusCode === 200);
  await assert.rejects(scrape({}));
  await assert.rejects(scrape(await testIdentity(["stranger"])));
});

test("a single node is known by its one master, unless the Infrastructure says otherwise", async () => {
  const untilType = (type) => until(`the type ${type}`, async () => (await readConfig(spoke)).cluster.type === type);
  await spoke.apply(object("v1", "Node", "only", { metadata: { labels: { "node-role.kubernetes.io/master": "" } } }));
  await untilType("SNO");
  await define(definitionOf(infrastructures, "Cluster"));
  for (const [controlPlaneTopology, type] of [
    ["HighlyAvailable", ""],
    ["SingleReplica", "SNO"],
    ["External", ""],
  ]) {
    await spoke.apply(
      object(infrastructures.apiVersion, "Infrastructure", "cluster", { status: { controlPlaneTopology } }),
    );
    await untilType(type);
  }
});

test("a second collector forwards what a namespace asks for, of that namespace only", async (t) => {
  const name = "uwl-metrics-collector";
  await userWorkload.write(["default", "other"].map((tenant) => sampleOf("orders_total", { namespace: tenant })));
  const pods = {
    selector: { matchLabels: { a: "b" } },
    template: { metadata: { labels: { a: "b" } }, spec: { containers: [{ name: "a", image: "a" }] } },
  };
  const list = customAllowlist("default", { "uwl_metrics_list.yaml": "names: [orders_total]" });
  await spoke.apply(
    list,
    object("apps/v1", "StatefulSet", `${USER_WORKLOAD.namespace}/prometheus-user-workload`, {
      spec: { replicas: 0, ...pods },
    }),
  );
  await untilThere(serviceMonitors, { namespace, name });
  await runCollectorPod(t, spoke, { name, env });
  await storedLabels("orders_total");
  assert.deepEqual(
    (await store.samples("orders_total")).map(({ labels }) => labels.namespace),
    ["default"],
  );
  await spoke.kube.delete(configMaps, list.metadata);
  await untilGone(spoke, deployments, name, namespace);
});

test("a hosted cluster gets its monitors once HyperShift's are there, and its series go under its name", async (t) => {
  await define(definitionOf(hostedClusters));
  await spoke.apply(
    object("v1", "Namespace", "default-guest"),
    object(hostedClusters.apiVersion, "HostedCluster", "default/guest", { spec: { clusterID: "guest-id" } }),
  );
  await platform.write([sampleOf("etcd_server_has_leader", { _id: "guest-id" })]);
  await until("the hosted cluster to be known", async () => (await readConfig(spoke)).cluster.hosted?.["guest-id"]);
  await runCollectorPod(t, spoke, { env });
  await untilHealth(
    fleet,
    "Deployed",
    /^uwl-metrics-collector.*Waiting for HyperShift's ServiceMonitor default-guest\/etcd/,
  );
  assert.deepEqual(await storedLabels("etcd_server_has_leader"), {
    __name__: "etcd_server_has_leader",
    cluster: "guest",
    clusterID: "guest-id",
    managementcluster: "spoke-1",
    managementclusterID: "1234-abcd",
  });

  const copied = { port: "metrics", tlsConfig: { serverName: "etcd-client" } };
  const spec = { selector: { matchLabels: { app: "etcd" } }, endpoints: [copied] };
  await spoke.apply(
    ...["etcd", "kube-apiserver"].map((name) =>
      object(serviceMonitors.apiVersion, "ServiceMonitor", `default-guest/${name}`, { spec }),
    ),
  );
  await untilThere(serviceMonitors, { namespace: "default-guest", name: "spokewise-kube-apiserver" });
  const monitor = await untilThere(serviceMonitors, { namespace: "default-guest", name: "spokewise-etcd" });
  assert.partialDeepStrictEqual(monitor.spec, {
    ...spec,
    endpoints: [{ ...copied, scheme: "https", interval: "15s" }],
  });
  const labels = monitor.spec.endpoints[0].relabelings.map(({ targetLabel, replacement }) => [
    targetLabel,
    replacement,
  ]);
  assert.deepEqual(Object.fromEntries(labels), {
    job: "etcd",
    cluster: "guest",
    _id: "guest-id",
    cluster_id: "guest-id",
  });
});

test("a hosted control plane that the user-workload Prometheus scrapes is forwarded with no allowlist", async (t) => {
  const name = "etcd_mvcc_db_total_size_in_bytes";
  await userWorkload.write([
    sampleOf(name, { _id: "guest-id", cluster_id: "guest-id" }),
    sampleOf(name, { job: "app" }),
  ]);
  await runCollectorPod(t, spoke, { name: "uwl-metrics-collector", env });
  await storedLabels(name);
  assert.deepEqual(
    (await store.samples(name)).map(({ labels }) => [labels.cluster, labels.managementcluster]),
    [["guest", "spoke-1"]],
  );
});

test("alert forwarding goes on and off: all else survives, a second pass writes nothing, the end equals the start", async () => {
  await spoke.apply(
    object("v1", "Secret", "spokewise-secrets/alerts", {
      stringData: { token: "alert-token", "tls.crt": tls.cert, "tls.key": tls.key },
    }),
    { apiVersion: "v1", kind: "ConfigMap", metadata: PLATFORM, data: { "config.yaml": ADMINS_CONFIG } },
  );
  await ask({ alertmanager });
  const text = await untilForwarding(PLATFORM);
  assert.ok(text.startsWith(ADMINS_CONFIG));
  const { externalLabels, additionalAlertmanagerConfigs } = parse(text).prometheusK8s;
  assert.deepEqual(externalLabels, { managed_cluster: "1234-abcd" });
  assert.deepEqual(parse(await untilForwarding(USER_WORKLOAD)), { prometheus: { additionalAlertmanagerConfigs } });
  const [{ bearerToken }] = additionalAlertmanagerConfigs;
  for (const at of [PLATFORM, USER_WORKLOAD]) {
    assert.equal(
      decodeSecretData(await untilThere(secrets, { ...at, name: bearerToken.name }))[bearerToken.key],
      "alert-token",
    );
  }

  const edits = () => writesTo(spoke).filter((write) => write.endsWith("monitoring-config"));
  await restartAgent();
  await ask({ alertmanager, workers: 2 });
  assert.equal(edits().length, 2);

  await ask();
  assert.deepEqual(
    [await textOf(PLATFORM), await spoke.kube.get(configMaps, USER_WORKLOAD)],
    [ADMINS_CONFIG, undefined],
  );
});

test("after the revert, an administrator's own label stays, and comes back after being overwritten", async () => {
  const own = `${ADMINS_CONFIG}    externalLabels:\n        managed_cluster: theirs\n`;
  await setText(PLATFORM, own);
  await ask({ workers: 2 });
  assert.equal(await textOf(PLATFORM), own);
  await ask({ alertmanager });
  assert.doesNotMatch(await untilForwarding(PLATFORM), /theirs/);
  await ask();
  assert.equal(await textOf(PLATFORM), own);
});

test("YAML that can't be read is left alone and reported", async () => {
  await setText(PLATFORM, "prometheusK8s: [");
  await ask({ alertmanager });
  await untilHealth(fleet, "UpdateFailed", /cluster-monitoring-config: .* at line 1/);
  assert.equal(await textOf(PLATFORM), "prometheusK8s: [");
  await setText(PLATFORM, ADMINS_CONFIG);
  await untilForwarding(PLATFORM);
});

test("an edit is corrected five times, and then the loop is reported", async () => {
  await restartAgent();
  await until("a pass", () => metric(spoke.agent, "spokewise_reconciles_total", /addons.*success/));
  for (let round = 0; round < 5; round++) {
    await setText(PLATFORM, ADMINS_CONFIG);
    await untilForwarding(PLATFORM);
  }
  await setText(PLATFORM, ADMINS_CONFIG);
  await untilHealth(fleet, "MonitoringConfigConflict");
});

test("removal right after a restart of the agent leaves the cluster as it was, with others' later edits", async () => {
  await restartAgent();
  await untilForwarding(PLATFORM);
  await setText(PLATFORM, `${await textOf(PLATFORM)}later: edit\n`);
  await restartAgent();
  await removeAddon(fleet, "metrics");
  assert.equal(await textOf(PLATFORM), `${ADMINS_CONFIG}later: edit\n`);
  assert.equal(await spoke.kube.get(configMaps, USER_WORKLOAD), undefined);
  const kinds =
    "all,namespaces,secrets,configmaps,serviceaccounts,roles,rolebindings,clusterrolebindings,servicemonitors,prometheusrules";
  assert.equal(
    await spoke.kubectl("get", kinds, "--all-namespaces", "--selector=spokewise.dev/addon", "--output=name"),
    "",
  );
  assert.ok(await spoke.kube.get(serviceMonitors, { namespace: "default-guest", name: "etcd" }));
});
