// Specs at the edge of what kubectl, JSON and Helm can carry, on their whole way through the hub.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { createNamedTokens } from "../../hub/cli/admission.ts";
import { seal, unseal } from "../../hub/cli/backup/archive.ts";
import { takeBackup } from "../../hub/cli/backup/snapshot.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { packChart } from "../support/charts.ts";
import { diffOf } from "../support/commands.ts";
import { startFleet } from "../support/fleet.ts";
import {
  addon,
  configMap,
  manifestsAddon,
  onlyOn,
  readConfigMap,
  removeAddon,
  rollOut,
  untilCondition,
  untilReason,
} from "../support/objects.ts";
import { simulateAgent } from "../support/simulated-agent.ts";

let fleet, hub, agent;
before(async () => {
  ({ hub } = fleet = await startFleet({ shareHub: true }));
  const [{ token }] = await createNamedTokens(toTarget(hub), ["mock"], { labels: {}, lifetimeMs: 600_000 });
  const previewed = ({ payload }) => ({ notes: [Buffer.from(payload).toString()] });
  await (agent = simulateAgent("mock", { token, previewed })).untilConnected();
  await untilCondition(hub, spokeClusters, "mock", "Connected");
});
after(async () => {
  await agent?.stop();
  await fleet?.stop();
});

const rollout = { waves: [{ clusterSelector: {}, soak: "0s" }] };
const apply = (input, ...flags) => hub.kubectl("apply", "-f-", ...flags, { input });
const received = (name) => Buffer.from(agent.addons.get(name).payload).toString();
const backedUp = async () => JSON.stringify(await unseal(await seal(await takeBackup(toTarget(hub)), "word"), "word"));

/** An Addon for the simulated agent as text, with this JSON for the data of its one object. */
function holding(name, json, spec = {}) {
  const objects = [{ ...configMap(name), data: "HERE" }];
  return JSON.stringify(manifestsAddon(name, objects, { clusterSelector: onlyOn("mock"), ...spec })).replace(
    '"HERE"',
    json,
  );
}

test("an unset that names nothing is refused: by the API server, or for a free-form key by the hub", async () => {
  const unsetting = (path) => ({ overrides: [{ clusterSelector: {}, unset: [path] }] });
  await assert.rejects(apply(holding("unset", "{}", unsetting("manifests.objcts"))), /unset\[0\].*"manifests\.objcts"/);
  const metrics = { nodeSelector: { zone: "a" } };
  await hub.apply(addon("unset", { clusterSelector: onlyOn("mock"), metrics, ...unsetting("nodeSelector.zoen") }));
  assert.match(await untilReason(fleet, "unset.mock", "InvalidSpec"), /"nodeSelector\.zoen" names nothing/);
  await removeAddon(fleet, "unset");
});

test("large integers reach the agent exactly, through revisions, diffs and backups too", async () => {
  const numbers = '{"a":9007199254740993,"b":9223372036854775807}';
  await apply(holding("large", numbers));
  await untilCondition(hub, addons, "large", "Applied");
  assert.ok(received("large").includes(numbers));

  const next = numbers.replace("993", "995");
  assert.ok((await diffOf(fleet, holding("large", next))).stdout.includes(next));
  await apply(holding("large", next, { rollout }));
  const { status } = await untilCondition(hub, addons, "large", "RolledOut");
  assert.ok(received("large").includes(next));
  const shown = await fleet.spokewise("rollout", "history", "large", `--revision=${status.rollout.revision}`);
  assert.match(shown, /a: 9007199254740995\n/);
  assert.ok((await backedUp()).includes(`"data":${next}`));

  await apply(holding("large", '{"a":18446744073709551615}'));
  assert.match(await untilReason(fleet, "large.mock", "InvalidSpec"), /manifests\.objects\.0\.data\.a: /);
  await removeAddon(fleet, "large");
});

test("an Addon that is nested 9,000 deep is refused, harms nothing, and can be edited and deleted", async () => {
  const deep = `${'{"a":'.repeat(9000)}9007199254740993${"}".repeat(9000)}`;
  const refusal = /manifests\.objects\.0\.data\.a.* limit of 200 levels/;
  const sessionOf = async () => (await hub.kube.get(spokeClusters, { name: "mock" })).status.session.id;
  const session = await sessionOf();
  await apply(holding("deep", deep));
  await apply(holding("deep-staged", deep, { rollout }));
  for (const name of ["deep", "deep-staged"])
    assert.match(await untilReason(fleet, `${name}.mock`, "InvalidSpec"), refusal);
  await untilCondition(hub, addons, "deep", "Valid", "InvalidSpec");

  assert.match(await fleet.spokewise("status", "deep"), refusal);
  assert.match(await fleet.spokewise("rollout", "history", "deep-staged", "--revision=1"), /kind: ConfigMap/);
  assert.match((await diffOf(fleet, holding("deep", deep))).stdout, refusal);
  assert.equal((await diffOf(fleet, holding("deep", "{}"))).code, 1);
  assert.ok((await backedUp()).includes('"name":"deep-staged"'));
  assert.equal(await sessionOf(), session);

  await apply(holding("deep", "{}"));
  await untilCondition(hub, addons, "deep", "Applied");
  await Promise.all(["deep", "deep-staged"].map((name) => removeAddon(fleet, name)));
});

test("a null in values text removes a chart's default, and a chart that doesn't ask gets no facts", async () => {
  const files = {
    "values.yaml": "limits: { cpu: 500m, memory: 1Gi }",
    "templates/a.yaml":
      "{ apiVersion: v1, kind: ConfigMap, metadata: { name: all }, data: { all: {{ toJson .Values | quote }} } }",
  };
  const chart = { archive: readFileSync(await packChart(fleet.dir, "echo", "1.0.0", files)).toString("base64") };
  const echo = (helm) => addon("echo", { clusterSelector: onlyOn("spoke-1"), helm: { chart, ...helm } });
  const printed = async () => JSON.parse((await readConfigMap(hub, "all", "echo")).data.all);
  await apply(JSON.stringify(echo({ values: { limits: { memory: "2Gi" } } })));
  await untilCondition(hub, addons, "echo", "Applied");
  assert.deepEqual(await printed(), { limits: { cpu: "500m", memory: "2Gi" } });

  const { code, stdout } = await diffOf(fleet, [echo({ values: { limits: { memory: "2Gi", cpu: null } } })]);
  assert.equal(code, 0);
  assert.match(stdout, /# Note: helm\.values\.limits\.cpu is null.*helm\.valuesText/);

  await apply(JSON.stringify(echo({ valuesText: "limits:\r\n  cpu: null\r\nsite: ${cluster.name}\r\n" })));
  await untilCondition(hub, addons, "echo", "Applied");
  assert.deepEqual(await printed(), { limits: { memory: "1Gi" }, site: "spoke-1" });

  await rollOut(fleet, addon("asking", { ...echo({ values: { spokewise: {} } }).spec }));
  assert.match((await readConfigMap(hub, "all", "asking")).data.all, /"cluster":.*"name":"spoke-1"/);
});
