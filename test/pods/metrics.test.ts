// The metrics addon from the real charts and image, under the agent's default rights.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { prometheusFiles } from "../../agent/addon-types/metrics/own-stack/prometheus-config.ts";
import { enroll } from "../../hub/cli/enrolment.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { metrics } from "../../shared/api/addon-types/metrics.ts";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { services } from "../../shared/kube/resources.ts";
import { send } from "../../shared/remote-write/http.ts";
import { postBlock } from "../../shared/remote-write/post.ts";
import { waitFor } from "../../shared/wait.ts";
import { encodeBlock } from "../support/metrics-formats.ts";
import {
  folderWith,
  samplesIn,
  startAlertmanager,
  startPrometheus,
  testIdentity,
} from "../support/metrics-programs.ts";
import { addon, untilCondition } from "../support/objects.ts";
import { startPodsFleet } from "../support/pods-fleet.ts";

const PATIENCE_MS = 90_000;
const KUBELET_PORT = 10_250;

const fleet = await startPodsFleet({ spokes: 0 });
after(() => fleet.stop());
const { hub } = fleet;
const store = { url: fleet.storeUrl };

// The hub's own cluster is enrolled like any spoke.
const connected = await enroll(toTarget(hub), toTarget(hub), { name: "local", tokenLifetimeMs: PATIENCE_MS });
await connected({ timeoutMs: PATIENCE_MS, pods: true });

const until = (what, check) => waitFor(what, check, { timeoutMs: PATIENCE_MS, intervalMs: 250 });

function ask(prometheus) {
  const spec = {
    interval: 15,
    prometheus: { scrapeInterval: 5, verifyKubelets: true, ...prometheus },
    // The pull fails on the node's own loopback.
    images: { kubeStateMetrics: "localhost/missing:1" },
  };
  return hub.kube.apply(addons, addon("metrics", { metrics: spec }), { manager: "test" });
}

function untilMessage(pattern) {
  return until(`the status to say ${pattern}`, async () => {
    const { message } = findCondition(await hub.kube.get(clusterAddons, { name: "metrics.local" }), "Available");
    assert.match(message, pattern);
    return true;
  });
}

describe("the own stack", { concurrency: true }, () => {
  describe("in pods", { concurrency: false }, () => {
    test("without kube-state-metrics' image, the status says so and everything else reaches the store", async () => {
      await ask({ nodeExporter: { port: 9101 } });
      await untilMessage(/kube-state-metrics.*can't be pulled.*images\.kubeStateMetrics/);
      const jobs = ["apiserver", "kubelet", "cadvisor", "node-exporter", "metrics-collector"];
      for (const selector of [
        ...jobs.map((job) => `up{job="${job}",cluster="local"}`),
        "machine_cpu_cores",
        "node_filesystem_size_bytes",
        "instance:node_memory_utilisation:ratio",
      ]) {
        await until(selector, async () => (await samplesIn(store, selector)).some(({ value }) => value > 0));
      }
    });

    test("only the hub can write to the store, and only the collector can read the own Prometheus", async () => {
      const block = encodeBlock([{ labels: { __name__: "a", cluster: "local" }, value: 1, timestampMs: Date.now() }]);
      assert.match((await postBlock({ url: `${store.url}/api/v1/write` }, block, 5000)).message, /only the hub/);
      const { spec } = await hub.kube.get(services, { namespace: "spokewise-metrics", name: "prometheus" });
      const port = await fleet.forward(hub, `${spec.clusterIP}:${spec.ports[0].port}`);
      const stranger = { url: `https://127.0.0.1:${port}/federate`, tls: { rejectUnauthorized: false } };
      await assert.rejects(
        send(stranger, { signal: AbortSignal.timeout(5000) }),
        /bad certificate|certificate required/,
      );
    });

    test("a port that is taken on the node is named, and without the exporter all is well", async () => {
      const kubeStateMetrics = { enabled: false };
      await ask({ kubeStateMetrics, nodeExporter: { port: KUBELET_PORT } });
      await untilMessage(/node-exporter.*port 10250 is taken.*prometheus\.nodeExporter/);
      await ask({ kubeStateMetrics, nodeExporter: { enabled: false } });
      await untilCondition(hub, addons, "metrics", "Available", "True", PATIENCE_MS);
      await untilMessage(/The store accepts/);
    });
  });

  // It starts no pod, but an unpacked Alertmanager needs root.
  test("an alert reaches Alertmanager with its cluster's label", async (t) => {
    const [alertmanager, tls] = await Promise.all([startAlertmanager(t), testIdentity(["127.0.0.1"])]);
    const { "prometheus.yml": config, ...files } = prometheusFiles({
      spec: metrics.schema.parse({ prometheus: { scrapeInterval: 5 } }),
      clusterId: "edge-7",
      pki: { ca: tls.ca, server: { certificate: tls.cert, key: tls.key } },
      alertmanager: { url: new URL(alertmanager.url), credentials: { token: "a-token", "ca.crt": tls.ca } },
    });
    // The first sending comes before Prometheus has found Alertmanager.
    const flags = [`--storage.tsdb.path=${folderWith()}`, "--rules.alert.resend-delay=1s"];
    // The scrapes need a pod's account and its cluster's names.
    await startPrometheus(t, { config: { ...JSON.parse(config), scrape_configs: [] }, files, tls, flags });
    const { labels } = await until("an alert", async () => (await alertmanager.alerts())[0]);
    assert.deepEqual(labels, { alertname: "Watchdog", severity: "none", managed_cluster: "edge-7" });
  });
});
