// Real keepalived on three nodes. What each node holds is read from its kernel, not from a status.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { podsOf } from "../../agent/addon-types/keepalived/group-facts.ts";
import { ensureTools } from "../../deploy/launcher/tools.js";
import { demo } from "../../hub/cli/sandbox/demo-keepalived.ts";
import { awaitPage } from "../../hub/cli/sandbox/web-page.ts";
import { keepalivedGroups } from "../../shared/api/keepalived-group.ts";
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { configMaps, daemonSets, encodeSecretData, pods, secrets, services } from "../../shared/kube/resources.ts";
import {
  at,
  configOf,
  group,
  operatorConfig,
  operatorObjects,
  put,
  putServices,
  reasonOf,
  recordAddresses,
  service,
  untilStatus,
  vip,
} from "../support/keepalived.ts";
import { until, untilCondition } from "../support/objects.ts";
import { untilEvent } from "../support/observation.ts";
import { startPodsFleet } from "../support/pods-fleet.ts";

const LAN = "spokewise-keepalived/lan";
const WEB = vip(200);
const PATIENCE_MS = 90_000;

const fleet = await startPodsFleet({ nodes: 3, allow: ["keepalived"] });
after(() => fleet.stop());
const { hub } = fleet;
const [spoke] = fleet.spokes;
const nodes = fleet.nodesOf(spoke);
const { ctr } = await ensureTools(["ctr"]);
const { timeline, holdersOf, untilHeld, untilReleased } = await recordAddresses(fleet, spoke);

const inNode = (node, ...command) => fleet.inNode(spoke, node, command);
const members = () => spoke.kube.list(pods, podsOf(at(LAN)));
const memberOn = async (node) => (await members()).find(({ spec }) => spec.nodeName === node);
const untilHub = (reason) => untilCondition(hub, clusterAddons, "keepalived.spoke-1", "Available", reason, PATIENCE_MS);
const deleteServices = (...names) => Promise.all(names.map((name) => spoke.kube.delete(services, at(name))));
const fetchFrom = (url) =>
  fleet.inClient([process.execPath, "--eval", `fetch("${url}").then((page) => page.text()).then(console.log)`]);

function signalMember(pod, signal) {
  const id = pod.status.containerStatuses[0].containerID.split("//")[1];
  return inNode(pod.spec.nodeName, ctr, "--namespace=k8s.io", "tasks", "kill", "--all", `--signal=${signal}`, id);
}

test("the demo: a client gets the page from another node once the holder is cut off, and the hub knows which", async () => {
  await demo.run(fleet, new AbortController().signal);
  const holder = await untilHeld(WEB);
  await untilHub("OneHolder");
  assert.match(
    await fleet.spokewise("status", "spoke-1"),
    new RegExp(`keepalived +${WEB} +default/web +${holder} +${LAN}`),
  );
  const metrics = await fetchFrom(`http://${nodes.find(({ name }) => name === holder).address}:9650/metrics`);
  assert.ok(metrics.includes(`spokewise_keepalived_address_held{address="${WEB}",vrrp_instance="default/web"} 1`));
});

test("Services come, change and go, in both families, with no restart and no other address dropped", async () => {
  const identities = async () =>
    (await members()).map(({ metadata, status }) => [metadata.uid, status.containerStatuses[0].restartCount]);
  const [before, changes] = [await identities(), timeline(WEB).length];
  await putServices(
    spoke,
    service("dual", LAN, [vip(210), "2001:db8::210"]),
    service("tcp", LAN, [vip(211), vip(212)]),
    service("broadcast", LAN, [vip(255)]),
  );
  await Promise.all([vip(210), "2001:db8::210", vip(211), vip(212)].map((address) => untilHeld(address)));
  assert.match(await untilEvent(spoke, "broadcast", "AddressRefused"), /gateway or broadcast/);

  // From one running instance to another, in one change.
  await putServices(spoke, service("dual", LAN, [vip(210), "2001:db8::210", vip(212)]));
  await putServices(spoke, service("tcp", LAN, [vip(211)]));
  const carries = ({ address, instance, holders }) =>
    address === vip(212) && instance === "default/dual" && holders.join() === holdersOf(vip(210)).join();
  await untilStatus(spoke, LAN, ({ vips }) => vips.some(carries));
  await deleteServices("tcp", "broadcast");
  await untilReleased(vip(211));
  assert.equal(await untilHeld(vip(212)), await untilHeld(vip(210)));
  assert.deepEqual([await identities(), timeline(WEB).length, timeline(vip(255))], [before, changes, []]);
});

test("two holders, or none, are Degraded; a node whose probe answers but that has no endpoint never holds", async () => {
  const [, served, bare] = nodes.map(({ name }) => name);
  // kube-proxy leaves this Service alone, so its health port is free for a server that always says 200.
  const local = service("local", LAN, undefined, {
    type: "LoadBalancer",
    externalTrafficPolicy: "Local",
    healthCheckNodePort: 30050,
  });
  local.metadata.labels = { "service.kubernetes.io/service-proxy-name": "none" };
  const server = `"$0" --eval 'http.createServer((_, response) => response.end()).listen(30050)' >/dev/null 2>&1 & echo $!`;
  const [pid] = await Promise.all([served, bare].map((node) => inNode(node, "sh", "-c", server, process.execPath)));
  await spoke.apply(local, {
    apiVersion: "discovery.k8s.io/v1",
    kind: "EndpointSlice",
    metadata: { ...at("local"), labels: { "kubernetes.io/service-name": "local" } },
    addressType: "IPv4",
    endpoints: [served, bare].map((nodeName, index) => ({
      addresses: [`198.18.99.${index + 1}`],
      nodeName,
      conditions: { ready: nodeName === served },
    })),
  });
  assert.equal(await untilHeld(vip(201)), served);
  await inNode(served, "sh", "-c", `kill ${pid}`);

  const dropAdverts = (action) =>
    Promise.all(nodes.map(({ name }) => inNode(name, "iptables", action, "INPUT", "-p", "112", "-j", "DROP")));
  await dropAdverts("--insert");
  const degraded = await untilHub("SeveralHolders");
  assert.equal(findCondition(degraded, "Degraded").status, "True");
  await dropAdverts("--delete");
  assert.match(
    findCondition(await untilHub("NoHolder"), "Degraded").message,
    /198.51.100.201 of default\/local has no holder/,
  );
  assert.ok(timeline(vip(201)).every(({ holders }) => !holders.includes(bare)));
  await deleteServices("local");
});

const addresses = [vip(220), vip(221), vip(222)];

/** Gives each node an address of its own to hold, and returns the nodes in the addresses' order. */
async function spreadOverNodes() {
  await putServices(spoke, service("spread", LAN, addresses, { spread: true }));
  const isPlaced = ({ address, preferredNode, holders }) =>
    addresses.includes(address) && holders.join() === preferredNode;
  await untilStatus(spoke, LAN, ({ vips }) => vips.filter(isPlaced).length === 3);
  const holders = await Promise.all(addresses.map((address) => untilHeld(address)));
  assert.equal(new Set(holders).size, 3);
  return holders;
}

test("a member takes its address again after keepalived crashes, and after a restart with no API server", async () => {
  const [node] = await spreadOverNodes();
  const pod = await memberOn(node);
  async function recoversFrom(blow) {
    const changes = timeline(addresses[0]).length;
    await blow();
    await until("the address to move", () => timeline(addresses[0]).length > changes);
    await untilHeld(addresses[0], (holder) => holder === node);
  }
  const exec = ["exec", `--namespace=${pod.metadata.namespace}`, pod.metadata.name, "--"];
  await recoversFrom(() => spoke.kubectl(...exec, "sh", "-c", "kill -9 $(cat /run/keepalived/vrrp.pid)"));

  const blockApi = (action) =>
    inNode(node, "iptables", action, "OUTPUT", "-p", "tcp", "--syn", "--dport", "6443", "-j", "DROP");
  await blockApi("--insert");
  await recoversFrom(() => signalMember(pod, "SIGKILL")).finally(() => blockApi("--delete"));
});

test("a killed holder whose Service has gone leaves no address, whether its container or its pod is replaced", async () => {
  const holders = await spreadOverNodes();
  const [, restarted, replaced] = await Promise.all(holders.map(memberOn));

  await Promise.all([restarted, replaced].map((pod) => signalMember(pod, "SIGSTOP")));
  await deleteServices("spread");
  await until(
    "the Service to leave",
    async () => !JSON.stringify(await configOf(spoke, LAN)).includes("default/spread"),
  );
  await spoke.kubectl("delete", "pod", `--namespace=${at(LAN).namespace}`, replaced.metadata.name, "--wait=false");
  assert.ok([1, 2].every((index) => holdersOf(addresses[index]).includes(holders[index])));
  await Promise.all([restarted, replaced].map((pod) => signalMember(pod, "SIGKILL")));
  await Promise.all(addresses.map(untilReleased));
  for (const { name, address } of nodes) assert.ok((await inNode(name, "ip", "address")).includes(`${address}/24`));
});

test("a running group of keepalived-operator's, with a password and unicast, is adopted without two holders", async () => {
  const [address, odd, theirNodes] = [vip(230), vip(233), nodes.slice(0, 2)];
  for (const { name } of theirNodes) await spoke.kubectl("label", "node", name, "edge=true");
  const options = { password: "s3cret", peers: theirNodes.map((node) => node.address) };
  const instances = [
    { name: "default/old", id: 77, addresses: [address, vip(231)] },
    // Our members refuse this directive, and so would not hear the operator's.
    { name: "default/odd", id: 78, addresses: [odd], lines: ["virtual_router_id 99"] },
  ];
  const routerIDs = { "default/old": 77, "default/odd": 78 };
  const text = operatorConfig(instances, options);
  const theirs = operatorObjects("old", fleet.image, text, { edge: "true" });
  await spoke.kube.create(configMaps, theirs.configMap);
  await spoke.kube.create(daemonSets, theirs.daemonSet);
  await put(spoke, secrets, { metadata: at("old"), data: encodeSecretData({ password: "s3cret" }) });
  await putServices(
    spoke,
    service("old", "default/old", [address, vip(231)], { selector: { app: "web" } }),
    service("odd", "default/old", [odd], { verbatim: { virtual_router_id: "99" } }),
  );
  const spec = {
    nodeSelector: { edge: "true" },
    unicastEnabled: true,
    interfaceFromIP: nodes[0].address,
    passwordAuth: { secretRef: { name: "old" } },
  };
  await put(spoke, keepalivedGroups, group("old", { ...spec, interface: "unused" }));
  await untilHub("Conflict");
  await spoke.kube.patch(keepalivedGroups, at("old"), { status: { routerIDs } }, "status");
  await Promise.all([untilHeld(address), untilHeld(odd)]);

  const start = Date.now();
  await hub.kube.patch(addons, { name: "keepalived" }, { spec: { adopt: true } });
  const during = await until("the first configuration", () => configOf(spoke, "old-config"));
  assert.deepEqual(
    during.instances.map(({ name }) => name),
    ["default/old"],
  );
  const status = await untilStatus(spoke, "old", (each) => reasonOf(each) === "OneHolder", PATIENCE_MS);
  assert.partialDeepStrictEqual(status, { vrrpVersion: 2, routerIDs, metricsPort: 9651 });
  for (const each of [address, odd]) {
    assert.deepEqual(status.vips.find((listed) => listed.address === each).holders, [await untilHeld(each)]);
    const handover = timeline(each).filter(({ time }) => time > start);
    assert.ok(handover.length >= 2, `${each} never moved`);
    assert.deepEqual(
      handover.filter(({ holders }) => holders.length > 1),
      [],
    );
  }
});

test("deleting the Addon leaves none of its addresses, and the spoke's own group goes on serving", async () => {
  await hub.kubectl("delete", "addon", "keepalived", "--timeout=90s");
  for (const { name } of nodes) assert.doesNotMatch(await inNode(name, "ip", "address"), /100\.2[012]\d\/32|::210/);
  await awaitPage(fleet, vip(230));
  await putServices(spoke, service("old", "default/old", [vip(230), vip(231), vip(232)], { selector: { app: "web" } }));
  await awaitPage(fleet, vip(232));
});
