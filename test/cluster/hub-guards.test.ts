// What the hub tells agents beside a desired state, and what it makes of their answers. The agents are simulated.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { createNamedTokens } from "../../hub/cli/admission.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { Health } from "../../proto/service.ts";
import { addons, clusterAddons, spokeClusters } from "../../shared/api/resources.ts";
import { secrets } from "../../shared/kube/resources.ts";
import { diffOf } from "../support/commands.ts";
import { startFleet } from "../support/fleet.ts";
import {
  addon,
  configMap,
  manifestsAddon,
  onlyOn,
  removeAddon,
  rollOut,
  until,
  untilCondition,
  untilGone,
  untilReason,
} from "../support/objects.ts";
import { untilEvent } from "../support/observation.ts";
import { simulateAgent } from "../support/simulated-agent.ts";

const CONFIRM = "spokewise.dev/confirm-removal";
const NAMES = ["one", "two"];
const agents = {};
/** By addon: what every agent adds to its reports. */
const reports = new Map();

const unapplied = (reason, message, objectCount = 1) => ({
  applied: false,
  appliedReason: reason,
  appliedMessage: message,
  health: Health.HEALTH_PROGRESSING,
  healthReason: reason,
  healthMessage: message,
  objectCount,
});
const textOf = (payload) => Buffer.from(payload).toString();
const payloadOn = (cluster, name) => JSON.parse(textOf(agents[cluster].addons.get(name).payload));

function report(name, { payload, confirmed }) {
  const isEmpty = JSON.parse(textOf(payload)).spec.objects?.length === 0;
  return isEmpty && !confirmed ? unapplied("ConfirmationNeeded", "It would delete ConfigMap x") : reports.get(name);
}

async function start(cluster, identity = { credentials: agents[cluster].credentials }, held = agents[cluster]?.addons) {
  const previewed = ({ payload }) => ({ diff: "", notes: [`${cluster} got ${textOf(payload)}`] });
  agents[cluster] = Object.assign(simulateAgent(cluster, { ...identity, report, previewed }), { heard: [] });
  if (held) agents[cluster].addons = held;
  await agents[cluster].untilConnected();
  await untilCondition(hub, spokeClusters, cluster, "Connected");
}

async function stop(cluster) {
  await agents[cluster].stop();
  await untilCondition(hub, spokeClusters, cluster, "Connected", "False");
}

let fleet, hub;
before(async () => {
  const hubValues = { leaseDuration: "3s", removalDeadline: "3s" };
  ({ hub } = fleet = await startFleet({ spokes: 0, hubValues }));
  const tokens = await createNamedTokens(toTarget(hub), NAMES, { labels: {}, lifetimeMs: 600_000 });
  await Promise.all(tokens.map(({ cluster, token }) => start(cluster, { token })));
});
after(async () => {
  await Promise.all(Object.values(agents).map((agent) => agent.stop()));
  await fleet?.stop();
});

const put = (object) => hub.kube.apply(addons, object, { manager: "test" });
const read = (name) => hub.kube.get(addons, { name });
const statusOf = async (name) => (await hub.kube.get(clusterAddons, { name })).status;
const annotate = (name, value) => hub.kube.patch(addons, { name }, { metadata: { annotations: { [CONFIRM]: value } } });
const setPolicy = (name, deletionPolicy) => hub.kube.patch(addons, { name }, { spec: { deletionPolicy } });
const filled = (name, spec) => manifestsAddon(name, [configMap(name)], spec);
const heard = (cluster, kind, name) =>
  agents[cluster].heard.flatMap((message) => (message[kind]?.addon === name ? [message[kind]] : []));
const untilHeard = (cluster, kind, name, count = 1) =>
  until(`${cluster} to hear ${kind} of ${name}`, () => heard(cluster, kind, name)[count - 1]);
const tombstoneOf = (placement) =>
  hub.kube.get(secrets, { namespace: "spokewise-hub", name: `tombstone.${placement}` });

function untilPending(name, clusters) {
  return until(`${name} to wait on ${clusters.join()}`, async () => {
    const { metadata, status } = await read(name);
    const isCurrent = status?.observedGeneration === metadata.generation;
    return isCurrent && status.pendingRemoval?.sample.join() === clusters.join() && status.pendingRemoval;
  });
}

test("object rules reach each cluster as its overrides leave them, and a malformed one is named", async () => {
  const rules = (kind) => [{ target: { kind }, strict: true }];
  const ruled = (override, spec = {}) =>
    filled("ruled", {
      objectRules: rules("Secret"),
      overrides: [{ clusterSelector: onlyOn("two"), ...override }],
      ...spec,
    });
  await rollOut(fleet, ruled({ objectRules: rules("Job") }));
  assert.deepEqual(
    NAMES.map((name) => payloadOn(name, "ruled").objectRules),
    [rules("Secret"), rules("Job")],
  );
  await rollOut(fleet, ruled({ unset: ["objectRules"] }));
  assert.deepEqual(Object.keys(payloadOn("two", "ruled")), ["type", "spec", "secrets", "adopt", "deletionPolicy"]);

  const { stdout } = await diffOf(fleet, [ruled({ objectRules: rules("Service") })]);
  assert.match(stdout, /two got .*"objectRules":.*"kind":"Service"/);

  await put(ruled({ objectRules: [...rules("Job"), ...rules("(")] }));
  assert.match(
    await untilReason(fleet, "ruled.two", "InvalidSpec"),
    /overrides\[0\]\.objectRules\[1\]\.target\.kind: /,
  );

  const rollout = { waves: [{ clusterSelector: {}, soak: "0s" }] };
  await rollOut(fleet, ruled({}, { rollout }), "RolledOut");
  const objectRules = [{ target: { kind: "Secret" }, recreate: true }];
  const { status } = await rollOut(fleet, ruled({}, { rollout, objectRules }), "RolledOut");
  const { change, revision } = status.rollout.revisions.at(-1);
  assert.equal(change, "spec.objectRules");
  assert.deepEqual(payloadOn("one", "ruled").objectRules, objectRules);
  const shown = await fleet.spokewise("rollout", "history", "ruled", `--revision=${revision}`, "-ojson");
  assert.deepEqual(JSON.parse(shown).spec.objectRules, objectRules);
  await removeAddon(fleet, "ruled");
});

test("one confirmation covers an edit on a cluster that is away, across a restart, and no later edit", async () => {
  await rollOut(fleet, filled("emptied"));
  await stop("two");
  await put(manifestsAddon("emptied", []));
  const advice = /It would delete ConfigMap x; confirm it with "spokewise rollout resume emptied" or the annotation/;
  assert.match((await untilPending("emptied", ["one"])).message, advice);
  assert.match(await untilReason(fleet, "emptied.one", "ConfirmationNeeded"), advice);
  assert.match(await untilEvent(hub, "emptied", "RemovalWaits"), advice);

  assert.match(await fleet.spokewise("rollout", "resume", "emptied"), /Removing objects of emptied from one/);
  await untilCondition(hub, clusterAddons, "emptied.one", "Applied");
  assert.equal((await read("emptied")).metadata.annotations?.[CONFIRM], undefined);
  await fleet.replicas[0].stop();
  await fleet.startReplica();
  await start("two");
  await untilCondition(hub, addons, "emptied", "Applied");
  await untilGone(hub, secrets, "withdrawals.emptied", "spokewise-hub");

  await rollOut(fleet, filled("emptied"));
  await put(manifestsAddon("emptied", []));
  await untilPending("emptied", NAMES);
  await removeAddon(fleet, "emptied");
});

test("a confirmation doesn't cover a later change of a cluster's values, even back to what they were", async () => {
  const setValue = (size) => hub.kube.patch(spokeClusters, { name: "two" }, { spec: { values: { size } } });
  await setValue("small");
  await rollOut(fleet, filled("valued"));
  await stop("two");
  await put(manifestsAddon("valued", []));
  await untilPending("valued", ["one"]);
  await annotate("valued", "true");
  await untilCondition(hub, clusterAddons, "valued.one", "Applied");
  await setValue("large");
  await setValue("small");
  await start("two");
  await untilPending("valued", ["two"]);
  assert.ok(heard("two", "desired", "valued").every(({ confirmed }) => !confirmed));
  await removeAddon(fleet, "valued");
});

test("a confirmation doesn't cover a later change of a Secret", async () => {
  const setPassword = (password) =>
    hub.apply({
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "login", namespace: "spokewise-secrets" },
      stringData: { password },
    });
  const withInterval = (interval) => addon("secretive", { metrics: { interval, imagePullSecret: "login" } });
  await setPassword("old");
  await rollOut(fleet, withInterval(20));
  await stop("two");
  reports.set("secretive", unapplied("ConfirmationNeeded", "It would delete everything"));
  await put(withInterval(30));
  await untilPending("secretive", ["one"]);
  await fleet.spokewise("rollout", "resume", "secretive");
  await until("the confirmation", () => heard("one", "desired", "secretive").at(-1).confirmed);
  await setPassword("new");
  await untilPending("secretive", ["one"]);
  await start("two");
  assert.equal((await untilHeard("two", "desired", "secretive")).confirmed, false);
  await removeAddon(fleet, "secretive");
});

test("an annotation that was there before the question confirms no edit", async () => {
  const annotated = (object) => ({ ...object, metadata: { ...object.metadata, annotations: { [CONFIRM]: "true" } } });
  for (let round = 0; round < 2; round++) {
    await rollOut(fleet, annotated(filled("lying")));
    await put(annotated(manifestsAddon("lying", [])));
    assert.match((await untilPending("lying", NAMES)).message, /it was there before, and doesn't count/);
    await fleet.spokewise("rollout", "resume", "lying");
    await untilCondition(hub, addons, "lying", "Applied");
  }
  await removeAddon(fleet, "lying");
});

test("a rollout waits for a confirmation past its deadline, and one covers its later waves", async () => {
  const waves = NAMES.map((name) => ({ clusterSelector: onlyOn(name), soak: "0s" }));
  const rollout = { waves, progressDeadline: "2s" };
  await rollOut(fleet, filled("staged", { rollout }), "RolledOut");
  await put(manifestsAddon("staged", [], { rollout }));
  await untilPending("staged", ["one"]);
  // The same deadline, begun later, runs out on another addon.
  reports.set("witness", unapplied("Starting", "It never does"));
  await put(filled("witness", { rollout }));
  await untilCondition(hub, addons, "witness", "RolledOut", "Paused");
  const { phase, wave, message } = (await read("staged")).status.rollout;
  assert.deepEqual([phase, wave], ["Progressing", 1]);
  assert.match(message, /waiting for a confirmation of what it deletes on one/);
  assert.equal(payloadOn("two", "staged").spec.objects.length, 1);

  await fleet.spokewise("rollout", "resume", "staged");
  await untilCondition(hub, addons, "staged", "RolledOut", "Complete");
  assert.deepEqual(
    heard("two", "desired", "staged").map(({ confirmed }) => confirmed),
    [false, true],
  );
  await Promise.all(["staged", "witness"].map((name) => removeAddon(fleet, name)));
});

test("Orphan that is set after the deletion reaches a spoke that is stuck, and lets the Addon go", async () => {
  await rollOut(fleet, filled("stuck", { clusterSelector: onlyOn("one") }));
  agents.one.removalObstacle = unapplied("TypeNotAllowed", "It doesn't allow manifests");
  await hub.kube.delete(addons, { name: "stuck" });
  await untilReason(fleet, "stuck.one", "TypeNotAllowed");
  await setPolicy("stuck", "Orphan");
  await untilGone(hub, addons, "stuck");
  const [first, ...later] = heard("one", "remove", "stuck").map(({ deletionPolicy }) => deletionPolicy);
  assert.deepEqual([first, ...new Set(later)], ["Delete", "Orphan"]);
  await stop("one");
  await start("one");
  await untilGone(hub, secrets, "tombstone.stuck.one", "spokewise-hub");
});

test("Orphan reaches a tombstone, and outlasts later Addons of the name", async () => {
  const names = ["reused", "twice"];
  const uids = {};
  for (const name of names) uids[name] = (await rollOut(fleet, filled(name))).metadata.uid;
  await stop("two");
  for (const name of names) await put(filled(name, { clusterSelector: onlyOn("one") }));
  for (const name of names) {
    await until("a tombstone", () => tombstoneOf(`${name}.two`));
    await setPolicy(name, "Orphan");
    await removeAddon(fleet, name);
    await put(filled(name));
    await untilGone(hub, secrets, `tombstone.${name}.two`, "spokewise-hub");
  }
  await removeAddon(fleet, "twice");

  await start("two");
  const { orphanedUids, wasInstalled } = await untilHeard("two", "desired", "reused");
  assert.deepEqual([orphanedUids, wasInstalled], [[uids.reused], false]);
  const remove = await untilHeard("two", "remove", "twice");
  assert.deepEqual([remove.deletionPolicy, remove.uids[0]], ["Orphan", uids.twice]);
  await removeAddon(fleet, "reused");
});

test("an agent that has lost its state is told that the addon was installed, whatever came between", async () => {
  const lost = (spec) => filled("lost", { clusterSelector: onlyOn("two"), ...spec });
  await rollOut(fleet, lost());
  assert.equal(heard("two", "desired", "lost")[0].wasInstalled, false);
  await put(lost({ dependsOn: ["nothing"] }));
  await untilReason(fleet, "lost.two", "DependencyNotFound");
  reports.set("lost", unapplied("Recovering", "It looks for its objects", 0));
  await put(lost());
  await stop("two");
  await start("two", undefined, new Map());
  assert.equal((await untilHeard("two", "desired", "lost")).wasInstalled, true);
  await untilReason(fleet, "lost.two", "Recovering");

  await stop("two");
  await put(lost({ clusterSelector: onlyOn("nowhere") }));
  await until("a tombstone", () => tombstoneOf("lost.two"));
  await put(lost());
  await untilGone(hub, secrets, "tombstone.lost.two", "spokewise-hub");
  await start("two", undefined, new Map());
  assert.equal((await untilHeard("two", "desired", "lost")).wasInstalled, true);

  await stop("two");
  await removeAddon(fleet, "lost");
  await start("two", undefined, new Map());
  assert.equal((await untilHeard("two", "remove", "lost")).wasInstalled, true);
});

test("an agent expects an addon until it comes or fails, and hears nothing of that on a plain edit", async () => {
  const story = () =>
    agents.one.heard.flatMap(({ desired, expected }) => desired?.addon ?? (expected ? `[${expected.addons}]` : []));
  const untilStory = (...told) =>
    until("the agent to hear it", () => assert.deepEqual(story(), told) ?? (agents.one.heard = []));
  agents.one.heard = [];
  await rollOut(fleet, filled("new"));
  await untilStory("[new]", "new", "[]");
  await rollOut(fleet, manifestsAddon("new", [configMap("new", "2")]));
  await untilStory("new");

  await put(filled("dependent", { dependsOn: ["nothing"] }));
  await untilReason(fleet, "dependent.one", "DependencyNotFound");
  await put(addon("charted", { helm: { chart: { archive: btoa("no chart") } } }));
  await untilReason(fleet, "charted.one", "ChartInvalid");
  await untilStory("[charted]", "[]");

  const inWaves = (name, first) =>
    filled(name, { rollout: { waves: [{ clusterSelector: onlyOn(first), soak: "1h" }] } });
  await put(inWaves("early", "one"));
  await untilStory("[early]", "early", "[]");
  await put(inWaves("late", "two"));
  await untilStory("[late]", "[]");
  await Promise.all(["new", "dependent", "charted", "early", "late"].map((name) => removeAddon(fleet, name)));
});

test("foreign fields show in the status within bounds, and notes in a diff that finds no change", async () => {
  const field = (index) => ({ object: "ConfigMap x", field: `data.k${index}`, manager: "hpa", yielded: index === 0 });
  reports.set("foreign", { foreignFields: Array.from({ length: 99 }, (_, index) => field(index)) });
  await hub.kubectl("apply", "-f-", { input: JSON.stringify(filled("foreign")) });
  await untilCondition(hub, addons, "foreign", "Applied");
  const { foreignFields } = await statusOf("foreign.one");
  assert.equal(foreignFields.length, 20);
  assert.deepEqual(foreignFields[1], { object: "ConfigMap x", field: "data.k1", manager: "hpa", state: "Added" });
  assert.match(await fleet.spokewise("status", "foreign"), /two +ConfigMap x +data\.k0 +Yielded +hpa/);

  const { code, stdout } = await diffOf(fleet, [filled("foreign")]);
  assert.equal(code, 0);
  assert.match(stdout, /# No change on 1 cluster \(one\)\n# Note: one got /);
  const [{ groups }] = JSON.parse((await diffOf(fleet, [filled("foreign")], "-ojson")).stdout);
  assert.match(groups[1].notes[0], /^two got /);
  await removeAddon(fleet, "foreign");
});
