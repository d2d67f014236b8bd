// What members render, judged by real keepalived on a host of this test's own.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import * as fc from "fast-check";
import { readSettings } from "../../agent/addon-types/keepalived/layout/settings.ts";
import { render } from "../../agent/addon-types/keepalived/member/render.ts";
import { run } from "../../deploy/launcher/run.js";
import { ensureTools } from "../../deploy/launcher/tools.js";
import { createSegment } from "../../deploy/sandbox/pods/network.ts";
import { ALL_ROUTER_IDS } from "../../shared/api/addon-types/keepalived.ts";
import { layoutOf, service, vip } from "../support/keepalived.ts";
import { folderWith } from "../support/metrics-programs.ts";

const dir = folderWith();
const cleanup = new AsyncDisposableStack();
after(() => cleanup.disposeAsync());
const { keepalived } = await ensureTools(["keepalived"]);
const host = await (await createSegment(cleanup, join(dir, "network.log"))).addHost();

function configTest(text) {
  writeFileSync(join(dir, "keepalived.conf"), text);
  return run(host.enter([keepalived, "--config-test", `--use-file=${join(dir, "keepalived.conf")}`]));
}

/** In every piece of text that must not get through. */
const MARK = "ESCAPED";
const hostile = fc
  .tuple(
    fc.constantFrom("", "1", "priority", "true"),
    fc.constantFrom("\n", "\r\n", " ", "}\n", '"', "\\\n", "$", "@", "~", "#", "!", "\0"),
    fc.string(),
  )
  .map(([start, breaker, rest]) => `${start}${breaker}${MARK}${rest}`);
const number = (max) => fc.nat(max).map(String);
const directive = fc.oneof(
  fc.tuple(fc.constantFrom("nopreempt", "preempt", "track_src_ip"), fc.constant("")),
  fc.tuple(
    fc.constantFrom("lower_prio_no_advert", "higher_prio_send_advert", "skip_check_adv_addr"),
    fc.constantFrom("", "true", "off", "maybe"),
  ),
  fc.tuple(
    fc.constantFrom("priority", "preempt_delay", "advert_int"),
    fc.oneof(
      number(300),
      fc.nat(4200).map((n) => String(n / 100)),
    ),
  ),
  fc.tuple(
    fc.constantFrom(
      ...[
        "master_delay",
        "master_repeat",
        "master_refresh",
        "master_refresh_repeat",
        "lower_prio_delay",
        "lower_prio_repeat",
      ].map((end) => `garp_${end}`),
    ),
    number(25),
  ),
  fc.tuple(
    fc.constantFrom(
      "notify",
      "include",
      "virtual_router_id",
      "interface",
      "state",
      "__proto__",
      "priority",
      "nopreempt",
    ),
    hostile,
  ),
  fc.tuple(hostile, fc.jsonValue()),
);
const address = fc.oneof(
  { weight: 5, arbitrary: fc.integer({ min: 200, max: 220 }).map(vip) },
  { weight: 3, arbitrary: number(9).map((end) => `2001:DB8:0::f${end}`) },
  hostile,
);
const tenant = fc.record({
  name: fc.constantFrom("a", "b", "interface", "include", "x".repeat(63), "y".repeat(63) + "/" + "z".repeat(63)),
  addresses: fc.array(address, { maxLength: 5 }),
  spread: fc.boolean(),
  externalTrafficPolicy: fc.constantFrom("Cluster", "Local"),
  verbatim: fc.oneof(hostile, { weight: 6, arbitrary: fc.array(directive, { maxLength: 8 }).map(Object.fromEntries) }),
});
const moment = fc.record({
  tenants: fc.uniqueArray(tenant, { selector: ({ name }) => name, maxLength: 6 }),
  members: fc.subarray([1, 2, 3, 4]),
});
const groupSpec = fc.record({
  hasPassword: fc.boolean(),
  unicast: fc.boolean(),
  blacklist: fc.subarray([1, 2, 3, 7]),
});

test("keepalived refuses a bad configuration here", async () => {
  await assert.rejects(configTest("vrrp_instance a {\ninterface eth0\nvirtual_router_id 0\n}\n"), /VRID/);
});

test("for any Services, annotations and members, IDs are unique and last, no text escapes, and keepalived agrees", async () => {
  const property = fc.asyncProperty(
    groupSpec,
    fc.array(moment, { minLength: 2, maxLength: 2 }),
    async ({ hasPassword, unicast, blacklist }, moments) => {
      const spec = { interface: "eth0", ...(hasPassword && { passwordAuth: { secretRef: { name: "vrrp" } } }) };
      const { globals, version } = readSettings("lan", spec, "none");
      let before;
      for (const { tenants, members } of moments) {
        const nodes = members.map((member) => `node-${member}`);
        const common = { spec, nodes, rules: { forbidden: blacklist, candidates: ALL_ROUTER_IDS } };
        const objects = (order) =>
          tenants.map(({ name, addresses, verbatim, ...more }) =>
            service(name, "default/lan", order(addresses), {
              ...more,
              verbatim: typeof verbatim === "string" ? verbatim : Object.fromEntries(order(Object.entries(verbatim))),
            }),
          );
        const peers = unicast
          ? Object.fromEntries(members.map((member) => [`node-${member}`, [vip(member), `2001:db8::${member}`]]))
          : undefined;
        const textOf = ({ instances }) =>
          render(
            { globals, version, peers, instances, password: hasPassword ? "s3cret" : undefined },
            { node: nodes[0] ?? "node-9", device: "eth0", trackFile: () => join(dir, "local") },
          ).text;
        const layout = layoutOf(
          objects((list) => list),
          { ...common, before },
        );
        const text = textOf(layout);
        assert.equal(
          textOf(
            layoutOf(
              objects((list) => list.toReversed()),
              { ...common, before, nodes: nodes.toReversed() },
            ),
          ),
          text,
        );
        assert.equal(
          textOf(
            layoutOf(
              objects((list) => list),
              { ...common, before: layout },
            ),
          ),
          text,
        );

        const ids = layout.instances.map(({ routerID }) => routerID);
        assert.equal(new Set(ids).size, layout.wanted);
        assert.ok(ids.every((id) => id >= 1 && id <= 255 && !blacklist.includes(id)));
        for (const { name, routerID } of before?.instances ?? [])
          assert.equal(layout.instances.find((each) => each.name === name)?.routerID ?? routerID, routerID);
        assert.equal(new Set(layout.vips.map((each) => each.address)).size, layout.vips.length);

        assert.ok(!text.includes(MARK));
        assert.doesNotMatch(text, /[^\w\n ./:{}"-]/);
        await configTest(text);
        before = layout;
      }
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 50 });
});

test("keepalived accepts the largest group, and the directives that a group may set", async () => {
  const verbatimConfig = {
    vrrp_iptables: "my-keepalived",
    vrrp_mcast_group4: "224.0.0.19",
    notification_email_from: "a@example.com",
  };
  const many = Array.from({ length: 256 }, (_, index) => `2001:db8:1::${index + 1}`);
  const objects = [
    service("many", "default/lan", many),
    service(
      "spread",
      "default/lan",
      ALL_ROUTER_IDS.slice(1).map((end) => `203.0.113.${end}`),
      { spread: true },
    ),
  ];
  const { instances } = layoutOf(objects, { advertised: new Set(many) });
  assert.equal(instances.length, 255);
  const config = { ...readSettings("lan", { interface: "eth0", verbatimConfig }, "none"), instances };
  await configTest(render(config, { node: "node", device: "eth0" }).text);
});
