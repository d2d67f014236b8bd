import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { parse, stringify } from "yaml";
import { createConflictDetector, DRAIN_MS } from "../../agent/addon-types/metrics/alerts/conflict.ts";
import { withForwarding, withoutForwarding } from "../../agent/addon-types/metrics/alerts/monitoring-config.ts";

const PLATFORM = { section: "prometheusK8s", labelled: true };
const forwardingTo = (url) => ({ clusterId: "1234", alertmanager: { url: new URL(url), credentials: { token: "t" } } });
const FORWARDING = forwardingTo("https://alerts.example/fleet");
const ENTRY = {
  scheme: "https",
  apiVersion: "v2",
  pathPrefix: "/fleet",
  staticConfigs: ["alerts.example:443"],
  bearerToken: { name: "spokewise-alertmanager", key: "token" },
  tlsConfig: { ca: { name: "spokewise-alertmanager", key: "ca.crt" } },
};

const KEPT = `# Ask the platform team first.
enableUserWorkload:   yes
prometheusK8s:
    retention: '15d' # by contract
    futureSetting: {mode: 0644}
    additionalAlertmanagerConfigs:
    - scheme: http
      staticConfigs:
          - "theirs:9093"
    notes: |
      two
      lines

# The end.
telemeterClient: {enabled: false}
`;

function assertRoundTrip(text) {
  const edited = withForwarding(text, PLATFORM, FORWARDING);
  const before = parse(text, { version: "1.1" }) ?? {};
  const { externalLabels, additionalAlertmanagerConfigs: entries } = before.prometheusK8s ?? {};
  assert.deepEqual(parse(edited, { version: "1.1" }), {
    ...before,
    prometheusK8s: {
      ...before.prometheusK8s,
      externalLabels: { ...externalLabels, managed_cluster: "1234" },
      additionalAlertmanagerConfigs: [...(entries ?? []), ENTRY],
    },
  });
  assert.equal(withForwarding(edited, PLATFORM, FORWARDING), edited);
  return withoutForwarding(edited, PLATFORM);
}

test("forwarding goes on and off, and every other byte stays, however the file was saved", () => {
  const json = JSON.stringify(parse(KEPT), null, 2);
  for (const text of [
    KEPT,
    KEPT.replaceAll("\n", "\r\n"),
    `\uFEFF${KEPT}`,
    `---\n${KEPT}...\n`,
    json,
    "",
    "# only a comment\n",
    "{}",
    "---\n",
    "\uFEFFa: b\n",
  ]) {
    assert.equal(assertRoundTrip(text), text);
  }
});

test("parents that are empty or null are filled", () => {
  const texts = [
    "prometheusK8s:",
    "prometheusK8s: # later\n  # retention: 1d\nb: c",
    "prometheusK8s: null",
    "prometheusK8s: {}",
    "a: b",
    "null",
  ];
  for (const text of [...texts, "prometheusK8s:\n  externalLabels: ~\n  additionalAlertmanagerConfigs: []\n"])
    assertRoundTrip(text);
});

test("any settings survive, in any style", async () => {
  const word = fc.constantFrom("a", "-", "on", "x: y", "# no", "two\nlines\n", "}", 1, true);
  const settings = fc.dictionary(fc.constantFrom("a", "b", "c"), fc.oneof(word, fc.array(word)), { minKeys: 1 });
  const section = fc.record(
    { externalLabels: settings, other: settings, additionalAlertmanagerConfigs: fc.array(settings, { minLength: 1 }) },
    { requiredKeys: ["other"] },
  );
  const config = fc.record({ first: settings, prometheusK8s: section, last: word }, { requiredKeys: ["first"] });
  const style = fc.record({
    indent: fc.constantFrom(2, 4),
    indentSeq: fc.boolean(),
    collectionStyle: fc.constantFrom("any", "flow"),
  });
  const property = fc.property(config, style, (data, options) => {
    const text = stringify(data, { ...options, version: "1.1" });
    assert.equal(assertRoundTrip(text), text);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("one entry remains, also after someone has reformatted and copied it", () => {
  const doubled = stringify(
    {
      prometheusK8s: {
        externalLabels: { managed_cluster: "old" },
        additionalAlertmanagerConfigs: [ENTRY, { scheme: "http" }, ENTRY],
      },
    },
    { aliasDuplicateObjects: false },
  );
  assert.deepEqual(
    parse(withForwarding(doubled, PLATFORM, forwardingTo("https://new.example:9093/fleet"))).prometheusK8s,
    {
      externalLabels: { managed_cluster: "1234" },
      additionalAlertmanagerConfigs: [{ scheme: "http" }, { ...ENTRY, staticConfigs: ["new.example:9093"] }],
    },
  );
});

test("what can't be read or edited safely is refused with the cause", () => {
  const causes = [
    ["a: [", /at line 1/],
    ["# Ours\rprometheusK8s: {}\r", /CR alone/],
    ["prometheusK8s: text", /prometheusK8s is not a plain map/],
    ["prometheusK8s:\n  additionalAlertmanagerConfigs: {a: b}", /is not a plain list/],
    ["prometheusK8s: &shared\n  a: b\nthanosRuler: *shared", /without anchors/],
  ];
  for (const [text, cause] of causes) assert.throws(() => withForwarding(text, PLATFORM, FORWARDING), cause);
});

test("a sixth correction is a conflict, which ends when three are left", () => {
  const detector = createConflictDetector();
  assert.deepEqual(
    Array.from({ length: 5 }, () => detector.admit(0)),
    Array(5).fill(true),
  );
  assert.equal(detector.conflictAt(0), undefined);
  assert.equal(detector.admit(0), false);
  assert.deepEqual(detector.conflictAt(DRAIN_MS + 1000), { checkInMs: DRAIN_MS - 1000 });
  assert.equal(detector.conflictAt(2 * DRAIN_MS), undefined);
});
