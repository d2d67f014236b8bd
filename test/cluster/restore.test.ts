import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { createNamedTokens } from "../../hub/cli/admission.ts";
import { seal, unseal } from "../../hub/cli/backup/archive.ts";
import { toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { configMaps, encodeSecretData, secrets } from "../../shared/kube/resources.ts";
import { startFleet } from "../support/fleet.ts";
import {
  configMap,
  manifestsAddon,
  onlyOn,
  readConfigMap,
  removeAddon,
  rollOut,
  until,
  untilCondition,
  untilGone,
  untilValue,
} from "../support/objects.ts";
import { simulateAgent } from "../support/simulated-agent.ts";

let fleet, spoke, next, file, passphrase;
const agents = [];
before(async () => {
  fleet = await startFleet({ spare: 1, replicas: 2, hubValues: { leaseDuration: "3s" } });
  ({
    spokes: [spoke],
    spares: [next],
  } = fleet);
  await fleet.replicas[1].stop();
  file = join(fleet.dir, "hub.backup");
  passphrase = `--passphrase-file=${join(fleet.dir, "passphrase")}`;
  writeFileSync(join(fleet.dir, "passphrase"), "\ufeffcorrect horse battery\r\n");
});
after(async () => {
  await Promise.all(agents.map((agent) => agent.stop()));
  await fleet?.stop();
});

const onSpoke = (name, value) => manifestsAddon(name, [configMap(name, value)], { clusterSelector: onlyOn("spoke-1") });
const onNext = (...args) => fleet.spokewise("--context=spare-1", ...args);

async function simulated(name) {
  const [{ token }] = await createNamedTokens(toTarget(fleet.hub), [name], { labels: {}, lifetimeMs: 60_000 });
  agents.push(simulateAgent(name, { token }));
  await agents.at(-1).untilConnected();
  return agents.at(-1);
}

test("a backup makes an empty cluster the hub; where the fleet is newer it shows the differences and waits", async () => {
  await simulated("unchanged");
  await fleet.hub.kube.create(secrets, {
    metadata: { namespace: "spokewise-secrets", name: "kept" },
    data: encodeSecretData({ key: "value" }),
  });
  for (const name of ["edited", "deleted", "same"]) await rollOut(fleet, onSpoke(name, "backed up"));
  await fleet.spokewise("backup", file, passphrase);
  assert.doesNotMatch(readFileSync(file, "latin1"), /spoke-1|BEGIN/);
  // 0.1.0 took a misspelt unset, so its backups may have one.
  const backup = await unseal(readFileSync(file), "correct horse battery");
  const same = backup.objects.find(({ kind, metadata }) => kind === "Addon" && metadata.name === "same");
  same.spec.overrides = [{ clusterSelector: {}, unset: ["manifests.objcts"] }];
  writeFileSync(file, await seal(backup, "correct horse battery"));

  await rollOut(fleet, onSpoke("edited", "newer"));
  await rollOut(fleet, onSpoke("added", "newer"));
  await removeAddon(fleet, "deleted");
  const latecomer = await simulated("latecomer");
  const before = await spoke.kube.list(configMaps, { namespace: "default" });
  await fleet.replicas[0].stop("SIGKILL");

  await assert.rejects(
    onNext("restore", file, { env: { SPOKEWISE_PASSPHRASE: "not the passphrase" } }),
    /passphrase is wrong/,
  );
  await assert.rejects(
    fleet.spokewise("restore", file, "--no-wait", { env: { SPOKEWISE_PASSPHRASE: "correct horse battery" } }),
    /has a hub already/,
  );
  await onNext("restore", file, passphrase, "--no-wait", `--address=${fleet.addresses[1]}`);
  assert.ok(await next.kube.get(secrets, { namespace: "spokewise-secrets", name: "kept" }));
  await fleet.startReplica(1, { cluster: next });
  await spoke.kube.patch(
    secrets,
    { namespace: "spokewise-agent", name: "spokewise-agent-credentials" },
    { data: encodeSecretData({ addresses: fleet.addresses[1] }) },
  );

  await untilCondition(next, spokeClusters, "spoke-1", "Synced", "HubRestored");
  await untilCondition(next, spokeClusters, "unchanged", "Synced", "True", 40_000);
  await latecomer.untilRefused("AwaitingApproval");
  const review = JSON.parse(await onNext("restore", "-o", "json"));
  assert.deepEqual(
    review.changes.map(({ change }) => change),
    [
      "added: is not placed by this hub, and would keep running as an orphan",
      "deleted: would be installed",
      "edited: would be changed to this hub's version",
    ],
  );
  assert.deepEqual([review.matching, review.unknown.map(({ cluster }) => cluster)], [["unchanged"], ["latecomer"]]);
  assert.deepEqual(await spoke.kube.list(configMaps, { namespace: "default" }), before);

  await onNext("approve", "latecomer");
  await onNext("restore", "--resume", "--yes");
  await untilValue(spoke, "deleted", "backed up");
  assert.equal(
    (await untilValue(spoke, "edited", "backed up")).metadata.uid,
    before.find(({ metadata }) => metadata.name === "edited").metadata.uid,
  );
  assert.ok(await readConfigMap(spoke, "added"));
  await untilCondition(next, spokeClusters, "latecomer", "Synced", "True", 40_000);
  await removeAddon({ hub: next }, "same");
  await untilGone(spoke, configMaps, "same", "default");
  assert.equal(
    fleet.programs.filter(({ podName }) => podName.includes("agent")).length,
    1,
    "the same agent process throughout",
  );
});

test("when etcd is put back under a running hub, the spoke doesn't go back with it", async () => {
  const putBack = await next.snapshotEtcd();
  for (const value of ["one", "two"]) await rollOut({ hub: next }, onSpoke("edited", value));
  await putBack();
  assert.equal((await next.kube.get(addons, { name: "edited" })).spec.manifests.objects[0].data.value, "backed up");
  const { status } = await untilCondition(next, spokeClusters, "spoke-1", "Synced", "HubRestored", 40_000);
  assert.ok(status.differences.includes("edited: would be changed to this hub's version"));
  assert.equal((await readConfigMap(spoke, "edited")).data.value, "two");

  // The operator applies the newer Addon again, as a GitOps tool would; only the orphan still differs.
  await next.kube.apply(addons, onSpoke("edited", "two"), { manager: "test" });
  await next.kube.apply(addons, onSpoke("added", "newer"), { manager: "test" });
  await untilCondition(next, spokeClusters, "spoke-1", "Synced", "True");
  await rollOut({ hub: next }, onSpoke("edited", "three"));
  await until("the edit", async () => (await readConfigMap(spoke, "edited")).data.value === "three");
});
