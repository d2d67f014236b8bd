import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import * as fc from "fast-check";
import { createDownloader } from "../../agent/addon-types/helm/download.ts";
import { hooksFor } from "../../agent/addon-types/helm/hooks.ts";
import { render } from "../../agent/addon-types/helm/render.ts";
import { confidentialValues, toYamlSafeJson, valuesFiles } from "../../agent/addon-types/helm/values.ts";
import { registryLogins } from "../../hub/charts/logins.ts";
import { pullChart } from "../../hub/charts/pull.ts";
import { parseValuesText } from "../../hub/desired/values-text.ts";
import { chartDigest, withHelm } from "../../shared/helm.ts";
import { hookJob, LOGIN, packChart, startRepository } from "../support/charts.ts";

const dir = mkdtempSync(join(tmpdir(), "spokewise-test-"));
after(() => rmSync(dir, { recursive: true }));
const { signal } = new AbortController();

async function rendered(files, { values, secret, valuesFrom = secret && [{ name: "s", key: "k" }] } = {}) {
  const archive = readFileSync(await packChart(dir, "app", "1.0.0", files));
  const secrets = { s: { k: Buffer.from(secret ?? "").toString("base64") } };
  const request = { archive, name: "app", namespace: "ns", isUpgrade: false, facts: { name: "edge" } };
  return withHelm(signal, (helm) =>
    render(helm, { ...request, values: valuesFiles({ spec: { values, valuesFrom }, secrets }) }),
  );
}
const thing = (name, rest = "") => `apiVersion: v1\nkind: Thing\nmetadata: { name: ${name} }\n${rest}`;
const ECHO = { "templates/echo.yaml": thing("echo", "values: {{ toJson .Values | b64enc }}") };
const echoed = async (files, input) =>
  JSON.parse(Buffer.from((await rendered({ ...ECHO, ...files }, input)).objects[0].values, "base64").toString());

describe("with the real Helm", { concurrency: 2 }, () => {
  test("scalars mean what they mean to Helm", async () => {
    const scalars = "list: [12:30, e5, ., 0644, 0o17, on, n, 2020-01-01, 1e3, 1_000]";
    const { objects } = await rendered({ "templates/a.yaml": thing("a", scalars) });
    assert.deepEqual(objects[0].list, ["12:30", "e5", ".", 420, 15, true, false, "2020-01-01", 1000, 1000]);
  });

  test("a values text means to the hub what it means to Helm", async () => {
    const scalars = `12:30 e5 . .5 1. -.5 +1 0644 089 0o17 0x1F -0x1f 0b11 00 1_000 1_0.5 _1 1e3 1E-2 12e45678 1.2.3
      2020-01-01 on Off oN y n ~ Null "on" '1' -x + 0x`.split(/\s+/);
    const lines = [
      "\uFEFF# note",
      ...scalars.map((scalar, index) => `s${index}: [${scalar}]`),
      "tagged: [!!str 1, !!int '2', !!float 3, !!binary aGk=]",
      "base: &base { a: 1, b: [2] }",
      "merged: { <<: *base, a: 3 }",
      "keys: { on: 1, 2: 2, 0x10: 3, 9007199254740993: 4 }",
      "twice: 1",
      "twice: 2",
      "empty:",
      "text: |",
      "  one",
      "  two",
      "limits: { cpu: null }",
      "---",
      "---",
      "base: { c: 4 }",
    ];
    const files = { "values.yaml": "limits: { cpu: 1, memory: 2 }" };
    const text = lines.join("\r\n");
    const fromHub = await echoed(files, { values: parseValuesText(text, {}) });
    assert.deepEqual(fromHub, await echoed(files, { secret: text }));
    assert.deepEqual(fromHub.limits, { memory: 2 });
  });

  test("a rendered object keeps its long integers, and the same digits in text", async () => {
    const list =
      "[9223372036854775807, -9007199254740993, 0x7fffffffffffffff, 1_000_000_000_000_001, 0.12345678901234567]";
    const text = "{ '9223372036854775807': a 9223372036854775807 0x7fffffffffffffff 731906254000000 }";
    const file = thing("a", `list: ${list}\ntext: ${text}`);
    const { definitions, objects } = await rendered({
      "crds/a.yaml": file.replace("Thing", "A"),
      "templates/a.yaml": file,
    });
    for (const object of [definitions[0], objects[0]]) {
      assert.equal(
        JSON.stringify(object.list),
        "[9223372036854775807,-9007199254740993,9223372036854775807,1000000000000001,0.12345678901234566]",
      );
      assert.deepEqual(object.text, {
        "9223372036854775807": "a 9223372036854775807 0x7fffffffffffffff 731906254000000",
      });
    }
  });

  test("a rendered object that is nested too deeply is refused", async () => {
    const deep = thing("a", `deep: ${"[".repeat(5000)}${"]".repeat(5000)}`);
    await assert.rejects(rendered({ "templates/a.yaml": deep }), /templates\/a\.yaml.* limit of 200 levels/);
  });

  test("a chart may render nothing, and a CRD's text is not taken for a template or a list", async () => {
    assert.deepEqual(await rendered({}), { definitions: [], objects: [], hooks: [] });
    const text = "<no value> {{ x }}\n- é\u2028";
    const { definitions } = await rendered({ "crds/a.yaml": thing("a", `text: ${toYamlSafeJson(text)}`) });
    assert.equal(definitions[0].text, text);
  });

  test("crds/ is told from templates, in any style of file, and lists are unpacked", async () => {
    const { definitions, objects, hooks } = await rendered({
      "crds/two.yaml": `\uFEFF# note\n${thing("one")}--- # next\n\n---\n${thing("two")}`.replaceAll("\n", "\r\n"),
      "charts/sub/Chart.yaml": { apiVersion: "v2", name: "sub", version: "1.0.0" },
      "charts/sub/crds/again.yaml": [thing("two"), thing("three")],
      "templates/crds/templated.yaml": thing("templated"),
      "templates/empty.yaml": "# nothing",
      "templates/list.yaml":
        "{ apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: A, metadata: {name: item}}] }",
      "templates/hook.yaml": hookJob("hook", { "helm.sh/hook": "pre-install" }),
    });
    const names = (list) => list.map(({ metadata }) => metadata.name).sort();
    assert.deepEqual([definitions, objects, hooks].map(names), [
      ["one", "three", "two"],
      ["item", "templated"],
      ["hook"],
    ]);
  });

  test("values win over a Secret's, facts over both, and any text arrives as it is", async () => {
    const texts = [
      ...(await fc.sample(fc.string({ unit: "binary" }), { seed: 1, numRuns: 300 })),
      "\u0085 \u2028\u007F{{ x }}",
    ];
    const values = { both: "values", texts, spokewise: { cluster: { name: "forged" } } };
    assert.deepEqual(
      await echoed({}, { values, secret: "\uFEFF# note\r\nboth: secret\r\n---\r\n---\r\nonly: secret\r\n" }),
      {
        ...values,
        only: "secret",
        spokewise: { cluster: { name: "edge" } },
      },
    );
  });

  test("a targetPath takes text, and a schema that forbids the facts gets none", async () => {
    const schema = { type: "object", additionalProperties: false, properties: { a: {} } };
    const valuesFrom = [{ name: "s", key: "k", targetPath: "a.b\\.c" }];
    assert.deepEqual(await echoed({ "values.schema.json": schema }, { secret: "1,x: [", valuesFrom }), {
      a: { "b.c": "1,x: [" },
    });
  });

  test("each kind of bad input is named", async () => {
    const refusal = (reason, message) => ({ reason, message });
    await assert.rejects(rendered(ECHO, { secret: "a: [" }), refusal("ValuesInvalid", /parse valuesFrom\[0\].*line/));
    await assert.rejects(
      rendered(ECHO, { valuesFrom: [{ name: "s", key: "constructor" }] }),
      refusal("ValuesInvalid", /no key constructor. Its keys are: k/),
    );
    await assert.rejects(
      rendered({ "values.schema.json": { required: ["size"] } }),
      refusal("ValuesInvalid", /missing property 'size'/),
    );
    await assert.rejects(rendered({ "templates/a.yaml": "kind: Thing" }), /app\/templates\/a.yaml: an object needs/);
    await assert.rejects(pullChart({ archive: btoa("no chart") }, {}, signal), /gzip/);
  });

  test("a repository's refusals reach the operator", async (t) => {
    const repository = await startRepository(dir);
    t.after(repository.stop);
    const source = await repository.publish(await packChart(dir, "app", "1.2.3", {}));
    await assert.rejects(pullChart(source, {}, signal), /401 Unauthorized/);
    await assert.rejects(pullChart({ ...source, version: "2.0.0" }, LOGIN, signal), /"app" matching 2.0.0 not found/);
    assert.equal((await pullChart({ ...source, version: "1.x" }, LOGIN, signal)).chart.version, "1.2.3");
  });
});

test("a restarted program removes the workspace that it was killed in, and no one else's", async (t) => {
  // As a restarted container finds it: under its own process ID, from an earlier start.
  const abandoned = mkdtempSync(join(tmpdir(), `spokewise-helm-${process.pid}-${performance.timeOrigin - 1000}-`));
  const theirs = mkdtempSync(join(tmpdir(), `spokewise-helm-${process.pid}0-`));
  t.after(() => rmSync(theirs, { recursive: true }));
  await withHelm(signal, async (first) => {
    await withHelm(signal, async () => {});
    assert.deepEqual([abandoned, theirs, first.dir].map(existsSync), [false, true, true]);
  });
});

test("a chart is pulled through the hub's proxy", async (t) => {
  // The server answers a proxy's kind of request too.
  const proxy = await startRepository(dir);
  t.after(proxy.stop);
  const source = await proxy.publish(await packChart(dir, "app", "1.0.0", {}));
  t.mock.property(process, "env", { PATH: process.env.PATH, HTTP_PROXY: source.repository });
  assert.equal((await pullChart({ ...source, repository: "http://charts.invalid" }, LOGIN, signal)).chart.name, "app");
});

test("a password that reads as an alias, or has several lines, is confidential in the form that an error quotes", () => {
  const k = btoa("password: *Xy7pass\nkey: |\n  first line\n  second line\n");
  const values = confidentialValues({ spec: { valuesFrom: [{ name: "s", key: "k" }] }, secrets: { s: { k } } });
  for (const form of ["Xy7pass", "first line second line", String.raw`first line\nsecond line`])
    assert.ok(values.includes(form), form);
});

test("each value in a Secret's YAML is confidential, whatever the file's line breaks", () => {
  for (const lineBreak of ["\n", "\r\n", "\r"]) {
    const k = btoa(["db:", "  password: correct-horse", "  tls: true"].join(lineBreak));
    const values = confidentialValues({
      spec: { valuesFrom: [{ name: "s", key: "k" }] },
      secrets: { s: { k } },
    });
    assert.deepEqual(
      values.filter((value) => !value.startsWith("db:")),
      ["correct-horse"],
    );
  }
});

test("a login is filed where Helm looks for it, and a Docker config gives nothing but logins", () => {
  const login = { auth: btoa("user:secret") };
  const forDockerHub = { "https://index.docker.io/v1/": login };
  const typed = { username: "user\n", password: "secret\r\n" };
  assert.deepEqual(registryLogins("oci://registry.example:5000/app:1", typed), { "registry.example:5000": login });
  assert.deepEqual(registryLogins("oci://registry-1.docker.io/team/app:1", typed), forDockerHub);
  const config = JSON.stringify({ auths: { "docker.io": login }, credsStore: "program" });
  assert.deepEqual(registryLogins("oci://docker.io/team/app:1", { ".dockerconfigjson": config }), forDockerHub);
  assert.throws(() => registryLogins(undefined, { ".dockerconfigjson": "{" }), /is not JSON/);
});

test("hooks run by weight, then name, then need; test hooks never; a fleeting Job stays to be seen", () => {
  const job = (name, weight, hook = "post-install, Pre-Install") =>
    hookJob(name, { "helm.sh/hook": hook, "helm.sh/hook-weight": weight });
  const account = { ...job("b"), apiVersion: "v1", kind: "ServiceAccount" };
  const fleeting = { ...job("a", "10"), spec: { ttlSecondsAfterFinished: 0 } };
  const hooks = hooksFor("pre-install", [
    fleeting,
    job("c", "9"),
    job("b"),
    account,
    job("z", "-1"),
    job("t", "0", "test"),
  ]);
  assert.deepEqual(
    hooks.map(({ kind, metadata }) => `${kind} ${metadata.name}`),
    ["Job z", "ServiceAccount b", "Job b", "Job c", "Job a"],
  );
  assert.equal(hooks.at(-1).spec.ttlSecondsAfterFinished, 30);
});

test("a download goes on where it broke off, and wrong content is refused and fetched again", async () => {
  const archive = randomBytes(1000);
  const chart = { digest: chartDigest(archive), size: archive.length };
  const offsets = [];
  async function fetchChart({ offset }) {
    if (offsets.push(offset) === 2) throw new Error("cut");
    return { bytes: offsets.length === 3 ? Buffer.alloc(600) : archive.subarray(offset, offset + 400) };
  }
  const download = createDownloader({ name: "app", hub: { connect: () => ({ fetchChart, close() {} }) } });
  await assert.rejects(download(chart, signal), /400 of the chart's 1000 bytes.*cut/);
  await assert.rejects(download(chart, signal), /doesn't have the digest/);
  assert.deepEqual(await download(chart, signal), archive);
  assert.deepEqual(offsets, [0, 400, 400, 0, 400, 800]);
});
