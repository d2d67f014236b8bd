// The README's way to real clusters and every example, with the package as npm installs it, on bare clusters.
import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { COMPONENT_LABEL } from "../../agent/addon-types/metrics/objects/manifests.ts";
import { openTarget } from "../../hub/cli/target.ts";
import { addons } from "../../shared/api/resources.ts";
import { waitFor } from "../../shared/wait.ts";
import { command } from "../support/commands.ts";
import { installPackage } from "../support/installed-package.ts";
import { untilCondition } from "../support/objects.ts";

const PATIENCE_MS = 120_000;

const dir = mkdtempSync(join(tmpdir(), "spokewise-test-"));
const { root, PATH } = await installPackage(join(dir, "npm"));
const env = { PATH, FLEET: join(dir, "fleet"), KUBECONFIG: join(dir, "fleet/kubeconfig"), IMAGE: "" };
const shell = (script) => command("bash", "--norc", "-euxo", "pipefail", "-c", script, { cwd: root, env });
const read = (file) => readFileSync(join(root, file), "utf8");

after(async () => {
  await shell('spokewise sandbox down --dir "$FLEET"');
  if (process.env.SPOKEWISE_KEEP) console.log(`Logs are in ${dir}`);
  else rmSync(dir, { recursive: true });
});
await shell('spokewise sandbox up --bare --spokes 1 --dir "$FLEET"');
env.IMAGE = readFileSync(join(env.FLEET, "image"), "utf8").trim();
const hub = openTarget({ kubeconfig: env.KUBECONFIG });
const onSpoke = (words) => shell(`kubectl --context spoke-1 --namespace spokewise-metrics ${words}`);

test("the README's commands for real clusters end with metrics that ran, and are off", async () => {
  const [, block] = /^## On real clusters\n[^]*?^```sh\n([^]*?)^```/m.exec(read("README.md"));
  const output = await shell(block);
  assert.match(output, /^spoke-1 +Connected +1\/1 .*env=prod/m);
  assert.match(output, /^metrics +metrics +Available +1\/1/m);
  await onSpoke("wait deployment/metrics-collector --for=jsonpath={.spec.replicas}=0");
});

test("enrolling again replaces the agent and none of its addon's pods, and doctor finds all well", async () => {
  const pods = () =>
    onSpoke(
      `get pods -l ${COMPONENT_LABEL}=prometheus -o 'jsonpath={.items[0].metadata.uid} {.items[0].status.containerStatuses}'`,
    );
  const before = await pods();
  // With what the examples ask of a cluster.
  const settings = "--label ring=canary --value interface=eth0 --value addresses=198.51.100.200-198.51.100.209";
  await shell(`spokewise enroll spoke-1 --spoke-context spoke-1 --allow all ${settings}`);
  await shell("spokewise metrics on --cluster spoke-1");
  await untilCondition(hub, addons, "metrics", "Available", "True", PATIENCE_MS);
  assert.equal(await pods(), before);

  // The hub's address exists only inside the sandbox's network.
  const doctor = "spokewise doctor --spoke-context spoke-1 --skip addresses -o json";
  const findings = JSON.parse(await shell(`${doctor} || true`));
  assert.equal(findings.length, 15);
  assert.deepEqual(
    findings.filter(({ result }) => result !== "ok"),
    [],
  );
});

test("every example becomes available", async () => {
  const files = readdirSync(join(root, "deploy/examples")).map((file) => read(`deploy/examples/${file}`));
  const input = files.join("---\n").replaceAll(/registry\.example\S*\/spokewise:\S+/g, env.IMAGE);
  const applied = await command("kubectl", "apply", "-o=name", "-f-", { input, env });
  const names = applied.match(/(?<=^addon\.spokewise\.dev\/).+/gm);
  assert.ok(names.length >= files.length, applied);
  for (const name of names) {
    const { status } = await untilCondition(hub, addons, name, "Available", "True", PATIENCE_MS);
    assert.equal(status.available, 1, name);
  }
});

test("every query of the Grafana dashboard finds a number in the store", async () => {
  const { panels, templating } = JSON.parse(read("deploy/charts/hub/files/grafana-fleet.json"));
  async function ask(query) {
    const path = "/api/v1/namespaces/spokewise-hub/services/spokewise-store:http/proxy/api/v1/query";
    return (await hub.kube.call({ method: "GET", path: `${path}?${new URLSearchParams({ query })}` })).data.result;
  }
  const [, series, label] = /^label_values\((.+), (\w+)\)$/.exec(templating.list.at(-1).query);
  assert.deepEqual(new Set((await ask(series)).map(({ metric }) => metric[label])), new Set(["spoke-1"]));

  for (const { title, targets } of panels) {
    const [{ expr, legendFormat }] = targets;
    const [{ metric }] = await waitFor(
      `samples for "${title}"`,
      async () => {
        const result = await ask(expr.replaceAll("$cluster", "spoke-1"));
        return Number.isFinite(Number(result[0]?.value[1])) && result;
      },
      { timeoutMs: PATIENCE_MS, intervalMs: 500 },
    );
    if (legendFormat) assert.ok(/\w+/.exec(legendFormat)[0] in metric, title);
  }
});
