import { join } from "node:path";
import { test } from "node:test";
import { HOSTED_ALLOWLIST, PLATFORM_ALLOWLIST } from "../../agent/addon-types/metrics/allowlist/defaults.ts";
import { collectorAlerts } from "../../agent/addon-types/metrics/objects/monitoring.ts";
import { run } from "../../deploy/launcher/run.js";
import { ensureTools } from "../../deploy/launcher/tools.js";
import { folderWith } from "../support/metrics-programs.ts";

async function testRules(group, tests) {
  const dir = folderWith({
    "rules.yml": JSON.stringify({ groups: [group] }),
    "tests.yml": JSON.stringify({ rule_files: ["rules.yml"], tests }),
  });
  await run([(await ensureTools(["promtool"])).promtool, "test", "rules", join(dir, "tests.yml")]);
}

test('the default rules give the same result for le="1" and le="1.0", and keep hosted clusters apart', async () => {
  const histogram = "apiserver_request_duration_seconds";
  const record = "cluster:apiserver_requests_within_1s:ratio_rate5m";
  const tests = ["1", "1.0"].map((le) => ({
    input_series: [
      { series: `${histogram}_bucket{verb="GET",le="${le}"}`, values: "0+60x10" },
      { series: `${histogram}_bucket{verb="GET",le="100"}`, values: "0+120x10" },
      { series: `${histogram}_count{verb="GET"}`, values: "0+120x10" },
      { series: `${histogram}_bucket{_id="guest",le="${le}"}`, values: "0+60x10" },
      { series: `${histogram}_count{_id="guest"}`, values: "0+60x10" },
    ],
    interval: "1m",
    promql_expr_test: [
      {
        expr: record,
        eval_time: "10m",
        exp_samples: [
          { labels: record, value: 0.5 },
          { labels: `${record}{_id="guest"}`, value: 1 },
        ],
      },
    ],
  }));
  const triggers = PLATFORM_ALLOWLIST.collect_rules
    .flatMap(({ rules }) => rules)
    .map(({ collect, expr }) => ({ record: collect, expr }));
  await testRules({ name: "default", rules: [...PLATFORM_ALLOWLIST.recording_rules, ...triggers] }, tests);
});

test("the user-workload rules count a hosted cluster's requests once", async () => {
  const record = "code:apiserver_requests:rate5m";
  const scrapedBy = [
    'cluster_id="guest"',
    'job="hypershift"',
    'cluster_id="guest",prometheus="openshift-monitoring/k8s"',
  ];
  const input_series = scrapedBy.map((labels) => ({
    series: `apiserver_request_total{_id="guest",code="200",${labels}}`,
    values: "0+60x10",
  }));
  const exp_samples = [{ labels: `${record}{_id="guest",code="200"}`, value: 1 }];
  await testRules({ name: "hosted", rules: HOSTED_ALLOWLIST.recording_rules }, [
    { interval: "1m", input_series, promql_expr_test: [{ expr: record, eval_time: "10m", exp_samples }] },
  ]);
});

test("the collector's alert fires when over a fifth of its writes fail", async () => {
  const group = collectorAlerts("metrics-collector");
  const { alert, annotations } = group.rules[1];
  const firing = { exp_labels: { job: "metrics-collector", severity: "critical" }, exp_annotations: annotations };
  const tests = [
    { failed: 3, exp_alerts: [firing] },
    { failed: 1, exp_alerts: [] },
  ].map(({ failed, exp_alerts }) => ({
    interval: "1m",
    input_series: Object.entries({ 204: 10 - failed, error: failed }).map(([code, step]) => ({
      series: `forward_write_requests_total{job="metrics-collector",status_code="${code}"}`,
      values: `0+${step}x20`,
    })),
    alert_rule_test: [{ alertname: alert, eval_time: "15m", exp_alerts }],
  }));
  await testRules(group, tests);
});
