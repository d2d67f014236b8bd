// The group controller on real API servers, with only the rights that `allow: [keepalived]` gives. No member runs.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import pMap from "p-map";
import { podMonitors } from "../../agent/addon-types/keepalived/group-facts.ts";
import { addons, clusterAddons, spokeClusters } from "../../shared/api/resources.ts";
import { keepalivedGroups } from "../../shared/api/keepalived-group.ts";
import {
  configMaps,
  customResourceDefinitions,
  daemonSets,
  encodeSecretData,
  events,
  namespaces,
  nodes,
  pods,
  secrets,
  services,
} from "../../shared/kube/resources.ts";
import { startFleet } from "../support/fleet.ts";
import {
  annotate,
  at,
  configOf,
  group,
  operatorConfig,
  operatorObjects,
  put,
  putServices,
  reasonOf,
  service,
  untilStatus,
  vip,
} from "../support/keepalived.ts";
import { definitionOf } from "../support/metrics-fleet.ts";
import {
  addon,
  isDenial,
  onlyOn,
  removeAddon,
  rollOut,
  until,
  untilCondition,
  untilGone,
  untilReason,
  untilRejected,
} from "../support/objects.ts";
import { untilEvent, writesTo } from "../support/observation.ts";

const fleet = await startFleet({ spokes: 2, shareHub: true, allow: ["keepalived"], auditLog: true });
after(() => fleet.stop());
const { hub, spokes } = fleet;
const [first, spoke] = spokes;
const DECLARED = "spokewise-keepalived/lan";

const ingressOf = async (cluster, name) =>
  (await cluster.kube.get(services, at(name))).status.loadBalancer.ingress?.map(({ ip }) => ip).join();
const untilIngress = (cluster, name, expected) =>
  until(`${name} to have ${expected}`, async () => (await ingressOf(cluster, name)) === expected);
const setIngress = (name, ingress) =>
  spoke.kube.patch(services, at(name), { status: { loadBalancer: { ingress } } }, "status");
const balancer = (name, groupKey, spec = {}) => service(name, groupKey, undefined, { type: "LoadBalancer", ...spec });
const countOf = (status) => Object.keys(status.routerIDs).length;

test("keepalived-operator's CRD and groups are a conflict until it is stopped and the Addon adopts them", async () => {
  const definition = definitionOf(keepalivedGroups);
  definition.spec.versions[0].subresources = { status: {} };
  await first.kube.create(customResourceDefinitions, definition);
  await until("the kind", () => first.kube.create(keepalivedGroups, group("old", { image: "example/keepalived" })));
  await first.kube.patch(keepalivedGroups, at("old"), { status: { routerIDs: { "default/old": 7 } } }, "status");
  const theirs = operatorObjects(
    "old",
    "example/keepalived",
    operatorConfig([{ name: "default/old", id: 7, addresses: [vip(231), vip(230)] }]),
  );
  await first.kube.create(configMaps, theirs.configMap);
  await first.kubectl("create", "-f-", {
    input: JSON.stringify({ apiVersion: "apps/v1", kind: "DaemonSet", ...theirs.daemonSet }),
  });
  await putServices(first, service("old", "default/old", [vip(230), vip(231)]));
  const operator = {
    metadata: { ...at("operator"), labels: { operator: "keepalived-operator" } },
    spec: { containers: [{ name: "manager", image: "example/operator" }] },
  };
  await until("the operator's pod", () => first.kube.create(pods, operator));
  await first.kube.patch(pods, operator.metadata, { status: { phase: "Running" } }, "status");

  const mover = (adopt) => addon("mover", { clusterSelector: onlyOn(first.name), keepalived: {}, adopt });
  await put(hub, addons, mover(false));
  assert.match(await untilReason(fleet, "mover.spoke-1", "Conflict"), /keepalived-operator's.*set spec.adopt/);
  await put(hub, addons, mover(true));
  await until("the operator to be named", async () =>
    /default\/operator/.test(await untilReason(fleet, "mover.spoke-1", "Conflict")),
  );
  assert.equal((await first.kube.get(daemonSets, at("old"))).metadata.generation, 1);

  await first.kube.delete(pods, operator.metadata);
  const status = await untilStatus(first, "old", ({ vips }) => vips?.length === 2);
  assert.partialDeepStrictEqual(status, { adopted: true, vrrpVersion: 2, routerIDs: { "default/old": 7 } });
  assert.match(status.conditions[0].message, /spec.image is ignored/);
  assert.partialDeepStrictEqual((await configOf(first, "old")).instances, [
    { routerID: 7, interval: 1, advertised: [vip(230), vip(231)] },
  ]);
  const { spec } = (await first.kube.get(daemonSets, at("old"))).spec.template;
  assert.deepEqual(
    [spec.containers, spec.volumes].map((list) => list.map(({ name }) => name)),
    [["member"], ["run"]],
  );
  await removeAddon(fleet, "mover");
});

test("one Addon gives each cluster its interface and pool, the hub's password, and router IDs of its own", async () => {
  await put(hub, secrets, {
    metadata: at("spokewise-secrets/vrrp"),
    data: encodeSecretData({ password: "s3cret\n", other: "private" }),
  });
  for (const [index, { name }] of spokes.entries()) {
    const values = { interface: `eth${index}`, pool: `${vip(200 + index * 8)}/29` };
    await hub.kube.patch(spokeClusters, { name }, { spec: { values } });
  }
  const spec = {
    interface: "${values.interface}",
    addressPool: ["${values.pool}"],
    passwordAuth: { secretRef: { name: "vrrp" } },
  };
  await rollOut(
    fleet,
    addon("vips", { deletionPolicy: "Purge", keepalived: { groups: [{ name: "lan", segment: "office", spec }] } }),
  );
  // More than the spare IDs that each has been granted.
  for (const cluster of spokes)
    await putServices(cluster, ...["a", "b", "c", "d"].map((name) => balancer(`lb-${name}`, DECLARED)));

  const statuses = await Promise.all(
    spokes.map((cluster) => untilStatus(cluster, DECLARED, ({ vips }) => vips.length === 4)),
  );
  assert.equal(new Set(statuses.flatMap(({ routerIDs }) => Object.values(routerIDs))).size, 8);
  for (const [index, cluster] of spokes.entries()) {
    assert.partialDeepStrictEqual(await configOf(cluster, DECLARED), {
      interface: `eth${index}`,
      version: 2,
      password: "s3cret",
      globals: ["router_id lan"],
    });
    assert.deepEqual(
      statuses[index].vips.map(({ address }) => address).sort(),
      [0, 1, 2, 3].map((end) => vip(200 + index * 8 + end)),
    );
  }
  const address = await ingressOf(spoke, "lb-a");
  const row = new RegExp(`spoke-2 +${address} +default/lb-a +none +${DECLARED}`);
  await until("the address in the status", async () => row.test(await fleet.spokewise("status", "vips")));
  const shown = [
    await hub.kube.list(clusterAddons),
    await spoke.kube.list(configMaps),
    await spoke.kube.list(keepalivedGroups),
  ];
  assert.doesNotMatch(JSON.stringify(shown) + spoke.agent.logText(), /s3cret/);
  assert.deepEqual(Object.keys((await spoke.kube.get(secrets, at(`${DECLARED}-password`))).data), ["password"]);
});

test("a cluster that a rollout has not reached still gets router IDs on its own revision's segment", async () => {
  const { keepalived } = (await hub.kube.get(addons, { name: "vips" })).spec;
  const edit = (spec) => hub.kube.patch(addons, { name: "vips" }, { spec });
  await edit({
    keepalived: { groups: [{ ...keepalived.groups[0], segment: "elsewhere" }] },
    rollout: { waves: [{ clusterSelector: onlyOn("nowhere") }] },
  });
  await untilCondition(hub, addons, "vips", "RolledOut", "Progressing");
  const names = ["e", "f", "g"].map((name) => `lb-${name}`);
  await putServices(first, ...names.map((name) => balancer(name, DECLARED)));
  await untilStatus(first, DECLARED, (status) => countOf(status) === 7);

  await Promise.all(names.map((name) => first.kube.delete(services, at(name))));
  await edit({ keepalived, rollout: null });
  await untilCondition(hub, addons, "vips", "Applied");
  await untilStatus(first, DECLARED, (status) => countOf(status) === 4);
});

test("a refused directive leaves its Service served, past the blacklist", async () => {
  await first.kube.delete(keepalivedGroups, at("old"));
  await untilGone(first, daemonSets, "old", "default");
  await put(spoke, keepalivedGroups, group("own", { blacklistRouterIDs: [1, 2], interface: "bond0" }));
  await put(spoke, namespaces, { metadata: { name: "tenant" } });
  const taken = Object.values((await untilStatus(spoke, DECLARED, Boolean)).routerIDs);
  await putServices(
    spoke,
    service("tenant/web", "default/own", [vip(220)], { verbatim: { virtual_router_id: "199", priority: "150" } }),
  );
  assert.match(await untilEvent(spoke, "web", "DirectiveRefused"), /"virtual_router_id" is not a directive/);
  const { routerIDs } = await untilStatus(spoke, "own", (status) => countOf(status) === 1);
  const [{ routerID, directives }] = (await configOf(spoke, "own")).instances;
  assert.deepEqual([routerIDs, directives], [{ "tenant/web": routerID }, ["priority 150"]]);
  assert.ok(![1, 2, 199, ...taken].includes(routerID));
});

test("loadBalancerIP alone gives a reason and no ID without a pool, and that address with one", async () => {
  await putServices(
    spoke,
    balancer("asks", "default/own", { loadBalancerIP: vip(215) }),
    service("typo", "own", [vip(221)]),
  );
  assert.match(await untilEvent(spoke, "asks", "NoAddress"), /loadBalancerIP counts only with the group's addressPool/);
  assert.match(await untilEvent(spoke, "typo", "InvalidAnnotation"), /NAMESPACE\/GROUP/);
  assert.equal(countOf(await untilStatus(spoke, "own", ({ refusals }) => refusals.length === 2)), 1);
  await annotate(spoke, "asks", DECLARED);
  await untilIngress(spoke, "asks", vip(215));
  await annotate(spoke, "asks", null);
  await untilIngress(spoke, "asks", undefined);
});

test("a status that another controller writes or keeps clearing is reported and left to it", async () => {
  const address = await ingressOf(spoke, "lb-b");
  await setIngress("lb-a", [{ ip: vip(240) }]);
  assert.match(await untilEvent(spoke, "lb-a", "StatusTaken"), /loadBalancerClass/);
  for (let round = 0; round < 2; round++) {
    await setIngress("lb-b", null);
    await untilIngress(spoke, "lb-b", address);
  }
  await setIngress("lb-b", null);
  assert.match(await untilEvent(spoke, "lb-b", "StatusTaken"), /keeps clearing/);
  assert.deepEqual([await ingressOf(spoke, "lb-a"), await ingressOf(spoke, "lb-b")], [vip(240), undefined]);
});

test("a Service keeps its address while its wiped status can't be written", async () => {
  const address = await ingressOf(spoke, "lb-d");
  const policy = (kind, spec) => ({
    apiVersion: "admissionregistration.k8s.io/v1",
    kind,
    metadata: { name: "mute" },
    spec,
  });
  const rule = { apiGroups: [""], apiVersions: ["v1"], operations: ["UPDATE"], resources: ["services/status"] };
  await spoke.apply(
    policy("ValidatingAdmissionPolicy", {
      matchConstraints: { resourceRules: [rule] },
      // The agent is refused, and so is the dry run that shows the policy to be in force.
      validations: [{ expression: '!request.userInfo.username.endsWith(":spokewise-agent") && !request.dryRun' }],
    }),
    policy("ValidatingAdmissionPolicyBinding", { policyName: "mute", validationActions: ["Deny"] }),
  );
  const probe = ["patch", "service/lb-d", "--subresource=status", "-p={}", "--dry-run=server"];
  await untilRejected("the policy", () => spoke.kubectl(...probe), isDenial);

  await setIngress("lb-d", null);
  const { vips } = await untilStatus(spoke, DECLARED, ({ refusals }) =>
    refusals.some(({ reason }) => reason === "UpdateFailed"),
  );
  assert.deepEqual(vips.find((listed) => listed.address === address)?.services, ["default/lb-d"]);
  await spoke.kubectl("delete", "validatingadmissionpolicybinding/mute");
  await untilIngress(spoke, "lb-d", address);
});

test("an address is in one group at a time, and moves with its Service's annotation", async () => {
  await put(spoke, keepalivedGroups, group("second", { interface: "bond0" }));
  await putServices(spoke, service("rival", "default/second", [vip(220)]));
  assert.match(await untilEvent(spoke, "rival", "AddressRefused"), /is in the group default\/own/);
  await annotate(spoke, "tenant/web", "default/second");
  await untilStatus(spoke, "own", ({ vips }) => vips.length === 0);
  await untilStatus(spoke, "second", (status) => status.vips[0]?.services.length === 2 && countOf(status) === 1);
  assert.deepEqual((await configOf(spoke, "own")).instances, []);
});

test("a missing or unusable password fails the group, which keeps its configuration and follows the Secret", async () => {
  const before = await configOf(spoke, "second");
  await put(
    spoke,
    keepalivedGroups,
    group("second", { interface: "bond0", passwordAuth: { secretRef: { name: "pw" }, secretKey: "key" } }),
  );
  const setPassword = (key) => put(spoke, secrets, { metadata: at("pw"), data: encodeSecretData({ key }) });
  await untilStatus(spoke, "second", (status) => reasonOf(status, "ReconcileError") === "SecretNotFound");
  await setPassword("far too long");
  await untilStatus(spoke, "second", (status) => reasonOf(status, "ReconcileError") === "InvalidSpec");
  assert.deepEqual(await configOf(spoke, "second"), before);
  await setPassword("short");
  await until("the password", async () => (await configOf(spoke, "second")).password === "short");
  assert.equal((await spoke.kube.get(daemonSets, at("second"))).metadata.generation, 1);
});

test("a PodMonitor and its role come when the kind does, and a deleted object comes back", async () => {
  await spoke.kube.create(customResourceDefinitions, definitionOf(podMonitors));
  const monitor = await until("the PodMonitor", () => spoke.kube.get(podMonitors, at("own")));
  assert.partialDeepStrictEqual(monitor.metadata, {
    labels: { keepalivedGroup: "own", metrics: "keepalived" },
    ownerReferences: [{ kind: "KeepalivedGroup", name: "own" }],
  });
  await spoke.kubectl(
    "auth",
    "can-i",
    "watch",
    "endpoints",
    "--as=system:serviceaccount:openshift-monitoring:prometheus-k8s",
  );
  await spoke.kube.delete(secrets, at("own"));
  await until("the Secret", () => configOf(spoke, "own"));
});

test("a group leaves alone a Secret that has its name", async () => {
  await put(spoke, keepalivedGroups, group("pw"));
  await until("the configuration", () => configOf(spoke, "pw-config"));
  await spoke.kube.delete(keepalivedGroups, at("pw"));
  await untilGone(spoke, secrets, "pw-config", "default");
  assert.deepEqual(Object.keys((await spoke.kube.get(secrets, at("pw"))).data), ["key"]);
});

test("spread Services get IDs before any member, two a node of three, and a fourth node takes one", async () => {
  await put(spoke, keepalivedGroups, group("spread", { unicastEnabled: true, nodeSelector: { edge: "true" } }));
  await putServices(
    spoke,
    ...[1, 2, 3, 4, 5, 6].map((end) => service(`spread-${end}`, "default/spread", [vip(240 + end)], { spread: true })),
  );
  const { routerIDs } = await untilStatus(spoke, "spread", ({ vips }) => vips.length === 6);
  assert.equal(new Set(Object.values(routerIDs)).size, 6);
  assert.ok(`default/spread-1/${vip(241)}` in routerIDs);

  const addNode = (number) =>
    spoke.kube.create(nodes, {
      metadata: { name: `node-${number}`, labels: { edge: "true", "kubernetes.io/os": "linux" } },
      status: {
        conditions: [{ type: "Ready", status: "True" }],
        addresses: [{ type: "InternalIP", address: vip(number) }],
      },
    });
  const preferred = ({ vips }) => vips.map(({ preferredNode }) => preferredNode);
  await Promise.all([1, 2, 3].map(addNode));
  const before = preferred(await untilStatus(spoke, "spread", (status) => new Set(preferred(status)).size === 3));
  assert.equal(before.toSorted().join(), "node-1,node-1,node-2,node-2,node-3,node-3");
  await addNode(4);
  const grown = await untilStatus(spoke, "spread", (status) => preferred(status).includes("node-4"));
  assert.equal(preferred(grown).filter((node, index) => node !== before[index]).length, 1);
  assert.deepEqual(grown.routerIDs, routerIDs);
  assert.deepEqual(Object.values((await configOf(spoke, "spread")).peers).flat(), [1, 2, 3, 4].map(vip));

  await putServices(spoke, service("thief", "default/spread", [vip(1)]));
  assert.match(await untilEvent(spoke, "thief", "AddressRefused"), /is a node's address/);
  await spoke.kube.delete(keepalivedGroups, at("spread"));
  await pMap([1, 2, 3, 4], (number) => spoke.kube.delete(nodes, { name: `node-${number}` }));
});

test("deleting the Addon takes its groups and their addresses, even Purge leaves the spoke's, and those are run on", async () => {
  const segments = () => hub.kube.list(secrets, { labelSelector: "spokewise.dev/record=segment" });
  assert.equal((await segments()).length, 1);
  await removeAddon(fleet, "vips");
  await until("the segment's router IDs to be free", async () => (await segments()).length === 0);
  await untilGone(spoke, daemonSets, "lan", "spokewise-keepalived");
  await untilIngress(spoke, "lb-c", undefined);
  await spoke.kube.delete(keepalivedGroups, at("second"));
  await untilGone(spoke, daemonSets, "second", "default");

  await spoke.agent.stop();
  await putServices(spoke, service("later", "default/own", [vip(222)], { verbatim: { virtual_router_id: "9" } }));
  await spoke.startAgent();
  assert.deepEqual((await untilStatus(spoke, "own", ({ vips }) => vips.length === 1)).routerIDs, {
    "default/later": 3,
  });
});

test("the 256th instance is refused with an Event and gets the first ID to come free; unrelated Services cause no write", async () => {
  await put(spoke, keepalivedGroups, group("full", { interface: "bond1" }));
  const addresses = Array.from({ length: 255 }, (_, index) => `2001:db8:1::${index + 1}`);
  await putServices(spoke, service("many", "default/full", addresses, { spread: true }));
  const { routerIDs } = await untilStatus(spoke, "full", ({ vips }) => vips.length === 255);
  await putServices(spoke, service("excess", "default/full", [vip(250)]));
  assert.match(await untilEvent(spoke, "excess", "NoRouterID"), /All 255 are taken/);
  const status = await untilStatus(spoke, "full", (each) => reasonOf(each, "ReconcileError") === "NoRouterID");
  assert.deepEqual(status.routerIDs, routerIDs);
  assert.equal((await configOf(spoke, "full")).instances.length, 255);

  const configWrites = () => writesTo(spoke).filter((write) => write === "patch secrets full").length;
  const before = configWrites();
  await putServices(spoke, service("unrelated", undefined, [vip(251)]));
  await spoke.kube.patch(services, at("many"), {
    metadata: { labels: { team: "a" } },
    spec: { externalIPs: addresses.toReversed() },
  });
  await spoke.kube.patch(services, at("many"), { spec: { externalIPs: addresses.slice(1) } });
  const freed = await untilStatus(spoke, "full", ({ refusals }) => refusals.length === 0);
  assert.equal(freed.routerIDs["default/excess"], routerIDs[`default/many/${addresses[0]}`]);
  assert.equal(configWrites(), before + 1);
  assert.equal((await spoke.kube.list(events, { fieldSelector: "involvedObject.name=excess" })).length, 1);
});
