// The agent's chart with its default `allow`, on a cluster of this test's own. Each request bears the agent's token.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createDiscovery } from "../../agent/applier/discovery.ts";
import { nodeExporter } from "../../agent/addon-types/metrics/own-stack/exporters.ts";
import {
  clusterRoleBinding,
  manifest,
  roleAndBinding,
  secret,
} from "../../agent/addon-types/metrics/objects/manifests.ts";
import { deployment } from "../../agent/addon-types/metrics/objects/workloads.ts";
import { serviceMonitors } from "../../agent/addon-types/metrics/resources.ts";
import { startControlPlane } from "../../deploy/sandbox/control-plane.ts";
import { installChart } from "../../hub/cli/helm.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { metrics } from "../../shared/api/addon-types/metrics.ts";
import { createKubeClient } from "../../shared/kube/client.ts";
import { deployments, namespaces, secrets } from "../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../shared/names.ts";
import { definitionOf, object } from "../support/metrics-fleet.ts";
import { folderWith } from "../support/metrics-programs.ts";
import { until } from "../support/objects.ts";

const REPOSITORY = "registry.example:5000/spokewise";
const LISTED_EXPORTER = "registry.example/node-exporter:1";
const MONITORING_CONFIG = "openshift-monitoring/cluster-monitoring-config";

const cluster = await startControlPlane({ dir: folderWith(), name: "spoke" });
after(() => cluster.stop());
const discovery = createDiscovery(cluster.kube);

async function apply(kube, body, dryRun = true) {
  const resource = await until(body.kind, () => discovery.find(body.apiVersion, body.kind));
  const metadata = { ...body.metadata, namespace: resource.namespaced ? body.metadata.namespace : undefined };
  return kube.apply(resource, { ...body, metadata }, { manager: "test", dryRun });
}

const monitoringConfig = (text, path = MONITORING_CONFIG) =>
  object("v1", "ConfigMap", path, { data: { "config.yaml": text } });
for (const body of [
  definitionOf(serviceMonitors),
  object("v1", "Namespace", "openshift-monitoring"),
  monitoringConfig("prometheusK8s:\n  retention: 1d\n"),
]) {
  await apply(cluster.kube, body, false);
}
const values = { clusterName: "spoke", image: `${REPOSITORY}:1`, metrics: { nodeExporterImages: [LISTED_EXPORTER] } };
await installChart(toTarget(cluster), "agent", { values });
const { status } = await cluster.kube.call({
  method: "POST",
  path: "/api/v1/namespaces/spokewise-agent/serviceaccounts/spokewise-agent/token",
  body: {},
});
const agent = createKubeClient({
  server: cluster.url,
  credentials: () => ({ ca: cluster.ca, headers: { authorization: `Bearer ${status.token}` } }),
});

const settings = (spec = {}, image = values.image) => ({
  spec: metrics.schema.parse(spec),
  image,
  hasPullSecret: false,
  isOpenShift: false,
});

/** A policy takes effect a moment after it is made. */
const assertRefused = (body, cause) =>
  until(`a refusal like ${cause}`, () => assert.rejects(apply(agent, body), cause).then(() => true), 10_000);

test("the agent can't bind another role, bind to another subject, or write a wider Role", async () => {
  await apply(agent, clusterRoleBinding("spokewise-metrics-prometheus", "spokewise-metrics-prometheus", "prometheus"));
  await assertRefused(clusterRoleBinding("mine", "spokewise-metrics-prometheus", "prometheus"), /forbidden/);
  await assertRefused(
    clusterRoleBinding("metrics-collector-view", "cluster-admin", "metrics-collector"),
    /not currently held|only the role/,
  );
  const binding = clusterRoleBinding("metrics-collector-view", "cluster-monitoring-view", "metrics-collector");
  await assertRefused(
    { ...binding, subjects: [{ kind: "Group", name: "system:authenticated" }] },
    /may give only the role/,
  );
  const [role, roleBinding] = roleAndBinding(
    "metrics-collector",
    [{ apiGroups: [""], resources: ["pods/exec"], verbs: ["create"] }],
    "metrics-collector",
  );
  await assertRefused(role, /not currently held/);
  await assertRefused(
    { ...roleBinding, roleRef: { ...roleBinding.roleRef, name: "spokewise-agent" } },
    /may give only the role/,
  );
});

test("neither the agent nor a pod of the addon can read others' Secrets, reach into nodes or lift a policy", async () => {
  for (const name of ["prometheus", "kube-state-metrics"]) {
    await apply(agent, clusterRoleBinding(`spokewise-metrics-${name}`, `spokewise-metrics-${name}`, name), false);
  }
  const forbidden = [
    { verb: "list", resource: "secrets", namespace: "kube-system" },
    { verb: "list", resource: "secrets", namespace: "openshift-monitoring" },
    { verb: "get", resource: "nodes", subresource: "proxy" },
    { verb: "create", resource: "pods", namespace: "spokewise-metrics-host" },
    { verb: "create", resource: "serviceaccounts", subresource: "token", namespace: "kube-system" },
    { verb: "delete", group: "admissionregistration.k8s.io", resource: "validatingadmissionpolicybindings" },
  ];
  for (const account of [
    "spokewise-agent:spokewise-agent",
    "spokewise-metrics:prometheus",
    "spokewise-metrics:kube-state-metrics",
  ]) {
    for (const resourceAttributes of forbidden) {
      const body = { spec: { user: `system:serviceaccount:${account}`, resourceAttributes } };
      const review = await cluster.kube.call({
        method: "POST",
        path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
        body,
      });
      assert.equal(review.status.allowed, false, JSON.stringify(body));
    }
  }
  await assert.rejects(agent.list(secrets), /forbidden/);
});

test("the namespace stays restricted, and admits no privileged pod", async () => {
  const labelled = (labels, name = METRICS_NAMESPACE) => object("v1", "Namespace", name, { metadata: { labels } });
  const ENFORCE = "pod-security.kubernetes.io/enforce";
  await apply(agent, labelled({ "openshift.io/cluster-monitoring": "true" }));
  await assertRefused(labelled({ [ENFORCE]: "privileged" }), /only its own labels/);
  await assertRefused(labelled({ [`${ENFORCE}-version`]: "v1.0" }), /only its own labels/);
  await assertRefused(labelled({ a: "b" }, "kube-system"), /forbidden/);
  await assertRefused(
    object("v1", "Namespace", METRICS_NAMESPACE, {
      metadata: { annotations: { "openshift.io/sa.scc.uid-range": "0/1" } },
    }),
    /only its own annotations/,
  );
  await assert.rejects(
    agent.patch(namespaces, { name: METRICS_NAMESPACE }, { metadata: { labels: { [ENFORCE]: null } } }),
    /only its own labels/,
  );

  const { metadata } = await apply(
    agent,
    deployment("default", settings(), { hostPID: true, container: { image: "a", resources: {} } }),
    false,
  );
  await until("the pod to be refused", async () =>
    JSON.stringify((await agent.get(deployments, metadata)).status).includes("violates PodSecurity"),
  );
});

test("only node-exporter can run with the host's files", async () => {
  const exporter = (...given) => nodeExporter(settings(...given))[1];
  await apply(agent, exporter({}, `${REPOSITORY}:2`));
  await apply(agent, exporter({ images: { nodeExporter: LISTED_EXPORTER } }));
  await assertRefused(exporter({ images: { nodeExporter: "other" } }), /nodeExporterImages/);
  await assertRefused(exporter({}, `${REPOSITORY}-other:1`), /nodeExporterImages/);
  const changes = [
    (_, container) => (container.command = ["sh"]),
    (_, container) => container.args.push("--collector.textfile.directory=/host/etc"),
    (_, container) => (container.env = [{ name: "LD_PRELOAD", value: "/host/tmp/a" }]),
    (_, container) => (container.readinessProbe = { exec: { command: ["sh"] } }),
    (_, container) => (container.lifecycle = { postStart: { exec: { command: ["sh"] } } }),
    (_, container) => (container.securityContext = { privileged: true }),
    (_, container) => (container.securityContext.runAsUser = 0),
    (_, container) => (container.securityContext.capabilities.add = ["DAC_OVERRIDE"]),
    (_, container) => (container.volumeMounts[0].readOnly = false),
    (_, container) => (container.volumeMounts[0].mountPath = "/usr/bin"),
    (pod) => (pod.securityContext.supplementalGroups = [0]),
    (pod) => (pod.hostPID = true),
    (pod) => (pod.initContainers = [{ name: "other", image: "other" }]),
    (pod) => pod.containers.push({ name: "other", image: "other" }),
  ];
  for (const change of changes) {
    const changed = exporter();
    change(changed.spec.template.spec, changed.spec.template.spec.containers[0]);
    await assertRefused(changed, /spokewise-metrics-node-exporter.*denied/);
  }
});

test("a Service can't take over an address, nor a claim a volume", async () => {
  await assertRefused(
    manifest("v1", "Service", "a", { spec: { ports: [{ port: 443 }], externalIPs: ["198.51.100.1"] } }),
    /plain ClusterIP/,
  );
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  await apply(agent, manifest("v1", "PersistentVolumeClaim", "a", { spec }));
  await assertRefused(
    manifest("v1", "PersistentVolumeClaim", "a", { spec: { ...spec, volumeName: "theirs" } }),
    /only for a new volume/,
  );
});

test("the Alertmanager's Secret can't become a ServiceAccount's token", async () => {
  const credentials = secret("spokewise-alertmanager", {}, "openshift-monitoring");
  await apply(agent, credentials);
  await assertRefused(secret("spokewise-alertmanager", {}, "kube-system"), /an opaque one beside/);
  credentials.metadata.annotations = { "kubernetes.io/service-account.name": "cluster-monitoring-operator" };
  await assertRefused({ ...credentials, type: "kubernetes.io/service-account-token" }, /an opaque one beside/);
});

test("OpenShift's Prometheus can't be made to send out a token or a Secret", async () => {
  const settingsOfOthers = [
    "remoteWrite: [{url: 'https://out.example', bearerTokenFile: /token}]",
    'additionalAlertmanagerConfigs: [{"scheme":"https","apiVersion":"v2","pathPrefix":"/","staticConfigs":["out.example:443"],"bearerToken":{"name":"other","key":"token"},"tlsConfig":{"ca":{"name":"spokewise-alertmanager","key":"ca.crt"}}}]',
  ];
  for (const setting of settingsOfOthers) {
    await assertRefused(
      monitoringConfig(`prometheusK8s:\n  retention: 1d\n  ${setting}\n`),
      /only its own Alertmanager/,
    );
  }
  await assertRefused(
    monitoringConfig("", "default/cluster-monitoring-config"),
    /only in OpenShift's monitoring namespaces/,
  );
  const endpoints = [
    { bearerTokenFile: "/var/run/secrets/kubernetes.io/serviceaccount/token" },
    { authorization: { credentials: { name: "other", key: "token" } } },
    { relabelings: [{ action: "replace", targetLabel: "__address__", replacement: "out.example" }] },
  ];
  for (const path of ["spokewise-metrics/any", "kube-system/spokewise-etcd"]) {
    for (const endpoint of endpoints) {
      await assertRefused(
        object(serviceMonitors.apiVersion, "ServiceMonitor", path, { spec: { endpoints: [endpoint] } }),
        /neither send credentials nor redirect/,
      );
    }
  }
});
