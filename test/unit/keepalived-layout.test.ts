import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { toService } from "../../agent/addon-types/keepalived/cluster-view.ts";
import { findHolders } from "../../agent/addon-types/keepalived/group-status.ts";
import { parseOperatorConfig, safeBeside } from "../../agent/addon-types/keepalived/layout/handover.ts";
import { chooseMetricsPort, routerIDRules } from "../../agent/addon-types/keepalived/layout/neighbours.ts";
import { drawFromPool } from "../../agent/addon-types/keepalived/layout/pool.ts";
import { readPassword, readSettings } from "../../agent/addon-types/keepalived/layout/settings.ts";
import { spread } from "../../agent/addon-types/keepalived/layout/spread.ts";
import { summarize } from "../../agent/addon-types/keepalived/summary.ts";
import { encodeSecretData } from "../../shared/kube/resources.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { group, layoutOf, operatorConfig, service, vip } from "../support/keepalived.ts";

const joined = (name, addresses, more?) => service(name, "default/lan", addresses, more);
const idsOf = ({ instances }) => Object.fromEntries(instances.map(({ name, routerID }) => [name, routerID]));
const reasonsOf = ({ refusals }) => refusals.map(({ service, reason }) => `${service} ${reason}`);
const withPassword = { passwordAuth: { secretRef: { name: "vrrp" } } };
const settingsOf = (spec, heritage = "none") => readSettings("lan", { interface: "eth0", ...spec }, heritage);

test("the version and interval follow from the password and from who ran the group", () => {
  for (const [spec, heritage, version, interval] of [
    [{}, "none", 3, 0.25],
    [withPassword, "none", 2, 1],
    [{ ...withPassword, advertInterval: 3 }, "none", 2, 3],
    [{}, "adopted", 2, 1],
    [{ advertInterval: 0.1 }, "handover", 2, 1],
    [{ advertInterval: 0.1 }, "adopted", 3, 0.1],
    [{ verbatimConfig: { vrrp_version: "3" } }, "handover", 3, 1],
  ]) {
    assert.partialDeepStrictEqual(settingsOf(spec, heritage), { version, interval });
  }
});

test("a group that could not run is refused, by its field", () => {
  for (const [spec, message] of [
    [{ interface: "eth0\nnotify /bin/sh" }, /^interface/],
    [{ interfaceFromIP: "010.1.1.1" }, /^interfaceFromIP/],
    [{ ...withPassword, advertInterval: 0.5 }, /advertInterval must be a whole number.*with passwordAuth/],
    [{ advertInterval: 41 }, /advertInterval must be from 0.1 to 40.95/],
    [{ addressPool: [`${vip(9)}-${vip(1)}`] }, /^addressPool/],
    [{ addressPool: ["ff00::/8"] }, /not unicast/],
    [{ allowedCIDRs: [`${vip(0)}/33`] }, /^allowedCIDRs/],
    [{ verbatimConfig: { router_id: "a\nstartup_script x" } }, /must be one line/],
    ...["startup_script", "include", "vrrp_notify_fifo", "reload_file", "config_save_dir", "@lan"].map((key) => [
      { verbatimConfig: { [key]: "x" } },
      /is not a directive that a group may set/,
    ]),
  ]) {
    assert.throws(() => settingsOf(spec), { message });
  }
  const verbatimConfig = { vrrp_iptables: "my-keepalived", vrrp_garp_master_refresh: "60" };
  assert.deepEqual(settingsOf({ verbatimConfig }).globals, ["router_id lan", "vrrp_garp_master_refresh 60"]);
});

test("a password is taken as editors save it, and refused where keepalived would cut it", () => {
  const read = (password) => readPassword(withPassword, encodeSecretData({ password }));
  for (const saved of ["s3cret", "s3cret\n", "\ufeffs3cret\r\n"]) assert.equal(read(saved), "s3cret");
  for (const cut of ["", "123456789", "a b", "#a", "a!b"]) assert.throws(() => read(cut), /must be 1 to 8/);
  assert.throws(() => readPassword(withPassword, {}), /has no key password/);
});

test("only unicast addresses within the group's limits are taken, and a Service without any takes no ID", () => {
  const hostname = {
    ...joined("named", undefined, { type: "LoadBalancer" }),
    status: { loadBalancer: { ingress: [{ hostname: "lb.example" }] } },
  };
  const layout = layoutOf(
    [
      hostname,
      joined("odd", ["ff02::1", "fe80::1", "::ffff:198.51.100.1", "010.1.1.1"]),
      joined("outside", ["203.0.113.1"]),
      joined("other/web", [vip(2)]),
      joined("web", [vip(1), "2001:DB8:0::1", vip(1)]),
    ],
    { spec: { allowedCIDRs: [`${vip(0)}/24`, "::/0"], allowedNamespaces: ["default"] } },
  );
  assert.deepEqual(idsOf(layout), { "default/web": 1 });
  assert.deepEqual(layout.instances[0].addresses, [vip(1), "2001:db8::1"]);
  assert.deepEqual(reasonsOf(layout), [
    "default/named NoAddress",
    "default/odd AddressRefused",
    "default/outside AddressRefused",
    "other/web NamespaceNotAllowed",
  ]);
});

test("a shared address has one instance, which keeps its ID when its first Service goes", () => {
  const [other, first, second] = [joined("other", [vip(9)]), joined("tcp", [vip(1)]), joined("udp", [vip(1)])];
  const before = layoutOf([other, first, second]);
  assert.deepEqual(idsOf(before), { "default/other": 1, "default/tcp": 2 });
  assert.deepEqual(before.vips[1].services, ["default/tcp", "default/udp"]);
  assert.deepEqual(idsOf(layoutOf([second], { before })), { "default/udp": 2 });
  const older = joined("older", [vip(9)], { externalTrafficPolicy: "Local", selector: { app: "older" } });
  const later = layoutOf([older, other], { before });
  assert.deepEqual([idsOf(later), reasonsOf(later)], [{ "default/other": 1 }, ["default/older SharedAddress"]]);
  const third = joined("third", [vip(9)], { externalTrafficPolicy: "Local", selector: { app: "third" } });
  assert.equal(layoutOf([older, other, third], { before }).refusals.length, 2);
});

test("adding an address leaves the adverts as they are", () => {
  const before = layoutOf([joined("web", [vip(5)])]);
  assert.deepEqual(layoutOf([joined("web", [vip(1), vip(5)])], { before }).instances[0].advertised, [vip(5)]);
});

test("spreading is even in all and for each Service, lasts, and gives a new node only its share", async () => {
  const names = (count) => Array.from({ length: count }, (_, index) => `node-${index}`);
  const sizes = fc.array(fc.integer({ min: 1, max: 12 }), { maxLength: 10 });
  const property = fc.property(sizes, fc.integer({ min: 1, max: 6 }), (counts, size) => {
    const instances = counts.flatMap((count, index) => Array.from({ length: count }, () => ({ service: `s${index}` })));
    const after = (placed, nodes) =>
      spread(
        instances.map((each, index) => ({ ...each, preferredNode: placed[index] })),
        nodes,
      );
    const first = after([], names(size));
    const grown = after(first, names(size + 1));
    for (const [placed, nodes] of [
      [first, names(size)],
      [grown, names(size + 1)],
      [after(grown, names(size)), names(size)],
    ]) {
      for (const only of [undefined, ...counts.map((_, index) => `s${index}`)]) {
        const own = placed.filter((_, index) => instances[index].service === (only ?? instances[index].service));
        const loads = nodes.map((node) => own.filter((each) => each === node).length);
        assert.ok(Math.max(...loads) - Math.min(...loads) <= 1);
      }
      assert.deepEqual(after(placed, nodes.toReversed()), placed);
    }
    const moves = grown.filter((node, index) => node !== first[index]).length;
    if (instances.length === 12 && size === 3) assert.equal(moves, 3);
    assert.ok(moves <= Math.ceil(instances.length / (size + 1)) + Math.floor(counts.length / 2), `${moves} moved`);
  });
  const twelve = [[12], [6, 6], [4, 4, 4], [3, 3, 3, 3], [5, 5, 2], [7, 1, 4], Array(12).fill(1)];
  await fc.assert(property, { seed: 4, numRuns: 200, examples: twelve.map((counts) => [counts, 3]) });
});

test("a pool waits for a member's survey, and gives up on a range whose every address is refused", () => {
  const service = toService(joined("new", undefined, { type: "LoadBalancer", ipFamilies: ["IPv6"] }));
  const input = {
    settings: settingsOf({ addressPool: ["2001:db8::/64"] }),
    services: [service],
    vips: new Map(),
    objectionTo: () => undefined,
    usersOf: () => [],
  };
  assert.deepEqual(drawFromPool({ ...input, awaitsSurvey: true }), { drawn: new Map([[service, []]]), refusals: [] });
  const { refusals } = drawFromPool({ ...input, objectionTo: () => "needs members" });
  assert.equal(refusals[0].message, "The addressPool has no free IPv6 address; needs members");
});

test("a pool gives what is asked for, keeps what it gave, and leaves others' Services alone", () => {
  const balancer = (name, spec = {}, more = {}) => {
    const kept = toService(joined(name, undefined, { type: "LoadBalancer", ...spec }));
    return { ...kept, metadata: { ...kept.metadata, uid: name }, ...more };
  };
  const all = [
    balancer("new"),
    balancer("asks", { loadBalancerIP: vip(200) }),
    balancer("envious", { loadBalancerIP: vip(201) }),
    balancer("has", {}, { ingress: [vip(201)], assignedBy: "us" }),
    balancer("dual", { ipFamilies: ["IPv6", "IPv4"] }),
    balancer("classed", { loadBalancerClass: "example.com/other" }),
    balancer("taken", {}, { ingress: [vip(202)] }),
    balancer("late"),
  ];
  const result = drawFromPool({
    settings: settingsOf({ addressPool: [`${vip(200)} - ${vip(206)}`, "2001:db8::/64"] }),
    services: all,
    vips: new Map(),
    objectionTo: (address) => (address === vip(203) ? "is a node's" : undefined),
    usersOf: (address) => all.filter(({ ingress }) => ingress?.includes(address)),
  });
  assert.deepEqual(
    Object.fromEntries([...result.drawn].map(([{ metadata }, addresses]) => [metadata.name, addresses])),
    {
      new: [vip(204)],
      asks: [vip(200)],
      envious: [vip(205)],
      has: [vip(201)],
      dual: [vip(206), "2001:db8::"],
      late: [],
    },
  );
  assert.deepEqual(reasonsOf(result), [
    "default/taken StatusTaken",
    "default/envious AddressRefused",
    "default/late PoolExhausted",
  ]);
});

test("of two groups on the same nodes, the younger gives up a router ID or port that both have", () => {
  const [elder, younger] = ["a", "b"].map((name) => ({
    ...group(name),
    status: { routerIDs: { web: 1 }, metricsPort: 9650 },
  }));
  const nodes = [{ metadata: { name: "node", labels: { "kubernetes.io/os": "linux" } } }];
  const outcome = (one, other, on) => [routerIDRules(one, [other], on).forbidden, chooseMetricsPort(one, [other], on)];
  assert.deepEqual(outcome(elder, younger, nodes), [[], 9650]);
  assert.deepEqual(outcome(younger, elder, nodes), [[1], 9651]);
  assert.deepEqual(outcome(younger, elder, []), [[], 9650]);
  assert.equal(routerIDRules(younger, [elder], []).candidates[0], 2);
});

test("beside the operator's pods, only an instance whose adverts are the same is run", () => {
  const theirs = { name: "default/web", id: 1, addresses: [vip(2), vip(1)] };
  function runs(instances, options = {}, ours = {}) {
    const operator = parseOperatorConfig(operatorConfig(instances, options));
    const advertised = new Set(operator.instances.flatMap((each) => each.advertised));
    const layout = layoutOf([joined("web", [vip(1), vip(2)]), joined("new", [vip(3)])], {
      heritage: "handover",
      advertised,
    });
    const config = { globals: [], interface: "eth0", version: 2, instances: layout.instances, ...ours };
    return safeBeside(operator, config)
      .map(({ name }) => name)
      .join();
  }
  const both = "default/web,default/new";
  assert.equal(runs([theirs]), both);
  assert.equal(runs([{ ...theirs, lines: ["@pod-a state MASTER", "track_src_ip "] }]), both);
  assert.equal(runs([theirs], { password: "abc", peers: [vip(9)] }, { password: "abc", peers: {} }), both);
  for (const line of ["virtual_router_id 9", "version 3", "advert_int 2", "use_vmac", "interface eth1"])
    assert.equal(runs([{ ...theirs, lines: [line] }]), "default/new", line);
  assert.equal(runs([{ ...theirs, addresses: [vip(1), vip(2), vip(7)] }]), "default/new");
  assert.equal(runs([theirs, { name: "default/udp", id: 2, addresses: [vip(1)] }]), "default/new");
  assert.equal(runs([theirs], { password: "abc" }), "default/new");
  assert.equal(runs([theirs], { peers: [vip(9)] }), "default/new");
  assert.deepEqual(safeBeside(undefined, { globals: [], instances: [theirs] }), []);
});

test("two claims to an address count as two holders only if both members can still report", () => {
  const claim = (name, seen) => [name, { held: [vip(1)], claim: name, seen }];
  assert.deepEqual(findHolders(new Map([claim("cut", []), claim("new", ["cut"])])).get(vip(1)), ["new"]);
  assert.deepEqual(findHolders(new Map([claim("a", ["b"]), claim("b", ["a"])])).get(vip(1)), ["a", "b"]);
});

test("more addresses than the hub takes are cut short, keeping those in trouble", () => {
  const vips = Array.from({ length: 1000 }, (_, index) => ({
    address: `2001:db8::${index}`,
    services: ["default/web"],
    holders: index < 999 ? ["node"] : [],
  }));
  const { details } = summarize([], ["default/lan"], new Map([["default/lan", { ...group("lan"), status: { vips } }]]));
  assert.ok(JSON.stringify(details).length <= STATUS_LIMITS.detailsBytes);
  assert.equal(details.vips.length + details.vipsOmitted, 1000);
  assert.deepEqual(details.vips.at(-1).holders, []);
});
