// Installs, upgrades and removes an entry as an Addon.
import { randomUUID } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { encodeSecretData, secrets } from "../../shared/kube/resources.ts";
import { SECRETS_NAMESPACE } from "../../shared/names.ts";
import { waitFor } from "../../shared/wait.ts";
import { LOGIN, startRepository } from "../support/charts.ts";
import { addon } from "../support/objects.ts";
import type { Chart, Version } from "./versions.ts";

export const STEP_TIMEOUT_MS = 90_000;
/** A refusal may pass, such as that of an object whose CRD is not served yet. */
const FAILURE_LASTS_MS = 5000;

export function throughSpokewise({ hub, spokes: [spoke] }, newFolder: () => string) {
  const { kube } = hub;
  const statusOf = async (name: string) => (await kube.get(clusterAddons, { name: `${name}.${spoke.name}` }))?.status;

  async function hubSecret(values: Record<string, string>): Promise<{ name: string }> {
    const name = randomUUID();
    await kube.create(secrets, { metadata: { name, namespace: SECRETS_NAMESPACE }, data: encodeSecretData(values) });
    return { name };
  }

  /** Waits for `isDone`, but gives up on a failure that stays. */
  async function follow(name: string, isDone: (status) => boolean | Promise<boolean>): Promise<void> {
    let lastSound = performance.now();
    async function check() {
      const status = await statusOf(name);
      if (await isDone(status)) return {};
      const applied = findCondition({ status }, "Applied");
      const failure = new Error(`${applied?.reason}: ${applied?.message}`);
      const isFailing = applied?.status === "False" && findCondition({ status }, "Degraded")?.status === "True";
      if (!isFailing) lastSound = performance.now();
      if (performance.now() - lastSound > FAILURE_LASTS_MS) return { failure };
      throw failure;
    }
    const { failure } = await waitFor(`Addon ${name}`, check, { timeoutMs: STEP_TIMEOUT_MS, intervalMs: 100 });
    if (failure) throw failure;
  }

  async function put(name: string, spec: object): Promise<void> {
    const { generation } = (await kube.apply(addons, addon(name, spec), { manager: "compat" })).metadata;
    await follow(
      name,
      (status) => status?.addonGeneration === generation && findCondition({ status }, "Applied")?.status === "True",
    );
  }

  async function putChart({ name, namespace }: Version["entry"], chart: Chart): Promise<void> {
    const folder = newFolder();
    // The repository wants a file name with a plain version. Its index has the chart's own.
    const archive = join(folder, "chart-0.tgz");
    copyFileSync(chart.archive, archive);
    const repository = await startRepository(folder);
    try {
      const source = { ...(await repository.publish(archive)), name: chart.name, version: chart.version };
      // As text, so that both sides' Helm reads the same bytes.
      const valuesFrom = await Promise.all(
        chart.values.map((file) => hubSecret({ "values.yaml": readFileSync(file, "utf8") })),
      );
      await put(name, { helm: { chart: { ...source, secretRef: await hubSecret(LOGIN) }, namespace, valuesFrom } });
    } finally {
      repository.stop();
    }
  }

  return {
    statusOf,

    apply(version: Version): Promise<void> {
      if ("chart" in version) return putChart(version.entry, version.chart);
      // In an Addon, `${` may begin a per-cluster value.
      const objects = JSON.parse(JSON.stringify(version.objects).replaceAll("${", () => "$${"));
      return put(version.entry.name, { manifests: { objects } });
    },

    async remove({ entry: { name } }: Pick<Version, "entry">): Promise<void> {
      await kube.delete(addons, { name });
      await follow(name, async (status) => !status && !(await kube.get(addons, { name })));
    },
  };
}
