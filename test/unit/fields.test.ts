import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import {
  beyond,
  describeField,
  extract,
  fromLeaves,
  leavesOf,
  outside,
  pointerTo,
  union,
  valueAt,
  without,
} from "../../agent/applier/fields/field-set.ts";
import { concede, lastingYields } from "../../agent/applier/fields/fights.ts";
import { ignoring } from "../../agent/applier/fields/ignoring.ts";
import { fieldsAt, takeOver } from "../../agent/applier/fields/succession.ts";
import { compileRules } from "../../agent/applier/rules.ts";

const key = fc.constantFrom("a", "b", "c/d", "e~f", "g.h", "0", "constructor");
const { content } = fc.letrec((tie) => ({
  content: fc.dictionary(key, fc.oneof({ maxDepth: 3 }, fc.nat(9), tie("content"), tie("list")), {
    minKeys: 1,
    noNullPrototype: true,
  }),
  list: fc
    .array(tie("content"), { minLength: 1, maxLength: 3 })
    .map((items) => items.map((item, index) => ({ name: `item-${index}`, ...item }))),
}));

/** As the API server would record it, with every list keyed by name. */
function fieldsOf(value) {
  if (Array.isArray(value))
    return Object.fromEntries(value.map((item) => [`k:{"name":"${item.name}"}`, { ".": {}, ...fieldsOf(item) }]));
  if (typeof value !== "object") return {};
  return Object.fromEntries(Object.entries(value).map(([name, below]) => [`f:${name}`, fieldsOf(below)]));
}
const valuesOf = (value) => leavesOf(fieldsOf(value)).filter((path) => !["f:name", "."].includes(path.at(-1)));
const withField = content.chain((spec) => fc.tuple(fc.constant(spec), fc.constantFrom(...valuesOf(spec))));
const holds = (...args) => fc.assert(fc.property(...args), { seed: 1, numRuns: 300 });
const applyBy = (manager, fieldsV1) => ({ manager, operation: "Apply", fieldsV1 });
const objectOf = (spec, managedFields?) => ({
  apiVersion: "v1",
  kind: "Thing",
  metadata: { name: "x", namespace: "y", ...(managedFields && { managedFields }) },
  spec,
});

test("a set of fields is its leaves, and covers the value that it was made from", () =>
  holds(content, (spec) => {
    const fields = fieldsOf(spec);
    assert.deepEqual(fromLeaves(leavesOf(fields)), fields);
    assert.deepEqual(extract(spec, fields), spec);
    assert.deepEqual([beyond(fields, fields), outside(spec, fields)], [[], []]);
  }));

test("taking a field out of a value takes that one alone, and its pointer leads to it", () =>
  holds(withField, ([spec, path]) => {
    const rest = without(spec, path);
    for (const each of valuesOf(spec))
      assert.equal(valueAt(rest, each), each.join() === path.join() ? undefined : valueAt(spec, each));
    const names = pointerTo(spec, path).split("/").slice(1);
    const pointed = names.reduce((node, name) => node[name.replaceAll("~1", "/").replaceAll("~0", "~")], spec);
    assert.equal(pointed, valueAt(spec, path));
  }));

test("taking fields over loses none, and leaves the other manager the rest", () =>
  holds(withField, ([spec, path]) => {
    const entries = takeOver(objectOf(spec, [applyBy("kubectl", fieldsOf(spec))]), "web", [fieldsAt([path])]);
    assert.deepEqual(union(...entries.map(({ fieldsV1 }) => fieldsV1)), fieldsOf(spec));
    assert.deepEqual(
      [entries.at(-1).manager, leavesOf(entries.at(-1).fieldsV1).filter((each) => each.at(-1) !== ".")],
      ["spokewise/web", [path]],
    );
  }));

test("an ignored field keeps its live value while it is the addon's, and is omitted once it is another's", () =>
  holds(withField, ([spec, path]) => {
    const all = { "f:spec": fieldsOf(spec) };
    const live = objectOf(spec, [applyBy("anyone", all)]);
    const edited = JSON.parse(JSON.stringify(objectOf(spec)), (_, value) =>
      typeof value === "number" ? value + 10 : value,
    );
    const pointers = [`/spec${pointerTo(spec, path)}`];

    const own = ignoring(edited, pointers, live, all).spec;
    for (const each of valuesOf(spec))
      assert.equal(valueAt(own, each), valueAt(each.join() === path.join() ? spec : edited.spec, each));
    assert.deepEqual(ignoring(edited, pointers, live, {}).spec, without(edited.spec, path));
  }));

test("a pointer means the manifest's item wherever the live list has it, and an item that is new is created whole", () => {
  const live = {
    containers: [
      { name: "injected", image: "i" },
      { name: "app", image: "live" },
    ],
  };
  const fields = { "f:spec": fieldsOf(live) };
  const wanted = objectOf({
    containers: [
      { name: "app", image: "new" },
      { name: "extra", image: "new" },
    ],
  });
  const pointers = ["/spec/containers/0/image", "/spec/containers/1/image"];
  assert.deepEqual(ignoring(wanted, pointers, objectOf(live, [applyBy("anyone", fields)]), fields).spec.containers, [
    { name: "app", image: "live" },
    { name: "extra", image: "new" },
  ]);
});

test("a port is found without its default protocol, and is named by its keys", () => {
  const ports = [
    { port: 53, protocol: "UDP", name: "udp" },
    { port: 53, name: "tcp" },
  ];
  const path = (protocol) => ["f:ports", `k:{"port":53,"protocol":"${protocol}"}`, "f:name"];
  assert.deepEqual([valueAt({ ports }, path("TCP")), valueAt({ ports }, path("UDP"))], ["tcp", "udp"]);
  assert.equal(describeField(path("TCP")), "ports[port=53,protocol=TCP].name");
});

test("a controller that undoes repairs is yielded to, at once or slowly, and a person never", () => {
  const manifest = objectOf({ size: 1 });
  const fields = { "f:spec": { "f:size": {} } };
  function undoingsUntilYield(manager, afterMs) {
    const fight = { takes: new Map() };
    const holdings = manager ? [{ manager, fields }] : [];
    for (let count = 1; count <= 50; count++) {
      Object.assign(fight, { regained: fields, repairedAt: Date.now() - afterMs });
      const yields = concede(fight, { manifest, own: {}, holdings, unwanted: [] });
      if (yields.length === 0) continue;
      assert.deepEqual(lastingYields(yields, manifest, holdings), yields);
      assert.deepEqual(lastingYields(yields, objectOf({ size: 2 }), holdings), [], "after an edit of the Addon");
      assert.deepEqual(lastingYields(yields, manifest, [{ manager: "kubectl-edit", fields }]), [], "after one by hand");
      return count;
    }
    return "never";
  }
  assert.deepEqual(
    [
      ["sizer", 0],
      ["sizer", 60_000],
      ["admissionsenforcer", 60_000],
      ["kubectl-edit", 0],
      [undefined, 0],
      [undefined, 60_000],
    ].map(([manager, afterMs]) => undoingsUntilYield(manager, afterMs)),
    [2, 10, 1, "never", 7, "never"],
  );
});

test("rules match whole names and labels, add up what they ignore, and the last decides the rest", () => {
  const { treatmentOf, unmatched } = compileRules([
    { target: { kind: "Deployment" }, ignore: ["/a"], strict: true, recreate: true },
    { target: { name: "web-.*", labelSelector: "tier in (front)" }, ignore: ["/b"], strict: false },
    { target: { name: "web" }, ignore: ["/c"] },
  ]);
  const metadata = { name: "web-1", labels: { tier: "front" } };
  assert.deepEqual(treatmentOf({ apiVersion: "apps/v1", kind: "Deployment", metadata }), {
    ignore: ["/a", "/b"],
    recreate: true,
    strict: false,
  });
  assert.deepEqual([...unmatched], [2]);
});
