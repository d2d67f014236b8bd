import assert from "node:assert/strict";
import { test } from "node:test";
import { resolveBlock } from "../../hub/desired/type-block.ts";
import { policyOf, share } from "../../hub/rollout/policy.ts";
import { rolloutSpec } from "../../shared/api/rollout.ts";
import { UNSET_PATTERN } from "../../shared/api/unset-paths.ts";
import { parseJson } from "../../shared/json.ts";
import { substitute } from "../../shared/substitution.ts";

const LARGE = parseJson("9007199254740993");
const chart = { archive: "x" };
const helmBlock = (helm, override = {}) =>
  resolveBlock("helm", { helm: { chart, ...helm }, overrides: [override] }, [0]);
const withSpec = (spec) =>
  resolveBlock(
    "manifests",
    { manifests: { objects: [{ apiVersion: "v1", kind: "A", metadata: { name: "a" }, spec }] } },
    [],
  );

test("unset takes any field of the schema, and a free-form key only if the Addon sets it somewhere", () => {
  const pattern = new RegExp(UNSET_PATTERN);
  const spec = {
    metrics: { nodeSelector: { "a.b": "c" } },
    overrides: [{}, { metrics: { nodeSelector: { d: "e" } } }],
  };
  const unsetting = (path) =>
    resolveBlock("metrics", { ...spec, overrides: spec.overrides.with(0, { unset: [path] }) }, [0]);
  for (const path of [
    "metrics.proxy",
    "prometheus.nodeExporter.port",
    "nodeSelector.a\\.b",
    "nodeSelector.d",
    "objectRules",
  ]) {
    unsetting(path);
    assert.match(path, pattern);
  }
  for (const path of ["metrics.prxy", "proxy.url.host", "tolerations.0", "metrics", "constructor", "objectRules.0"]) {
    assert.throws(() => unsetting(path), { message: new RegExp(`"${path}" names nothing`) });
    assert.doesNotMatch(path, pattern);
  }
  for (const path of ["nodeSelector.a", "helm.values"]) assert.throws(() => unsetting(path), /names nothing/);
});

test("a large integer passes merges and substitution, and is refused by name where it would be rounded", () => {
  const { objects } = substitute(withSpec({ id: LARGE }), { name: "edge", values: {} });
  assert.equal(JSON.stringify(objects[0].spec), '{"id":9007199254740993}');
  withSpec(parseJson('{"least":-9223372036854775808,"most":9223372036854775807,"maximum":9223372036854776000}'));
  for (const number of ["9223372036854776000", "1e+30"])
    assert.throws(() => withSpec({ id: parseJson(number) }), /manifests\.objects\.0\.spec\.id: Kubernetes rounds/);
  const override = { helm: { values: { id: LARGE } } };
  assert.throws(() => helmBlock({ values: { id: { a: 1 } } }, override), /helm\.values\.id: Helm would round/);
  assert.throws(() => helmBlock({ valuesText: "a: [9007199254740993]" }), /helm\.valuesText\.a\.0: Helm would round/);
  assert.throws(() => resolveBlock("metrics", { metrics: { workers: LARGE } }, []), /workers: 9007199254740993 is too/);
  assert.ok(share(policyOf({ ...rolloutSpec.parse({}), maxFailures: LARGE }).maxFailures, 10) > 10);
});

test("values win over the text, and an empty text leaves the block as it was", () => {
  const valuesText = "limits: { cpu: null, memory: 1Gi }";
  assert.deepEqual(helmBlock({ valuesText, values: { limits: { memory: "2Gi" } } }), {
    chart,
    values: { limits: { cpu: null, memory: "2Gi" } },
  });
  for (const empty of ["", "\uFEFF", "# none\r\n", "---\n", "{}", "null"])
    assert.deepEqual(helmBlock({ valuesText: empty }), { chart });
});

test("a cluster's value in the text stays text", () => {
  const site = "x\nadmin: true # ${values.site}";
  const { values } = substitute(helmBlock({ valuesText: "site: ${values.site}\n# ${values.gone}" }), {
    values: { site },
  });
  assert.deepEqual(values, { site });
});

test("a text that Helm would not take is refused, naming the field", () => {
  const laughs = Array.from({ length: 30 }, (_, index) => `a${index + 1}: &a${index + 1} [*a${index}, *a${index}]`);
  const texts = {
    "a: 1\n b: [": /line \d/,
    "- a": /must be a YAML map/,
    "a: *nothing": /alias/,
    "a: .inf": /no number/,
    "a: &a [*a]": /nested deeper/,
    [`a: ${"[".repeat(9000)}${"]".repeat(9000)}`]: /./,
    [["a0: &a0 x", ...laughs].join("\n")]: /alias/,
  };
  for (const [valuesText, cause] of Object.entries(texts))
    assert.throws(
      () => helmBlock({ valuesText }),
      ({ message }) => message.startsWith("helm.valuesText") && cause.test(message),
      valuesText.slice(0, 20),
    );
});
