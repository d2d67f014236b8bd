import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import {
  combineCustoms,
  LIMITS,
  parseAllowlists,
  readCustom,
} from "../../agent/addon-types/metrics/allowlist/customs.ts";
import { PLATFORM_ALLOWLIST } from "../../agent/addon-types/metrics/allowlist/defaults.ts";
import { mergeAllowlists } from "../../agent/addon-types/metrics/allowlist/merge.ts";
import { allowlist } from "../../shared/api/addon-types/metrics-allowlist.ts";

const EXISTING = String.raw`names:
  - on
  - -up # not needed
matches:
  - __name__="workqueue_depth",job="apiserver"
renames:
  mixin_pod_workload: namespace_workload_pod:kube_pod_owner:relabel
rules:
  - record: busy:sum
    expr: sum(rate(node_cpu_seconds_total{mode!=\"idle\"}[5m]))
recording_rules:
collect_rules:
  - group: -SNOResourceUsage
  - group: Pressure
    annotations:
      description: >
        Detail while it matters.
    selector:
      matchExpressions:
        - { key: clusterType, operator: NotIn, values: ["SNO"] }
    rules:
      - collect: HighLoad
        expr: node_load5{job=\"node\"} > 8
        for: 1m30s
        dynamic_metrics:
          names: [on]
          matches:
            - __name__="detail",instance="{{ $labels.instance }}"
`;

const named = (name) => `{__name__="${name}"}`;
const custom = (namespace, data) => readCustom({ metadata: { name: "custom", namespace }, data });

test("an existing user's list works unchanged", () => {
  const lists = [
    { names: ["up", "kept"], collect_rules: PLATFORM_ALLOWLIST.collect_rules },
    ...parseAllowlists(EXISTING),
  ];
  assert.deepEqual(mergeAllowlists(lists, ""), {
    selectors: [named("kept"), '{__name__="workqueue_depth",job="apiserver"}'],
    renames: { mixin_pod_workload: "namespace_workload_pod:kube_pod_owner:relabel" },
    recordingRules: [{ record: "busy:sum", expr: 'sum(rate(node_cpu_seconds_total{mode!="idle"}[5m]))' }],
    collectRules: [
      {
        name: "HighLoad",
        expr: 'node_load5{job="node"} > 8',
        forMs: 90_000,
        selectors: [named("on"), '{__name__="detail",instance="{{ $labels.instance }}"}'],
      },
    ],
  });
  assert.deepEqual(mergeAllowlists(lists, "SNO").collectRules, []);
});

test("a file reads the same however it was saved", () => {
  const essence = (text) => mergeAllowlists(parseAllowlists(text), "");
  for (const variant of [
    `\uFEFF${EXISTING}`,
    EXISTING.replaceAll("\n", "\r\n"),
    `---\n# nothing\n---\n${EXISTING}---\n`,
    EXISTING.trimEnd(),
    `# Ours\n${EXISTING}`.replaceAll("\n", "\r"),
  ]) {
    assert.deepEqual(essence(variant), essence(EXISTING));
  }
  assert.deepEqual(essence("names: [a]\n---\nnames:\n- b\n-\n").selectors, ["a", "b"].map(named));
  for (const empty of ["", "# nothing yet\n", "null", "names:\n"]) assert.deepEqual(essence(empty).selectors, []);
});

test("the last list that mentions a name decides, and within it a removal wins", async () => {
  const names = ["a", "b", "c"];
  const list = fc.array(fc.constantFrom(...names, ...names.map((name) => `-${name}`)));
  const property = fc.property(fc.array(list), (lists) => {
    const expected = names.filter((name) => {
      const last = lists.findLast((entries) => entries.includes(name) || entries.includes(`-${name}`));
      return last && !last.includes(`-${name}`);
    });
    const asMatches = (entries) => entries.map((entry) => entry.replace(/\w/, '__name__="$&"'));
    for (const given of [
      lists.map((entries) => ({ names: entries })),
      lists.map((entries) => ({ matches: asMatches(entries) })),
    ]) {
      assert.deepEqual(mergeAllowlists(given, "").selectors.toSorted(), expected.map(named));
    }
  });
  await fc.assert(property, { seed: 1 });
});

test("the default list is valid, and holds pod-level metrics back on a single node", () => {
  const podMemory = '{__name__="container_memory_working_set_bytes",container!=""}';
  const [regular, single] = ["", "SNO"].map((type) => mergeAllowlists([allowlist.parse(PLATFORM_ALLOWLIST)], type));
  assert.deepEqual([regular.selectors.includes(podMemory), regular.collectRules.length], [true, 0]);
  assert.equal(single.selectors.includes(podMemory), false);
  assert.deepEqual(
    single.collectRules.map(({ selectors, forMs }) => [selectors.includes(podMemory), forMs]),
    [
      [true, 120_000],
      [true, 120_000],
    ],
  );
});

test("another namespace's list counts only for its own user workloads", () => {
  const file =
    "names: [a, -up, 'x\"} or {y=\"']\nmatches: ['job=\"b\",']\nrenames: {up: down}\nrules: [{record: r, expr: up}]";
  assert.deepEqual(combineCustoms([custom("team", { "metrics_list.yaml": file, "uwl_metrics_list.yaml": file })]), {
    platform: [],
    userWorkload: [],
    tenantSelectors: [
      '{__name__="a",namespace="team"}',
      String.raw`{__name__="x\"} or {y=\"",namespace="team"}`,
      '{job="b",namespace="team"}',
    ],
    skipped: ["metrics_list.yaml in team: it counts only in spokewise-metrics"],
  });
});

test("a malformed list is skipped with its cause, and the rest count", () => {
  const causes = [
    ["names: [a", /at line 1/],
    ["names: a", /names: .*expected array/],
    ["- a", /its top level/],
    ["matches: ['job=\"a\"} # ']", /is not a list of matchers/],
    ["matches: [job=a]", /job=a is not a list of matchers/],
    [`names: [${"a,".repeat(LIMITS.file)}]`, /longer than/],
  ];
  for (const [text, cause] of causes) {
    const { skipped, platform } = custom("spokewise-metrics", {
      "metrics_list.yaml": "names: [a]",
      "uwl_metrics_list.yaml": text,
    });
    assert.match(skipped[0], /^uwl_metrics_list.yaml in spokewise-metrics: /);
    assert.match(skipped[0], cause);
    assert.deepEqual(platform, [{ names: ["a"] }]);
  }
  assert.deepEqual(custom("team", undefined).skipped, []);
});

test("tenants can't outgrow the collector's configuration, alone or together", () => {
  const listOf = (count) => ({
    "uwl_metrics_list.yaml": `names: [${Array.from({ length: count }, (_, index) => `m${index}`).join()}]`,
  });
  assert.match(custom("team", listOf(1000)).skipped[0], /exceed 16384/);
  const { tenantSelectors, skipped } = combineCustoms(
    Array.from({ length: 30 }, (_, index) => custom(`team-${index}`, listOf(300))),
  );
  assert.ok(tenantSelectors.join().length <= LIMITS.allTenants);
  assert.match(skipped.at(-1), /team-29: all namespaces together/);
});
