import assert from "node:assert/strict";
import { once } from "node:events";
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, test } from "node:test";
import { configMaps } from "../../shared/kube/resources.ts";
import { countFindings, toMarkdown } from "../compat/report.ts";
import { runCompat } from "../compat/run.ts";
import { data, definition, hookJob, packChart } from "../support/charts.ts";
import { command } from "../support/commands.ts";
import { untilValue } from "../support/objects.ts";

const dir = mkdtempSync(join(tmpdir(), "spokewise-compat-"));
const folder = join(dir, "entries");
const KEEP = { "helm.sh/resource-policy": "keep" };
const IS_SPOKE = "(lookup `v1` `Namespace` `` `spokewise-agent`)";

const asText = (content) =>
  [content]
    .flat()
    .map((part) => (typeof part === "string" ? part : JSON.stringify(part)))
    .join("\n---\n");
function write(path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), asText(content));
}
async function writeChart(path, version, templates) {
  write(path, "");
  copyFileSync(await packChart(dir, "sample", version, { "templates/all.yaml": templates }), join(folder, path));
}
const onlyIf = (condition, object) => `{{ if ${condition} }}\n${asText(object)}\n{{ end }}`;
const service = (name, spec) => ({ apiVersion: "v1", kind: "Service", metadata: { name }, spec });
const webhook = (name, clientConfig) => ({
  apiVersion: "admissionregistration.k8s.io/v1",
  kind: "ValidatingWebhookConfiguration",
  metadata: { name, annotations: KEEP },
  webhooks: [
    {
      name: "widgets.charts.example",
      clientConfig,
      rules: [{ apiGroups: ["charts.example"], apiVersions: ["*"], operations: ["*"], resources: ["*"] }],
      sideEffects: "None",
      admissionReviewVersions: ["v1"],
    },
  ],
});

let results;
let calls = 0;
const listener = createServer((socket) => (calls++, socket.destroy()));

before(async () => {
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const { port } = listener.address();
  const widget = { apiVersion: "charts.example/v1", kind: "Widget", metadata: { name: "one" } };

  await writeChart("alike-1.0.0.tgz", "1.0.0", [
    {
      apiVersion: "v1",
      kind: "Secret",
      metadata: { name: "login" },
      stringData: { password: "{{ randAlphaNum 20 }}" },
    },
    hookJob("migrate-{{ randAlpha 8 | lower }}", { "helm.sh/hook": "pre-install" }),
    service("web", { type: "NodePort", ports: [{ port: 80 }] }),
    // It stays after the removal, and would refuse the Widget of the next entry.
    webhook("no-backend", { service: { namespace: "alike", name: "web" } }),
  ]);
  await writeChart("aggregated.tgz", "1.0.0", {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: "aggregated" },
    aggregationRule: {
      clusterRoleSelectors: [{ matchLabels: { "rbac.authorization.k8s.io/aggregate-to-view": "true" } }],
    },
    rules: [],
  });
  write("bundle/widget.yml", widget);
  write("bundle/more/all.yaml", [definition("Widget"), data("script", "echo $${HOME} ${values.none}")]);

  write("calls-url.yaml", [webhook("by-url", { url: `https://127.0.0.1:${port}` }), definition("Widget"), widget]);
  await writeChart("calls-name.tgz", "1.0.0", [
    webhook("by-name", { service: { namespace: "calls-name", name: "away", port } }),
    onlyIf(IS_SPOKE, service("away", { type: "ExternalName", externalName: "localhost" })),
  ]);

  write("lopsided/Chart.yaml", { apiVersion: "v2", name: "lopsided", version: "1.0.0" });
  write("lopsided/upgrade-values.yaml", { size: 2 });
  write("lopsided/templates/all.yaml", [
    data("where", `{{ if ${IS_SPOKE} }}spoke{{ else }}plain{{ end }}`),
    data("size", `{{ if ${IS_SPOKE} }}{{ .Values.size | default 1 }}{{ else }}1{{ end }}`),
    data(
      "token",
      `{{ if (lookup \`v1\` \`ConfigMap\` \`lopsided\` \`token\`) | and (not ${IS_SPOKE}) }}{{ (lookup \`v1\` \`ConfigMap\` \`lopsided\` \`token\`).data.value }}{{ else }}{{ randAlpha 20 }}{{ end }}`,
    ),
    data("steady", "{{ .Values.size | default 1 }}"),
    onlyIf(IS_SPOKE, data("stays", "1", KEEP)),
    onlyIf(`not ${IS_SPOKE}`, hookJob("farewell", { "helm.sh/hook": "pre-delete" })),
  ]);

  write("base.yaml", data("base", "1"));
  write("refused/needs", "base");
  write("refused/namespace", "default");
  write("refused/values.yaml", { name: "base" });
  const needed = "{{ (lookup `v1` `ConfigMap` .Release.Namespace .Values.name).data.value }}";
  await writeChart("refused/chart.tgz", "1.0.0", data("copy", needed));
  await writeChart("refused/upgrade.tgz", "2.0.0", data("copy", { [`{{ if not ${IS_SPOKE} }}no {{ end }}key`]: "1" }));
  await writeChart("unapplied.tgz", "1.0.0", onlyIf(IS_SPOKE, data("bad", { "no key": "1" })));

  async function onStep(name, step, { spoke: { cluster } }) {
    if (name === "lopsided" && step === "removal")
      await cluster.kube.create(configMaps, { metadata: { name: "state.lopsided", namespace: "spokewise-agent" } });
    if (name !== "lopsided" || step !== "idle") return;
    await cluster.kube.patch(configMaps, { name: "steady", namespace: name }, { data: { value: "edited" } });
    await untilValue(cluster, "steady", "2", name);
  }
  const only = ["alike", "bundle", "aggregated", "calls-url", "calls-name", "lopsided", "refused", "unapplied"];
  results = Object.fromEntries(
    (await runCompat({ folder, only, idleMs: 500, onStep })).map((each) => [each.name, each]),
  );
});
after(() => {
  listener.close();
  rmSync(dir, { recursive: true });
});

const findings = (name, step) =>
  results[name].steps[step].observations.filter(({ byDesign }) => !byDesign).map(({ text }) => text);
const reportOf = (name) => toMarkdown([results[name]]);

test("generated passwords and names, and allocated ports, are no findings", () => {
  assert.equal(countFindings(results.alike), 0, reportOf("alike"));
  assert.match(reportOf("alike"), /\| alike \| 1\.0\.0 \| 5 \| 2 \| 0 \| 0 \| 0 \| 0 \| 0 \|/);
  assert.match(reportOf("alike"), /generates the value\n.*Secret alike\/login: data\.password/);
});

test("a bundle is not hindered by the webhook that the entry before it left, and its CRD is counted apart", () => {
  assert.match(reportOf("bundle"), /\| bundle \| – \| 3 \| 3 \| 0 \| 0 \| 0 \| 0 \| 1 \| 0 \|\n\nNo findings/);
});

test("fields and objects that differ are reported, after the install and after the upgrade", () => {
  const lasting = [
    "ConfigMap lopsided/stays: only with Spokewise",
    'ConfigMap lopsided/where: data.value is "spoke" with Spokewise, "plain" with Helm',
  ];
  assert.deepEqual(findings("lopsided", "install"), lasting);
  assert.deepEqual(
    new Set(findings("lopsided", "upgrade")),
    new Set([
      ...lasting,
      'ConfigMap lopsided/size: data.value is "2" with Spokewise, "1" with Helm',
      "ConfigMap lopsided/token: data.value is kept by Helm and changed by Spokewise",
    ]),
  );
  assert.match(reportOf("lopsided"), /Findings in 1 of 1: lopsided[^]*\*\*upgrade\*\*.*lopsided\/size/);
});

test("a write while idle is reported", () => {
  assert.ok(findings("lopsided", "idle").includes("1 × patch configmaps lopsided/steady"), reportOf("lopsided"));
});

test("a leftover is reported, and so is a hook that ran on one cluster only", () => {
  assert.deepEqual(findings("lopsided", "removal"), [
    "ConfigMap lopsided/stays: left only by Spokewise",
    "ConfigMap spokewise-agent/state.lopsided: left only by Spokewise",
    "Job.batch lopsided/farewell (run 1): only with Helm",
  ]);
});

test("a step that fails is put down to the side that failed", () => {
  assert.match(reportOf("refused"), /\| 0 \| Helm failed \| 0 \| 0 \|[^]*Helm: .*UPGRADE FAILED.*no key/);
  assert.match(reportOf("unapplied"), /\| Spokewise failed \| – \| – \| – \|[^]*Spokewise: UpdateFailed: .*no key/);
});

test("an upgrade that Helm only manages by force is said to be one, and is still compared", () => {
  assert.match(reportOf("aggregated"), /\| 0 \(Helm needed force\) \|[^]*No findings[^]*conflict with .*\.rules/);
});

test("an entry that would have an API server dial an address is not installed", () => {
  assert.match(reportOf("calls-url"), /\| Refused \|[^]*by-url would have the API server dial https:\/\/127\.0\.0\.1/);
  assert.match(reportOf("calls-name"), /\| Refused \|[^]*by-name would .* dial the address in Service away/);
  assert.equal(calls, 0);
});

test("the command names what is wrong with its arguments", async () => {
  const compat = (...args) => command(process.execPath, join(import.meta.dirname, "../compat/main.ts"), ...args);
  await assert.rejects(
    compat(folder, "--only=alike,alkie"),
    /There is no entry alkie\. There are: aggregated, alike, base, /,
  );
  await assert.rejects(compat(join(folder, "lopsided")), /is a chart\. Name the folder that holds it/);
});
