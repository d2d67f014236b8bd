// What a kubelet would do for the metrics addon, on a fleet without pods.
import assert from "node:assert/strict";
import { CONFIG_KEY } from "../../agent/addon-types/metrics/collector-contract.ts";
import { freePort } from "../../deploy/sandbox/free-port.ts";
import { runDeployment } from "../../deploy/sandbox/run-deployment.ts";
import { clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { decodeSecretData, pods, secrets } from "../../shared/kube/resources.ts";
import { METRICS_NAMESPACE as namespace } from "../../shared/names.ts";
import { folderWith } from "./metrics-programs.ts";
import { until } from "./objects.ts";

export const object = (apiVersion, kind, path, fields = {}) => {
  const [name, inNamespace] = path.split("/").reverse();
  return { apiVersion, kind, ...fields, metadata: { name, namespace: inNamespace, ...fields.metadata } };
};

export const customAllowlist = (inNamespace, data) =>
  object("v1", "ConfigMap", `${inNamespace}/observability-metrics-custom-allowlist`, { data });

/** A CRD that takes any content, for a kind whose own operator is not here. */
export function definitionOf({ apiVersion, kind, plural }, scope = "Namespaced") {
  const [group, name] = apiVersion.split("/");
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const spec = { group, scope, names: { kind, plural }, versions: [{ name, served: true, storage: true, schema }] };
  return object("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.${group}`, { spec });
}

export const configOf = (secret) => JSON.parse(decodeSecretData(secret)[CONFIG_KEY]);
export const readConfig = async (cluster, name = "metrics-collector") =>
  configOf(await cluster.kube.get(secrets, { namespace, name }));

export async function markReady(cluster, name = "metrics-collector") {
  const selection = { namespace, labelSelector: `app.kubernetes.io/name=${name}` };
  const pod = await until(`a pod of ${name}`, async () => (await cluster.kube.list(pods, selection))[0]);
  await cluster.kube.patch(
    pods,
    pod.metadata,
    { status: { conditions: [{ type: "Ready", status: "True" }] } },
    "status",
  );
}

/** Runs a collector's Deployment as a local process. `url` is that of its own metrics. */
export async function runCollectorPod(scope, cluster, { name = "metrics-collector", env = {} } = {}) {
  const port = await freePort();
  const local = {
    SPOKEWISE_LISTEN_HOST: "127.0.0.1",
    SPOKEWISE_HTTP_PORT: "0",
    SPOKEWISE_METRICS_PORT: String(port),
    SPOKEWISE_SPOOL_DIR: folderWith(),
  };
  await markReady(cluster, name);
  const running = await runDeployment(cluster, { namespace, name, env: { ...local, ...env } });
  scope.after(() => running.stop());
  return { ...running, port, url: `http://127.0.0.1:${port}` };
}

/** Waits until the hub shows this reason, and a message like this, for the addon's present generation. */
export function untilHealth({ hub }, reason, message = /./, placement = "metrics.spoke-1") {
  return until(`${placement} to be ${reason}`, async () => {
    const found = await hub.kube.get(clusterAddons, { name: placement });
    const condition = findCondition(found, "Available");
    assert.ok(condition.reason === reason && message.test(condition.message), JSON.stringify(condition));
    return found;
  });
}
