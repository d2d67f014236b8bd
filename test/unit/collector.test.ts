import assert from "node:assert/strict";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { register } from "@prometheus-io/client";
import { createTriggers, LINGER_MS } from "../../agent/addon-types/metrics/collector/collect-rules.ts";
import { freePort } from "../../deploy/sandbox/free-port.ts";
import { waitFor } from "../../shared/wait.ts";
import { collectorConfig, runCollector } from "../support/collector.ts";
import { decodeBlock, Family, PROTOBUF_TYPE, protobufPage, textPage } from "../support/metrics-formats.ts";
import { folderWith, serve, startNodeExporter, startPrometheus, testIdentity } from "../support/metrics-programs.ts";

const ONE_CYCLE = { intervalMs: 3_600_000 };
const OWN = { cluster: "edge", clusterID: "edge-id" };
const [source, store] = await Promise.all([startPrometheus({ after }), startPrometheus({ after })]);

const sampleOf = (__name__, labels = {}, value = 1, timestampMs = Date.now()) => ({
  labels: { __name__, ...labels },
  value,
  timestampMs,
});
const forwarded = (sample, labels = OWN) => ({ ...sample, labels: { ...sample.labels, ...labels } });
const named = (...names) => names.map((name) => `{__name__="${name}"}`);
const servePage = (t, page) => serve(t, (request, response) => response.end(page(request)));

/** A receiver that notes every request, and answers as `answer` says. */
async function startReceiver(t, answer = () => [204]) {
  const requests = [];
  const url = await serve(t, ({ headers }, response, body) => {
    const [status, answerHeaders] = answer(requests.length);
    requests.push({ headers, status, at: performance.now(), samples: decodeBlock(body) });
    response.writeHead(status, answerHeaders).end(status === 204 ? "" : "no, thanks");
  });
  return {
    url,
    requests,
    accepted: () => requests.filter(({ status }) => status === 204).flatMap(({ samples }) => samples),
  };
}

/** A source whose every page has one sample, valued by the page's number. */
async function startCountingSource(t) {
  const served = [];
  const url = await servePage(t, () => textPage([sampleOf("page", {}, served.push(served.length) - 1)]));
  return { url, served };
}

async function droppedDuring(reason, work) {
  const count = async () =>
    (await register.getSingleMetric("forward_series_dropped_total").get()).values.find(
      ({ labels }) => labels.reason === reason,
    )?.value ?? 0;
  const before = await count();
  await work();
  return (await count()) - before;
}

describe("with real Prometheus at both ends", () => {
  test("every allowlisted series arrives with its value and time, and no other", async (t) => {
    const scrape_configs = [
      { job_name: "node", scrape_interval: "1s", static_configs: [{ targets: [await startNodeExporter(t)] }] },
    ];
    const scraping = await startPrometheus(t, {
      config: { global: { external_labels: { prometheus: "k8s" } }, scrape_configs },
    });
    await waitFor("a scrape", async () => (await scraping.samples("node_load5")).length > 0);
    await scraping.write(
      [NaN, Infinity, -Infinity, 0.1].map((value) => sampleOf("odd", { text: `é"\\\n${value}` }, value)),
    );
    const selectors = [
      ...named("odd", "up", "node_cpu_seconds_total"),
      '{__name__=~"node_memory_.*"}',
      '{mode="idle"}',
    ];
    const cluster = { name: "real", id: "real-id", type: "" };
    await runCollector(
      t,
      collectorConfig(scraping.url, store.writeUrl, { ...ONE_CYCLE, selectors, cluster, workers: 99 }),
    ).reports("ForwardSuccessful");

    const atSource = await scraping.samples('{__name__=~"odd|up|node_cpu_seconds_total|node_memory_.*"}');
    const expected = atSource.map((sample) => forwarded(sample, { cluster: "real", clusterID: "real-id" }));
    const stored = await store.samples('{cluster="real"}');
    const seriesOf = (samples) =>
      new Set(samples.map(({ labels }) => JSON.stringify(labels, Object.keys(labels).sort())));
    assert.ok(stored.length > 30);
    assert.deepEqual(seriesOf(stored), seriesOf(expected));
    assert.partialDeepStrictEqual(new Set(expected), new Set(stored));
  });

  test("renames and recording rules arrive under their new names", async (t) => {
    await source.write([sampleOf("before", { pod: "a" }, 2), sampleOf("before", { pod: "b" }, 3)]);
    const recordingRules = [
      { record: "made:sum", expr: "sum(before)" },
      { record: "made:copy", expr: 'before{pod="a"}' },
      { record: "made:scalar", expr: "7" },
    ];
    const changes = {
      ...ONE_CYCLE,
      selectors: ['{__name__="before",pod="b"}'],
      renames: { before: "made:renamed" },
      recordingRules,
    };
    await runCollector(t, collectorConfig(source.url, store.writeUrl, changes)).reports("ForwardSuccessful");
    const stored = await store.samples('{__name__=~"made:.*|before"}');
    assert.deepEqual(Object.fromEntries(stored.map(({ labels, value }) => [labels.__name__, value])), {
      "made:copy": 2,
      "made:renamed": 3,
      "made:scalar": 7,
      "made:sum": 5,
    });
  });

  test("a selector or rule that the source refuses is named, and the rest arrives", async (t) => {
    await source.write([sampleOf("first"), sampleOf("last")]);
    const selectors = [...named("first"), '{job=~"("}', ...named("last")];
    const recordingRules = [{ record: "range", expr: "first[1m]" }];
    const { message } = await runCollector(
      t,
      collectorConfig(source.url, store.writeUrl, { selectors, recordingRules }),
    ).reports("ForwardFailed");
    assert.match(message, /refuses the selector \{job=~"\("\}.*The recording rule range failed: it gives a matrix/);
    assert.equal((await store.samples('{__name__=~"first|last"}')).length, 2);
  });

  test("a collect rule forwards the series that its result names, as text", async (t) => {
    const pod = 'we"ird.*';
    await source.write([
      sampleOf("pressure", { pod }),
      ...[pod, 'we"irdo'].map((name) => sampleOf("detail", { pod: name })),
    ]);
    const collectRules = [
      { name: "hot", expr: "pressure > 0", forMs: 300, selectors: ['{__name__="detail",pod=~"{{ $labels.pod }}"}'] },
    ];
    runCollector(t, collectorConfig(source.url, store.writeUrl, { selectors: [], collectRules }));
    const stored = await waitFor(
      "the rule to fire",
      async () => (await store.samples("detail")).length > 0 && store.samples("detail"),
    );
    assert.deepEqual(
      stored.map(({ labels }) => labels.pod),
      [pod],
    );
  });

  test("a source is verified, and gets the client certificate", async (t) => {
    const tls = await testIdentity(["127.0.0.1"]);
    const web = {
      tls_server_config: {
        cert_file: "cert",
        key_file: "key",
        client_ca_file: "ca",
        client_auth_type: "RequireAndVerifyClientCert",
      },
    };
    const { url } = await startPrometheus(t, { files: { ...tls, "web.yml": JSON.stringify(web) }, tls });
    const collector = runCollector(
      t,
      collectorConfig(url, store.writeUrl, { source: { url, tls: { ...tls, ca: undefined } } }),
    );
    assert.match((await collector.reports("ForwardFailed")).message, /unable to verify/);
    collector.configure(collectorConfig(url, store.writeUrl, { revision: "second", source: { url, tls } }));
    await collector.reports("ForwardSuccessful");
  });
});

describe("reading", () => {
  test("a page over the size limit fails, naming the field and the limit", async (t) => {
    const receiver = await startReceiver(t);
    const url = await servePage(t, () => textPage([sampleOf("up")]).padEnd(2048, "\n"));
    const { message } = await runCollector(
      t,
      collectorConfig(url, receiver.url, { scrapeSizeLimitBytes: 1024 }),
    ).reports("ForwardFailed");
    assert.match(message, /scrapeSizeLimitBytes, which is 1024 bytes/);
  });

  test("a page that is cut off fails, and its half line is not sent", async (t) => {
    const receiver = await startReceiver(t);
    const url = await servePage(t, () => textPage([sampleOf("whole"), sampleOf("half")]).slice(0, -1));
    assert.match(
      (await runCollector(t, collectorConfig(url, receiver.url)).reports("ForwardFailed")).message,
      /cut off/,
    );
    assert.deepEqual(new Set(receiver.accepted().map(({ labels }) => labels.__name__)), new Set(["whole"]));
  });

  test("a native histogram counts as unsupported, and the gauge beside it arrives", async (t) => {
    const receiver = await startReceiver(t);
    const gauge = sampleOf("gauge");
    const histogram = Family.encodeDelimited({
      name: "latency",
      type: 4,
      metric: [{ histogram: { count: 1, schema: 3 }, time: Date.now() }],
    }).finish();
    const url = await serve(t, (_, response) =>
      response.setHeader("content-type", PROTOBUF_TYPE).end(Buffer.concat([histogram, protobufPage([gauge])])),
    );
    const cycle = () => runCollector(t, collectorConfig(url, receiver.url, ONE_CYCLE)).reports("ForwardSuccessful");
    assert.equal(await droppedDuring("unsupported", cycle), 1);
    assert.deepEqual(receiver.accepted(), [forwarded(gauge)]);
  });

  test("samples without a time, too old or twice are dropped, and one from the future is clamped", async (t) => {
    const receiver = await startReceiver(t);
    const start = Date.now();
    const page = textPage([
      { labels: { __name__: "timeless" }, value: 1 },
      sampleOf("old", {}, 1, start - 25 * 3_600_000),
      sampleOf("early", {}, 1, start + 3_600_000),
      ...["a", "b"].map((prometheus_replica) => sampleOf("twice", { prometheus_replica })),
    ]);
    await runCollector(t, collectorConfig(await servePage(t, () => page), receiver.url, ONE_CYCLE)).reports(
      "ForwardSuccessful",
    );
    assert.deepEqual(
      receiver.accepted().map(({ labels }) => labels.__name__),
      ["early", "twice"],
    );
    assert.ok(receiver.accepted().every(({ timestampMs }) => timestampMs >= start && timestampMs <= Date.now()));
  });

  test("the token is read anew each cycle, and never sent to another Prometheus", async (t) => {
    const dir = folderWith({ token: "first\n" });
    let authorization;
    const url = await servePage(t, ({ headers }) => void (authorization = headers.authorization ?? "none"));
    const collector = runCollector(t, collectorConfig(url, url, { source: { url, useServiceAccount: true } }), { dir });
    await waitFor("the first token", () => authorization === "Bearer first");
    writeFileSync(join(dir, "token"), "second");
    await waitFor("the second token", () => authorization === "Bearer second");
    collector.configure(collectorConfig(url, url, { revision: "second" }));
    await waitFor("no token", () => authorization === "none");
  });

  test("selectors are dealt round-robin, and one worker's third failure in a row is reported", async (t) => {
    const shares = [];
    const url = await serve(t, (request, response) => {
      const share = new URL(request.url, url).searchParams.getAll("match[]");
      shares.push(share);
      response.writeHead(share.length === 1 ? 403 : 200).end();
    });
    const collector = runCollector(t, collectorConfig(url, url, { workers: 2, selectors: named("a", "b", "c") }));
    await collector.reports("ForwardFailed");
    assert.deepEqual(new Set(shares.slice(0, 2)), new Set([named("a", "c"), named("b")]));
    assert.equal(shares.filter((share) => share.length === 1).length, 2 + collector.statuses.length);
  });

  test("a source that never answers fails at the end of the interval", async (t) => {
    const url = await serve(t, () => {});
    assert.match(
      (await runCollector(t, collectorConfig(url, url)).reports("ForwardFailed")).message,
      /longer than the interval/,
    );
  });
});

describe("delivery", () => {
  test("a receiver gets the remote-write 1.0 headers and one snappy block", async (t) => {
    const receiver = await startReceiver(t);
    await runCollector(t, collectorConfig((await startCountingSource(t)).url, receiver.url, ONE_CYCLE)).reports(
      "ForwardSuccessful",
    );
    const [{ headers, samples }] = receiver.requests;
    assert.partialDeepStrictEqual(headers, {
      "content-type": "application/x-protobuf",
      "content-encoding": "snappy",
      "x-prometheus-remote-write-version": "0.1.0",
    });
    assert.match(headers["user-agent"], /^spokewise\//);
    assert.equal(samples.length, 1);
  });

  test("after 429 with Retry-After: 2, the same batch comes no sooner than 2 s later", async (t) => {
    const receiver = await startReceiver(t, (count) => (count === 0 ? [429, { "retry-after": "2" }] : [204]));
    await runCollector(t, collectorConfig((await startCountingSource(t)).url, receiver.url, ONE_CYCLE)).reports(
      "ForwardSuccessful",
    );
    const [first, second] = receiver.requests;
    assert.deepEqual(second.samples, first.samples);
    assert.ok(second.at - first.at >= 2000);
  });

  for (const status of [400, 409, 501]) {
    test(`${status} is reported and not retried, and later batches still go`, async (t) => {
      const receiver = await startReceiver(t, () => [status]);
      const { url } = await startCountingSource(t);
      const { message } = await runCollector(t, collectorConfig(url, receiver.url)).reports("ForwardFailed");
      assert.match(message, new RegExp(`HTTP ${status}: no, thanks`));
      assert.deepEqual(
        receiver.requests.slice(0, 3).map(({ samples }) => samples[0].value),
        [0, 1, 2],
      );
    });
  }

  test("what was read while the receiver was away goes first and in order, also after a restart", async (t) => {
    const { url, served } = await startCountingSource(t);
    const dir = folderWith();
    const stranded = runCollector(t, collectorConfig(url, `http://127.0.0.1:${await freePort()}`), { dir });
    assert.match((await stranded.reports("ForwardFailed")).message, /ECONNREFUSED/);
    await waitFor(
      "twelve cycles",
      () => readdirSync(join(dir, "spool")).length >= 12 && stranded.stop().then(() => true),
    );
    const spooled = readdirSync(join(dir, "spool")).length;

    const receiver = await startReceiver(t, (count) => [count === 3 ? 503 : 204]);
    await runCollector(t, collectorConfig(url, receiver.url, ONE_CYCLE), { dir }).reports("ForwardSuccessful");
    assert.deepEqual(
      receiver.accepted().map(({ value }) => value),
      [...served.slice(0, spooled), served.at(-1)],
    );
    assert.deepEqual(readdirSync(join(dir, "spool")), []);
  });

  test("a full spool drops its oldest batches, and says so", async (t) => {
    const { url } = await startCountingSource(t);
    const dir = folderWith();
    const receiver = await startReceiver(t, () => [503]);
    const collector = runCollector(t, collectorConfig(url, receiver.url, { spoolBytes: 8192 }), { dir });
    assert.match((await collector.reports("ForwardFailed")).message, /HTTP 503.*The spool is full.*spool\.size/);
    const kept = readdirSync(join(dir, "spool")).map((file) => parseInt(file));
    assert.equal(kept.length, 2);
    assert.ok(!kept.includes(1));
  });

  test("a new URL takes effect at once, for what is spooled too", async (t) => {
    const { url } = await startCountingSource(t);
    const [busy, good] = [await startReceiver(t, () => [429, { "retry-after": "300" }]), await startReceiver(t)];
    const collector = runCollector(t, collectorConfig(url, busy.url, ONE_CYCLE));
    await waitFor("the first attempt", () => busy.requests.length > 0);
    collector.configure(collectorConfig(url, good.url, { ...ONE_CYCLE, revision: "second" }));
    assert.equal((await collector.reports("ForwardSuccessful")).revision, "second");
    assert.deepEqual(
      good.accepted().map(({ value }) => value),
      [0, 1],
    );
  });

  test("a proxy is used for the receiver, and not for the source", async (t) => {
    const asked = [];
    const proxy = {
      url: await serve(t, (request, response) => response.end(void asked.push(request.url))),
      noProxy: "",
    };
    const { url } = await startCountingSource(t);
    await runCollector(
      t,
      collectorConfig(url, "", { ...ONE_CYCLE, receiver: { direct: { url: store.writeUrl, proxy } } }),
    ).reports("ForwardSuccessful");
    assert.deepEqual(asked, [store.writeUrl]);
  });
});

test("a collect rule fires once its result has lasted, and until it has been gone for 15 minutes", () => {
  const rule = { name: "hot", expr: "x", forMs: 120_000, selectors: ["{a}"] };
  const triggers = createTriggers();
  const firesAt = (nowMs, isPresent) => {
    triggers.setRules([{ ...rule }]);
    triggers.observe(rule, isPresent ? [{}] : [], nowMs);
    return triggers.selectors().length > 0;
  };
  assert.deepEqual(
    [firesAt(0, true), firesAt(60_000, false), firesAt(120_000, true), firesAt(239_999, true)],
    [false, false, false, false],
  );
  assert.deepEqual(
    [firesAt(240_000, true), firesAt(239_999 + LINGER_MS, false), firesAt(240_000 + LINGER_MS, false)],
    [true, true, false],
  );
});
