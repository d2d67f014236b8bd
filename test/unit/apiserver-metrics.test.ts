import assert from "node:assert/strict";
import { EventEmitter, on, once } from "node:events";
import { createServer, get } from "node:https";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { register } from "@prometheus-io/client";
import * as fc from "fast-check";
import { createApi } from "../../agent/addon-types/apiserver-metrics/adapter/api.ts";
import { frontProxyIn } from "../../agent/addon-types/apiserver-metrics/adapter/authentication.ts";
import { createAuthorizer } from "../../agent/addon-types/apiserver-metrics/adapter/authorization.ts";
import { createPacer } from "../../agent/addon-types/apiserver-metrics/adapter/pacer.ts";
import { readPage } from "../../agent/addon-types/apiserver-metrics/adapter/page.ts";
import { rateOf, withSample } from "../../agent/addon-types/apiserver-metrics/adapter/rates.ts";
import { scrape } from "../../agent/addon-types/apiserver-metrics/adapter/scrape.ts";
import { createApiServer } from "../../agent/addon-types/apiserver-metrics/adapter/server.ts";
import { watchTargets } from "../../agent/addon-types/apiserver-metrics/adapter/targets.ts";
import { apiserverMetrics } from "../../shared/api/addon-types/apiserver-metrics.ts";
import { formatSelector, parseSelector, selects } from "../../shared/kube/label-selector.ts";
import { encodeSecretData } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { createAuthority, createIssuer, issueKeyPair } from "../../shared/pki/certificates.ts";
import { until } from "../support/objects.ts";

const defaults = apiserverMetrics.schema.parse({});
const log = createLogger("test", "silent");

async function authority() {
  const pair = await createAuthority("test", 3_600_000);
  const issue = await createIssuer(pair);
  const order = (CN, usage) => ({ subject: { CN }, usages: [usage], hosts: [CN], lifetimeMs: 3_600_000 });
  return { ca: pair.certificate, issue: (CN, usage = "server") => issueKeyPair(issue, order(CN, usage)) };
}
const { ca, issue } = await authority();

async function listen(t, server) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  return server.address().port;
}

async function startTarget(t, handler, options = {}) {
  const { certificate: cert, key } = await issue("kube-apiserver");
  return listen(t, createServer({ cert, key, ...options }, handler));
}

test("a rate comes from two samples that are near enough and fresh, and a reset begins anew", () => {
  const rate = (now, ...readings) => {
    const add = (samples, [at, total, startedAt]) => withSample(samples, { at: at * 1000, total, startedAt }, defaults);
    return rateOf(readings.reduce(add, []), now * 1000, defaults)?.value;
  };
  assert.equal(rate(60, [0, 1000], [60, 1090]), "1500m");
  assert.equal(rate(60, [0, 0], [60, 40]), "666m");
  assert.equal(rate(60, [0, 5], [60, 5]), "0");
  assert.equal(rate(69, [0, 0], [60, 60], [69, 999]), "1");
  assert.equal(rate(0, [0, 1000]), undefined);
  assert.equal(rate(601, [0, 0], [601, 1]), undefined);
  assert.equal(rate(151, [0, 0], [60, 1]), undefined);
  assert.equal(rate(120, [0, 1000], [60, 2000], [120, 10]), undefined);
  assert.equal(rate(180, [0, 1000], [60, 2000], [120, 10], [180, 130]), "2");
  assert.equal(rate(60, [0, 10, 1e9], [60, 70, 1e9 + 1]), "1");
  assert.equal(rate(60, [0, 10, 1e9], [60, 70, 1e9 + 500]), undefined);
});

test("a page gives the same sum however it is cut, with other names and odd labels in it", async () => {
  const series = fc.record({ count: fc.nat(), label: fc.string(), scientific: fc.boolean() });
  const property = fc.asyncProperty(
    fc.array(series, { minLength: 1 }),
    fc.integer({ min: 1, max: 200 }),
    async (all, size) => {
      const lines = all.flatMap(({ count, label, scientific }) => [
        `apiserver_request_total{a=${JSON.stringify(label)}} ${scientific ? count.toExponential() : count}`,
        `apiserver_request_total_longer{a="b"} 7\r\n# HELP apiserver_request_total 1`,
      ]);
      const page = Buffer.from(lines.join("\n"));
      const chunks = Array.from({ length: Math.ceil(page.length / size) }, (_, at) =>
        page.subarray(at * size, (at + 1) * size),
      );
      assert.equal(
        (await readPage(chunks)).total,
        all.reduce((sum, { count }) => sum + count, 0),
      );
    },
  );
  await fc.assert(property, { seed: 1 });
  for (const line of ['{a="b"}', '{a="b} 1', " NaN", " -1", " 1 2 3"])
    await assert.rejects(readPage([Buffer.from(`apiserver_request_total${line}\n`)]), /malformed/);
  await assert.rejects(readPage([Buffer.from("other 1\n")]), /no apiserver_request_total/);
});

test("a selector means the same after being written and read", async () => {
  const word = fc.constantFrom("a", "b", "x.y/z");
  const values = fc.array(fc.constantFrom("1", "2", ""), { minLength: 1 });
  const expression = fc.record({
    key: word,
    operator: fc.constantFrom("In", "NotIn", "Exists", "DoesNotExist"),
    values,
  });
  const labels = fc.dictionary(word, fc.constantFrom("1", "2", ""));
  const selector = fc.record({ matchLabels: labels, matchExpressions: fc.array(expression, { maxLength: 2 }) });
  const agrees = (one, on) => selects(parseSelector(formatSelector(one)), on) === selects(one, on);
  await fc.assert(fc.property(selector, labels, agrees), { seed: 1, numRuns: 500 });
  assert.ok(selects(parseSelector("a == 1, b != 1"), { a: "1" }));
  for (const text of ["!a=1", "a in 1", "a>1"]) assert.throws(() => parseSelector(text), /not like/);
});

test("a scrape takes gzip, and refuses old TLS, a wrong name, an error and an oversized page", async (t) => {
  const pages = { small: "apiserver_request_total 5\n", large: "#".repeat(21 * 2 ** 20) };
  function handler({ headers }, response) {
    const page = pages[headers.authorization.slice("Bearer ".length)];
    response.writeHead(page ? 200 : 403, { "content-encoding": "gzip" }).end(gzipSync(page ?? ""));
  }
  const request = {
    ...defaults,
    ip: "127.0.0.1",
    port: await startTarget(t, handler),
    ca,
    token: "small",
    signal: t.signal,
  };
  assert.equal((await scrape(request)).total, 5);
  await assert.rejects(scrape({ ...request, token: "large" }), /more than 20 MiB/);
  await assert.rejects(scrape({ ...request, token: "wrong" }), /HTTP 403/);
  await assert.rejects(scrape({ ...request, serverName: "other" }), /altnames/);
  await assert.rejects(
    scrape({ ...request, port: await startTarget(t, handler, { maxVersion: "TLSv1.2" }) }),
    /version/,
  );
});

test("new targets go first, the rest are spread evenly, and the limits hold", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout", "Date"] });
  t.mock.method(performance, "now", () => Date.now());
  async function visits(count, seconds, takes) {
    const ending = new AbortController();
    const [start, made] = [Date.now(), []];
    const pacer = createPacer(defaults, ending.signal, (key) => (made.push([key, Date.now() - start]), takes));
    for (let key = 0; key < count; key++) pacer.add(String(key));
    for (let tick = 0; tick < seconds * 100; tick++) await nextTurn(t.mock.timers.tick(10));
    ending.abort();
    return made;
  }
  const times = (await visits(3, 101, Promise.resolve())).map((visit) => visit.join("@"));
  assert.equal(times.join(" "), "0@0 1@10 2@20 0@20020 1@40020 2@60020 0@80020 1@100020");
  assert.equal((await visits(1000, 2, Promise.resolve())).length, 201);
  assert.equal((await visits(1000, 2, new Promise(() => {}))).length, 50);
});

test("only a change of IP or labels is work; a new token counts at once; a pod that leaves loses its samples", async (t) => {
  const tokens = new Set();
  let total = 0;
  const port = await startTarget(t, ({ headers }, response) => {
    tokens.add(headers.authorization);
    response.end(`apiserver_request_total ${(total += 10)}\n`);
  });
  const events = new EventEmitter();
  const kube = {
    pages: () => [{ items: [], metadata: { resourceVersion: "1" } }],
    async *watch(_, { fieldSelector, signal }) {
      for await (const [event] of on(events, /name=(.*)/.exec(fieldSelector)?.[1] ?? "pod", { signal })) yield event;
    },
  };
  let version = 1;
  async function send(name, { namespace = "shoot-a", labels = {}, type = "MODIFIED", ...fields }) {
    const metadata = { name, namespace, labels, uid: namespace + name, resourceVersion: String(++version) };
    events.emit(name, { type, object: { metadata, ...fields } });
    await nextTurn();
  }
  const settings = { ...defaults, port, interval: 0.2, minSampleGap: 0.01, tokenSecret: "token" };
  const targets = watchTargets({ kube, log, signal: t.signal, settings });
  await targets.synced;
  await nextTurn();
  const changes = async () =>
    (await register.getSingleMetric("spokewise_adapter_target_changes_total").get()).values[0].value;
  const status = { podIP: "127.0.0.1" };

  await send("ca", { data: encodeSecretData({ "ca.crt": ca }) });
  await send("token", { data: encodeSecretData({ token: "first\n" }) });
  await send("pod", { namespace: "elsewhere", status });
  await send("pod", {});
  await send("pod", { status });
  await send("pod", { status: { ...status, phase: "Running" } });
  assert.equal(await changes(), 2);
  await until("a rate", () => targets.ratesIn("shoot-a").length === 1);

  await send("pod", { status, labels: { new: "label" } });
  assert.deepEqual([await changes(), targets.ratesIn("shoot-a")[0].pod.labels], [3, { new: "label" }]);
  await send("token", { data: encodeSecretData({ token: "second" }) });
  await until("the new token", () => tokens.has("Bearer second"));
  await send("pod", { type: "DELETED" });
  await send("pod", {});
  assert.deepEqual([targets.ratesIn("shoot-a"), targets.ratesIn("elsewhere")], [[], []]);
});

test("only the aggregator is believed, and the cluster decides for its user", async (t) => {
  const reviews = [];
  const call = async ({ body: { spec } }) => (reviews.push(spec), { status: { allowed: spec.user === "hpa" } });
  const ratesIn = () => ["a", "b"].map((name) => ({ pod: { name, labels: { name } }, value: "1", ageMs: 0 }));
  const api = createApi({ metricName: "m", ratesIn, authorize: createAuthorizer({ call }) });
  const { server, trust } = createApiServer(await issue("adapter"), api, log);
  const port = await listen(t, server);
  const [proxy, stranger] = await Promise.all([authority(), authority()]);
  const trustOnly = (signer) => {
    const lists = { "allowed-names": "aggregator", "username-headers": "X-User", "extra-headers-prefix": "X-Extra-" };
    const data = Object.entries(lists).map(([key, value]) => [`requestheader-${key}`, JSON.stringify([value])]);
    trust(frontProxyIn({ data: { ...Object.fromEntries(data), "requestheader-client-ca-file": signer.ca } }));
  };
  async function ask(client, user, path = "pods/*/m", scope = "/namespaces/ns/") {
    const headers = { "x-user": user, "x-extra-a%2Fb": "c" };
    const tls = { ca, servername: "adapter", cert: client.certificate, key: client.key, agent: false };
    const url = `https://127.0.0.1:${port}/apis/custom.metrics.k8s.io/v1beta2${scope}${path}`;
    const { code, items, resources } = await json((await once(get(url, { headers, ...tls }), "response"))[0]);
    return code ?? resources?.map(({ name }) => name) ?? items.map(({ describedObject }) => describedObject.name);
  }
  const aggregator = await proxy.issue("aggregator", "client");
  assert.equal(await ask(aggregator, "hpa"), 401);
  trustOnly(proxy);
  for (const client of [{}, await proxy.issue("other", "client"), await stranger.issue("aggregator", "client")])
    assert.equal(await ask(client, "hpa"), 401);
  assert.equal(await ask(aggregator, "nobody"), 403);
  assert.deepEqual(await ask(aggregator, "system:kube-aggregator", "", ""), ["pods/m"]);
  assert.equal(await ask({}, "system:kube-aggregator", "", ""), 401);
  assert.deepEqual(await ask(aggregator, "hpa"), ["a", "b"]);
  assert.deepEqual(await ask(aggregator, "hpa", "pods/%2A/m?labelSelector=name%3Db&metricLabelSelector=x"), ["b"]);
  assert.equal(reviews.length, 2);
  assert.deepEqual([reviews[1].extra, reviews[1].resourceAttributes.namespace], [{ "a/b": ["c"] }, "ns"]);
  assert.deepEqual(await ask(aggregator, "hpa", "pods/a/m"), ["a"]);
  assert.deepEqual(await ask(aggregator, "hpa", "pods/a/unknown"), []);
  assert.equal(await ask(aggregator, "hpa", "pods/*/m?labelSelector=a+b"), 400);
  trustOnly(stranger);
  assert.equal(await ask(aggregator, "hpa"), 401);
});
