// Holds a fleet to the model.
import assert from "node:assert/strict";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { isTrue } from "../../shared/kube/conditions.ts";
import * as resources from "../../shared/kube/resources.ts";
import { AGENT_NAMESPACE, HUB_NAMESPACE, RECORD_LABEL } from "../../shared/names.ts";
import { waitFor } from "../../shared/wait.ts";
import { resourceOf } from "../support/kinds.ts";
import { assertReported } from "./hub-writes.ts";
import { addonsOn, manifestsOn, mayStay, renewPromises } from "./model.ts";
import { comparable, createOracle, differences } from "./oracle.ts";
import { CLAIM_TEMPLATE, keyOf, SHAPES } from "./shapes.ts";

const BUILT_IN = Object.entries({
  v1: ["Namespace", "ConfigMap", "Service", "PersistentVolumeClaim"],
  "apps/v1": ["Deployment", "StatefulSet", "DaemonSet"],
  "batch/v1": ["Job"],
  "rbac.authorization.k8s.io/v1": ["Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"],
  "apiextensions.k8s.io/v1": ["CustomResourceDefinition"],
}).flatMap(([apiVersion, kinds]) => kinds.map((kind) => resourceOf({ apiVersion, kind })));

const isTheSystems = ({ name, namespace = "" }) =>
  /^(kube|spokewise)-/.test(namespace) || name === "kube-root-ca.crt" || name.startsWith(`${CLAIM_TEMPLATE}-`);

const names = (objects) => objects.map(({ metadata }) => metadata.name).sort();

export const recordsOf = ({ kube }, namespace, kind) =>
  kube.list(resources.secrets, { namespace, labelSelector: `${RECORD_LABEL}=${kind}` });

/** By key: every object of the model's kinds, whoever made it. */
async function objectsOn({ kube }) {
  const list = async (resource) => (await kube.list(resource)).map((object) => ({ ...object, kind: resource.kind }));
  const builtIn = (await Promise.all(BUILT_IN.map(list))).flat();
  const defined = builtIn
    .filter(({ kind }) => kind === "CustomResourceDefinition")
    .map(({ spec }) => ({ apiVersion: `${spec.group}/${spec.versions[0].name}`, ...spec.names }));
  const all = [...builtIn, ...(await Promise.all(defined.map(list))).flat()];
  return new Map(all.filter(({ metadata }) => !isTheSystems(metadata)).map((object) => [keyOf(object), object]));
}

function assertStatus(placement, addon) {
  const { name } = placement.metadata;
  assertReported(placement, addon, [addon.refusal?.reason ?? "Applied"]);
  const failures = JSON.stringify(placement.status.failures);
  for (const word of addon.refusal?.mentions ?? [])
    assert.ok(failures?.includes(word), `${name} lacks ${word} in ${failures}`);
}

/** No pod starts here, and no volume is bound. */
const canBeAvailable = ({ items, refusal }) => !refusal && items.every(({ shape }) => !SHAPES[shape].mayBeUnavailable);

async function assertHub({ hub, spokes, model }, others) {
  const placements = await hub.kube.list(clusterAddons);
  const wanted = spokes.flatMap(({ name: cluster }) =>
    [...addonsOn(model, cluster).map(({ name }) => name), ...others].map((name) => `${name}.${cluster}`),
  );
  assert.deepEqual(names(placements), wanted.sort());
  for (const placement of placements.filter(({ spec }) => !others.includes(spec.addon)))
    assertStatus(placement, model.addons.get(placement.spec.addon));

  const present = await hub.kube.list(addons);
  assert.deepEqual(names(present), [...model.addons.keys(), ...others].map(String).sort());
  for (const stored of present.filter(({ metadata }) => !others.includes(metadata.name))) {
    const addon = model.addons.get(stored.metadata.name);
    assert.equal(stored.status?.observedGeneration, addon.generation, `the status of ${addon.name} is out of date`);
    assert.equal(isTrue(stored, "Applied"), !addon.refusal, `${addon.name} has the wrong Applied condition`);
    assert.ok(isTrue(stored, "Available") || !canBeAvailable(addon), `${addon.name} is not Available`);
  }
  assert.deepEqual(names(await recordsOf(hub, HUB_NAMESPACE, "tombstone")), []);
}

async function assertRecords({ model }, spoke, others) {
  const states = names(await recordsOf(spoke, AGENT_NAMESPACE, "state"));
  const wanted = [...addonsOn(model, spoke.name).map(({ name }) => name), ...others];
  assert.deepEqual(
    states.filter((name) => name.startsWith("state.addon.")),
    wanted.map((name) => `state.addon.${name}`).sort(),
  );
}

/**
 * Call it before the first edit. Returns the check, which waits until hub and spokes hold what the model says and nothing
 * else, and then counts the objects that have kept their UIDs. `otherAddons` gives the manifests, by name, of addons that
 * every spoke has besides the model's.
 */
export async function createCheck(scene, otherAddons = async () => ({})) {
  const { hub, spokes, model, timeoutMs } = scene;
  const freshInstall = createOracle(hub);
  const atFirst = new Map(await Promise.all(spokes.map(async (spoke) => [spoke, await objectsOn(spoke)])));

  async function uidsOnceFresh(spoke, others) {
    await assertRecords(scene, spoke, Object.keys(others));
    const fresh = await freshInstall([...manifestsOn(model, spoke.name), ...Object.values(others).flat()], spoke.name);
    const found = await objectsOn(spoke);
    for (const key of atFirst.get(spoke).keys()) assert.ok(found.delete(key), `${key} is gone, and was no addon's`);
    const problems = [
      ...[...fresh].flatMap(([key, object]) =>
        found.has(key) ? differences(comparable(found.get(key)), object, key) : [`${key} is missing`],
      ),
      ...[...found.keys()].filter((key) => !fresh.has(key) && !mayStay(model, key)).map((key) => `${key} is left over`),
    ];
    if (problems.length > 0) throw new Error(`on ${spoke.name}\n${problems.join("\n")}`);
    return new Map([...found].map(([key, { metadata }]) => [key, metadata.uid]));
  }

  async function settled() {
    const others = await otherAddons();
    await assertHub(scene, Object.keys(others));
    const uids = [];
    for (const spoke of spokes) uids.push([spoke.name, await uidsOnceFresh(spoke, others)]);
    return uids;
  }

  return async function check() {
    let kept = 0;
    for (const [cluster, uids] of await waitFor("the fleet to settle", settled, { timeoutMs })) {
      for (const [key, { uid }] of model.promises.get(cluster)) {
        assert.equal(uids.get(key), uid, `${key} on ${cluster} was to stay, and was deleted`);
        kept++;
      }
      renewPromises(model, cluster, uids);
    }
    return kept;
  };
}
