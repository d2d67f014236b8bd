// Objects that pass between addons, are adopted, shared or left behind.
import assert from "node:assert/strict";
import { after, describe, test } from "node:test";
import { addons } from "../../shared/api/resources.ts";
import { ADDON_LABEL, METRICS_NAMESPACE } from "../../shared/names.ts";
import { data, hookJob, inline, packChart } from "../support/charts.ts";
import { editsOn, generatedPassword, quickHook } from "../support/edits.ts";
import { startFleet } from "../support/fleet.ts";
import {
  claim,
  clusterRole,
  custom,
  definition,
  deployment,
  edited,
  inNamespace,
  job,
  namespace,
  service,
  withContainer,
} from "../support/kinds.ts";
import { addon, configMap, manifestsAddon, removeAddon, untilGone, untilReason } from "../support/objects.ts";

const fleet = await startFleet({ shareHub: true, handoverWait: "2s" });
after(() => fleet.stop());
const { hub } = fleet;
const [spoke] = fleet.spokes;
const { put, submit, chartOf, diff, untilApplied, afterAPass, ...objects } = editsOn(fleet, spoke);
const { read, snapshot, uidsOf, historyOf, untilThere, untilAbsent, untilRepaired, untilAsFresh } = objects;

// These tests spend their time in the agent's wait for a successor.
const SIDE_BY_SIDE = { concurrency: 6 };
const PURGE = { deletionPolicy: "Purge" };

const withEnv = (workload, ...names) => withContainer(workload, { env: names.map((name) => ({ name, value: "1" })) });
const named = (name, object) => edited(object, { metadata: { name } });
const asText = (list) => ({ input: list.map((object) => JSON.stringify(object)).join("\n") });

async function assertOwner(owner, list) {
  for (const object of list) assert.equal((await read(object)).metadata.labels[ADDON_LABEL], owner, object.kind);
}

/** The two orders in which one Addon can take another's place. */
const RENAMES = {
  async "made first"(oldName, successor) {
    assert.match(await submit(successor, "Conflict"), new RegExp(oldName));
    await hub.kube.delete(addons, { name: oldName });
  },
  async "made last"(oldName, successor) {
    await hub.kube.delete(addons, { name: oldName });
    await put(successor);
  },
};

async function rename(order, oldName, successor) {
  await RENAMES[order](oldName, successor);
  await untilGone(hub, addons, oldName);
  await untilApplied(successor.metadata.name);
}

describe("ownership passes in place", SIDE_BY_SIDE, () => {
  test("an object is a Conflict for a second addon until the first drops it, and then passes", async () => {
    const [before, moved] = [withEnv(deployment("moved"), "KEEP", "OLD"), withEnv(deployment("moved"), "KEEP")];
    await submit(manifestsAddon("from", [configMap("from"), before]));
    const [original] = await snapshot([moved]);
    assert.match(await submit(manifestsAddon("to", [moved], { adopt: true }), "Conflict"), /addon from/);
    assert.deepEqual(await snapshot([moved]), [original]);

    await submit(manifestsAddon("from", [configMap("from")]));
    await untilApplied("to");
    await untilAsFresh(moved);
    await removeAddon(fleet, "from");
    assert.deepEqual(await uidsOf([moved]), [original.uid]);
    await removeAddon(fleet, "to");
    assert.equal(await read(moved), undefined);
  });

  for (const [name, order, arrange] of [
    ["split-a", "the giver first", (list) => list],
    ["split-b", "the taker first", (list) => list.toReversed()],
  ] as const) {
    test(`an addon is split in one kubectl apply, with ${order}`, async () => {
      const home = namespace(name);
      const stays = configMap(name, "1", name);
      const moved = [deployment("web"), service("web"), claim("web")].map((object) => inNamespace(name, object));
      await submit(manifestsAddon(name, [home, stays, ...moved]));
      const uids = await uidsOf([home, stays, ...moved]);
      const halves = [manifestsAddon(name, [home, stays]), manifestsAddon(`${name}-web`, [home, ...moved])];
      await hub.kubectl("apply", "-f-", asText(arrange(halves)));
      await Promise.all([untilApplied(name), untilApplied(`${name}-web`)]);
      await afterAPass(name, name);
      assert.deepEqual(await uidsOf([home, stays, ...moved]), uids);
      await assertOwner(`${name}-web`, moved);
    });
  }

  test("an object outlasts a rename in which its kind is misspelt", async () => {
    const web = deployment("slip");
    await submit(manifestsAddon("slip", [web]));
    const uids = await uidsOf([web]);
    await submit(manifestsAddon("slip-new", [{ ...web, kind: "Deploymnet" }]), "UpdateFailed");
    await hub.kube.delete(addons, { name: "slip" });
    assert.match(await untilReason(fleet, "slip.spoke-1", "Removing"), /is to pass to the addon slip-new/);
    await submit(manifestsAddon("slip-new", [web]));
    await untilGone(hub, addons, "slip");
    assert.deepEqual(await uidsOf([web]), uids);
  });

  test("a Job that loses a container as it moves is made again without it", async () => {
    const lean = job("trimmed");
    const containers = [...lean.spec.template.spec.containers, { name: "sidecar", image: "localhost/sidecar:1" }];
    await submit(manifestsAddon("trimmed", [edited(lean, { spec: { template: { spec: { containers } } } })]));
    await rename("made first", "trimmed", manifestsAddon("trimmed-new", [lean]));
    assert.deepEqual(
      (await read(lean)).spec.template.spec.containers.map(({ name }) => name),
      ["app"],
    );
  });

  test("two addons swap objects", async () => {
    const [one, other] = [configMap("swap-one"), configMap("swap-other")];
    await Promise.all([submit(manifestsAddon("left", [one])), submit(manifestsAddon("right", [other]))]);
    const uids = await uidsOf([one, other]);
    await Promise.all([put(manifestsAddon("left", [other])), put(manifestsAddon("right", [one]))]);
    await Promise.all([untilApplied("left"), untilApplied("right")]);
    assert.deepEqual(await uidsOf([one, other]), uids);
    await Promise.all([assertOwner("left", [other]), assertOwner("right", [one])]);
  });

  test("an object stays with its addon while the edit that gives it away is refused", async () => {
    const wanted = configMap("withheld");
    await submit(manifestsAddon("withholder", [wanted]));
    await submit(manifestsAddon("withholder", [configMap("Not A Name")]), "UpdateFailed");
    await submit(manifestsAddon("claimant", [configMap("withheld", "2")]), "Conflict");
    await afterAPass("withheld");
    await assertOwner("withholder", [wanted]);
  });

  for (const [order, name, kind] of [
    ["made first", "rename-a", "Apple"],
    ["made last", "rename-b", "Berry"],
  ]) {
    test(`a renamed addon, ${order}, has all that the old one had, and purges it as its own`, async () => {
      const inside = [configMap(name), claim("data"), job("migrate"), custom(kind, "one")];
      const rest = [namespace(name), definition(kind), ...inside.map((object) => inNamespace(name, object))];
      const web = inNamespace(name, deployment("web"));
      await submit(manifestsAddon(name, [...rest, withEnv(web, "OLD")], PURGE));
      const uids = await uidsOf([...rest, web]);

      await rename(order, name, manifestsAddon(`${name}-new`, [...rest, web], PURGE));
      await afterAPass(name, name);
      assert.deepEqual(await uidsOf([...rest, web]), uids);
      await assertOwner(`${name}-new`, [...rest, web]);
      await untilAsFresh(web);

      await hub.kube.delete(addons, { name: `${name}-new` });
      await untilAbsent(definition(kind));
      await untilAbsent(web);
    });

    test(`a renamed Helm addon, ${order}, carries the release on with its password and no hook`, async (t) => {
      const release = `${name}-chart`;
      // With no kubelet, this one would never end.
      const guard = hookJob("guard", { "helm.sh/hook": "pre-delete,post-delete" });
      const hooks = [quickHook("pre-install,post-install,pre-upgrade,post-upgrade"), guard];
      const version = await chartOf(release, [generatedPassword, data("main", "1"), ...hooks]);
      const first = version({}, { helm: { releaseName: release, namespace: release } });
      const [password, main, hook] = ["password", "main", "hook"].map((each) => configMap(each, "1", release));
      await submit(first);
      const before = await snapshot([password, main]);
      const [hookRuns, [lastRun]] = await Promise.all([historyOf(t, hook), uidsOf([hook])]);

      await rename(order, release, named(`${release}-new`, first));
      await untilRepaired(password, before[0].data.value);
      assert.deepEqual(await snapshot([password, main]), before);
      await assertOwner(`${release}-new`, [password, main]);
      assert.deepEqual([...new Set(hookRuns.map(({ metadata }) => metadata.uid))], [lastRun]);
      assert.equal(await read(inNamespace(release, guard)), undefined);
    });
  }

  test("a type that is one to a cluster is renamed in either order", async () => {
    const metrics = (name) => addon(name, { metrics: { prometheus: { url: "http://prometheus.monitoring.svc" } } });
    const collector = [deployment, service].map((make) => inNamespace(METRICS_NAMESPACE, make("metrics-collector")));
    await submit(metrics("metrics-one"));
    const uids = await uidsOf(collector);
    for (const [order, oldName, name] of [
      ["made first", "metrics-one", "metrics-two"],
      ["made last", "metrics-two", "metrics-three"],
    ]) {
      await rename(order, oldName, metrics(name));
      assert.deepEqual(await uidsOf(collector), uids, order);
      await assertOwner(name, collector);
    }
  });

  test("an object passes from a chart to manifests", async () => {
    const optional = `{{ if .Values.both }}\n${JSON.stringify(data("moved", { value: "1", old: "1" }))}\n{{ end }}`;
    const release = await chartOf("unpacked", [data("main", "1"), optional]);
    const moved = configMap("moved", "1", "unpacked");
    await submit(release({ both: true }));
    const uids = await uidsOf([moved]);
    await submit(manifestsAddon("unpacked-plain", [moved]), "Conflict");
    await submit(release({ both: false }));
    await untilApplied("unpacked-plain");
    await untilAsFresh(moved);
    assert.deepEqual(await uidsOf([moved]), uids);
  });
});

describe("an adopted object is as if the addon had made it", SIDE_BY_SIDE, () => {
  function legacy(name) {
    const app = withContainer(withEnv(deployment(name), "KEEP", "OLD"), { securityContext: { privileged: true } });
    const containers = [...app.spec.template.spec.containers, { name: "sidecar", image: "localhost/sidecar:1" }];
    return edited(app, { metadata: { labels: { old: "1" } }, spec: { template: { spec: { containers } } } });
  }

  async function assertSlimmed(name, uids) {
    const slim = withEnv(deployment(name), "KEEP");
    const proposed = manifestsAddon(name, [slim], { adopt: true });
    const { code, stdout, stderr } = await diff(proposed);
    assert.equal(code, 1, stdout + stderr);
    for (const line of [/^-.* name: OLD$/m, /^- +privileged: true$/m, /^-.* name: sidecar$/m])
      assert.match(stdout, line);
    assert.equal((await read(slim)).spec.template.spec.containers.length, 2);
    await submit(proposed);
    await untilAsFresh(slim);
    assert.deepEqual(await uidsOf([slim]), uids);
  }

  for (const [name, ...command] of [
    ["client-side", "apply"],
    ["server-side", "apply", "--server-side"],
    ["created", "create"],
  ]) {
    test(`fields from kubectl ${command.join(" ")} go when the addon drops them, as diff foretells`, async () => {
      await spoke.kubectl(...command, "-f-", asText([legacy(name)]));
      const uids = await uidsOf([legacy(name)]);
      await submit(manifestsAddon(name, [legacy(name)], { adopt: true }));
      await assertSlimmed(name, uids);
    });
  }

  test("fields that the addon never had go with the adoption, as diff foretells", async () => {
    await spoke.kubectl("apply", "-f-", asText([legacy("at-once")]));
    await assertSlimmed("at-once", await uidsOf([legacy("at-once")]));
  });
});

describe("Purge takes nothing from another addon", SIDE_BY_SIDE, () => {
  test("a chart's namespace stays with the volume of a second chart in it", async () => {
    const volume = claim("data", { metadata: { namespace: null, annotations: { "helm.sh/resource-policy": "keep" } } });
    const helm = { namespace: "together" };
    await submit((await chartOf("base", [data("base", "1")]))({}, { helm, ...PURGE }));
    await submit((await chartOf("store", [volume]))({}, { helm }));
    const kept = [namespace("together"), inNamespace("together", volume)];
    const uids = await uidsOf(kept);
    await removeAddon(fleet, "base");
    assert.equal(await read(configMap("base", "1", "together")), undefined);
    assert.deepEqual(await uidsOf(kept), uids);
    await removeAddon(fleet, "store");
    assert.deepEqual(await uidsOf(kept), uids);
  });

  for (const [name, holder, held] of [
    ["landlord", namespace("landlord"), configMap("lodger", "1", "landlord")],
    ["definer", definition("Plum"), custom("Plum", "lodger")],
  ]) {
    test(`a ${holder.kind} stays while another addon has objects under it, and goes with its last user`, async () => {
      await submit(manifestsAddon(name, [holder, configMap(name)], PURGE));
      await submit(manifestsAddon(`${name}-user`, [held], PURGE));
      const uids = await uidsOf([holder, held]);
      await removeAddon(fleet, name);
      assert.equal(await read(configMap(name)), undefined);
      assert.deepEqual(await uidsOf([holder, held]), uids);
      await removeAddon(fleet, `${name}-user`);
      await untilAbsent(holder);
    });
  }

  test("a shared Namespace is not purged with a claim that another addon has left in it", async () => {
    const kept = [namespace("left-in"), inNamespace("left-in", claim("data"))];
    await submit(manifestsAddon("left-in", kept));
    await submit(manifestsAddon("left-in-heir", [kept[0], configMap("left-in-heir")], PURGE));
    const uids = await uidsOf(kept);
    for (const name of ["left-in", "left-in-heir"]) await removeAddon(fleet, name);
    assert.deepEqual(await uidsOf(kept), uids);
  });

  test("a claim that only a refused edit wanted is not purged when that edit is undone", async () => {
    const [volume, own] = [claim("coveted"), configMap("coveter")];
    await submit(manifestsAddon("coveted", [volume]));
    await submit(manifestsAddon("coveter", [own], PURGE));
    const uids = await uidsOf([volume]);
    await submit(
      manifestsAddon("coveter", [own, volume, configMap("coveter-bad", "1", "absent")], PURGE),
      "UpdateFailed",
    );
    await removeAddon(fleet, "coveted");
    await submit(manifestsAddon("coveter", [own], PURGE));
    await removeAddon(fleet, "coveter");
    assert.deepEqual(await uidsOf([volume]), uids);
  });

  test("a chart's older copy of a CRD doesn't replace the one that another addon leaves", async () => {
    const newer = definition("Fig", { spec: { names: { shortNames: ["newer"] } } });
    await submit(manifestsAddon("fig", [newer]));
    const files = { "crds/fig.yaml": definition("Fig"), "templates/all.yaml": [configMap("fig-user")] };
    await submit(
      addon("fig-user", { helm: { chart: inline(await packChart(fleet.dir, "fig-user", "1.0.0", files)) } }),
    );
    await removeAddon(fleet, "fig");
    await afterAPass("fig-user");
    assert.deepEqual((await read(newer)).spec.names.shortNames, ["newer"]);
  });

  test("a Namespace that an edit drops stays while another addon has objects in it", async () => {
    const kept = [namespace("dropped"), configMap("lodger", "1", "dropped")];
    await submit(manifestsAddon("dropper", [kept[0], configMap("dropper")], PURGE));
    await submit(manifestsAddon("dropper-user", [kept[1]]));
    const uids = await uidsOf(kept);
    await submit(manifestsAddon("dropper", [configMap("dropper")], PURGE));
    await afterAPass("dropper");
    assert.deepEqual(await uidsOf(kept), uids);
  });

  test("a Namespace and a CRD that two addons list alike are shared, until the last one goes", async () => {
    const shared = [namespace("alike"), definition("Pear")];
    for (const name of ["alike-a", "alike-b"]) await submit(manifestsAddon(name, [...shared, configMap(name)], PURGE));
    const uids = await uidsOf(shared);
    await removeAddon(fleet, "alike-a");
    await afterAPass("alike-b");
    assert.deepEqual(await uidsOf(shared), uids);
    await removeAddon(fleet, "alike-b");
    await Promise.all(shared.map(untilAbsent));
  });
});

describe("what is left behind", SIDE_BY_SIDE, () => {
  test("an object that leaves an Orphan addon stays, and is no longer the addon's", async () => {
    const left = configMap("left-behind");
    await submit(manifestsAddon("leaver", [configMap("leaver"), left], { deletionPolicy: "Orphan" }));
    const uids = await uidsOf([left]);
    await submit(manifestsAddon("leaver", [configMap("leaver")], { deletionPolicy: "Orphan" }));
    await objects.editByHand(left, { data: { value: "mine" } });
    await submit(manifestsAddon("leaver", [configMap("leaver")], { deletionPolicy: "Delete" }));
    await removeAddon(fleet, "leaver");
    assert.deepEqual([await uidsOf([left]), (await read(left)).data.value], [uids, "mine"]);
  });

  test("an object that an Orphan addon's chart no longer renders stays", async () => {
    const release = await chartOf("orphan-chart", [data("main", "1"), data("{{ .Values.name }}", "1")]);
    const first = configMap("first", "1", "orphan-chart");
    await submit(release({ name: "first" }, { deletionPolicy: "Orphan" }));
    const before = await snapshot([first]);
    await submit(release({ name: "second" }, { deletionPolicy: "Orphan" }));
    await afterAPass("main", "orphan-chart");
    assert.deepEqual(await snapshot([first]), before);
  });

  test("an aggregated role that goes with its parts leaves nothing, and is installed again", async () => {
    const gathering = (name, matchLabels) =>
      clusterRole(name, { rules: null, aggregationRule: { clusterRoleSelectors: [{ matchLabels }] } });
    const parts = ["configmaps", "pods", "services"].map((resource) =>
      clusterRole(`ghost-${resource}`, {
        metadata: { labels: { ghost: "yes" } },
        rules: [{ apiGroups: [""], resources: [resource], verbs: ["get"] }],
      }),
    );
    const whole = gathering("ghost-all", { ghost: "yes" });
    // Kubernetes writes the role back only if it wins a race.
    for (let round = 0; round < 4; round++) {
      await submit(manifestsAddon("ghost", [...parts, whole]));
      await untilThere(whole, ({ rules }) => rules?.length === parts.length);
      await removeAddon(fleet, "ghost");
      // The controller has caught up once it has filled a later role.
      const later = gathering(`later-${round}`, { "rbac.authorization.k8s.io/aggregate-to-view": "true" });
      await spoke.apply(later);
      await untilThere(later, ({ rules }) => rules?.length > 0);
      assert.deepEqual((await snapshot([...parts, whole])).filter(Boolean), []);
    }
  });
});
