import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { createBatcher, MAX_BATCH_SERIES } from "../../agent/addon-types/metrics/collector/batcher.ts";
import { labelOf, labelsOf, textOf } from "../../agent/addon-types/metrics/collector/labels.ts";
import { createProtobufParser } from "../../agent/addon-types/metrics/collector/protobuf-parser.ts";
import { REMEMBERED_SERIES } from "../../agent/addon-types/metrics/collector/recent-series.ts";
import { createRelabeler } from "../../agent/addon-types/metrics/collector/relabel.ts";
import { MAX_SERIES_BYTES } from "../../agent/addon-types/metrics/collector/series.ts";
import { createTextParser } from "../../agent/addon-types/metrics/collector/text-parser.ts";
import { checkRequest } from "../../hub/relay/sample-checker/check.ts";
import { uncompressSync } from "snappy";
import { decodeBlock, protobufPage, textPage } from "../support/metrics-formats.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const FORMATS = [
  { format: "text", createParser: createTextParser, toPage: (samples) => Buffer.from(textPage(samples)) },
  { format: "protobuf", createParser: createProtobufParser, toPage: protobufPage },
];

const awkward = fc.constantFrom(...Array.from('\\"\n\r\t {}=,#n_a1é😀\uFF5E'));
const text = (minLength) => fc.oneof(fc.string({ unit: awkward, minLength }), fc.string({ unit: "binary", minLength }));
const name = fc.oneof(fc.stringMatching(/^[a-z][a-z0-9_]{0,8}$/), text(1));
const sample = fc.record(
  {
    labels: fc.tuple(name, fc.array(fc.tuple(name, text(0)), { maxLength: 5 })).map(([__name__, pairs]) => ({
      __name__,
      ...Object.fromEntries(pairs),
    })),
    value: fc.oneof(fc.double(), fc.constantFrom(NaN, Infinity, -Infinity, 0)),
    timestampMs: fc.option(fc.integer({ min: 0, max: 2 ** 42 }), { nil: undefined }),
  },
  { noNullPrototype: true },
);
const samples = fc.array(sample, { maxLength: 8 });
const chunkSizes = fc.array(fc.integer({ min: 1, max: 50 }), { minLength: 1 });

const decode = (span) => Buffer.from(textOf(span), "latin1").toString();
const toPairs = (labels) => labels.map(({ name, value }) => [decode(name), decode(value)]);
const fromLabels = (labels) => Object.fromEntries(toPairs(labels));

function parse(createParser, page, sizes = [65_536], relabel = (labels) => labels) {
  const found = [];
  const parser = createParser({
    add: (labels, value, timestampMs) => found.push({ labels: fromLabels(relabel(labels)), value, timestampMs }),
    drop: (reason) => found.push(reason),
  });
  for (let at = 0, turn = 0; at < page.length; turn++)
    parser.push(page.subarray(at, (at += sizes[turn % sizes.length])));
  parser.end();
  return found;
}

for (const { format, createParser, toPage } of FORMATS) {
  test(`${format}: any samples are read back, wherever the chunks end`, async () => {
    const property = fc.property(samples, chunkSizes, (written, sizes) => {
      assert.deepEqual(parse(createParser, toPage(written), sizes), written);
    });
    await fc.assert(property, SEEDED);
  });

  test(`${format}: series of any length are read back from chunks of any length`, async () => {
    const lengths = (min) => fc.array(fc.integer({ min, max: 6000 }), { minLength: 1 });
    const property = fc.property(lengths(0), lengths(1), (labelLengths, sizes) => {
      const written = labelLengths.map((length, value) => ({
        labels: { __name__: `m${length % 2}`, long: "".padEnd(length, "0123456") },
        value,
        timestampMs: 1,
      }));
      assert.deepEqual(parse(createParser, toPage(written), sizes), written);
    });
    await fc.assert(property, SEEDED);
  });

  test(`${format}: series that share names and labels, or nearly, each get their own`, async () => {
    const word = fc.constantFrom("a", "ab", "abcde", "abcdf", "_id", "cluster");
    const similar = fc.record({
      __name__: word,
      others: fc.dictionary(word, fc.oneof(word, fc.constantFrom("", '"'))),
    });
    const cluster = { name: "edge", id: "id", type: "", hosted: { a: "guest" } };
    const newRelabeler = () => createRelabeler(cluster, { ab: "renamed" });
    const property = fc.property(fc.array(similar, { maxLength: 30 }), fc.double(), (all, value) => {
      const written = all.map(({ __name__, others }) => ({ labels: { __name__, ...others }, value, timestampMs: 1 }));
      const expected = written.map((each) => ({ ...each, labels: fromLabels(newRelabeler()(labelsOf(each.labels))) }));
      assert.deepEqual(parse(createParser, toPage(written), [200], newRelabeler()), expected);
    });
    await fc.assert(property, SEEDED);
  });

  test(`${format}: a page that is cut inside a sample fails`, async () => {
    const property = fc.property(sample, fc.nat(), (written, cut) => {
      const page = toPage([written]);
      assert.throws(() => parse(createParser, page.subarray(0, 1 + (cut % (page.length - 1)))));
    });
    await fc.assert(property, SEEDED);
  });

  test(`${format}: a damaged page gives the same samples or a plain error, whatever the chunks`, async () => {
    const damage = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 3 });
    const outcome = (page, sizes) => {
      try {
        return parse(createParser, page, sizes);
      } catch (error) {
        assert.equal(error.constructor, Error);
        return "refused";
      }
    };
    const property = fc.property(samples, damage, chunkSizes, (written, changes, sizes) => {
      const page = toPage(written);
      for (const [at, byte] of changes) page[at % page.length] = byte;
      assert.deepEqual(outcome(page, sizes), outcome(page));
    });
    await fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });

  test(`${format}: a long label is kept, and an overlong series costs only itself`, () => {
    const withLabel = (long) => ({ labels: { __name__: "a", long }, value: 1, timestampMs: 1 });
    const [long, overlong, short] = ['"\\'.repeat(200_000), "x".repeat(3 * MAX_SERIES_BYTES), "x"].map(withLabel);
    assert.deepEqual(parse(createParser, toPage([long, overlong, short])), [long, "too_long", short]);
  });
}

test("text: comments, blank lines, spaces, CRLF and a trailing comma are read", () => {
  const page = '# HELP a "x\r\n\r\n a:b 1e3 5\r\nc { d = "\\t" , } -inf\t-7 \n{__name__="e"} nan\n';
  assert.deepEqual(parse(createTextParser, Buffer.from(page)), [
    { labels: { __name__: "a:b" }, value: 1000, timestampMs: 5 },
    { labels: { __name__: "c", d: "\\t" }, value: -Infinity, timestampMs: -7 },
    { labels: { __name__: "e" }, value: NaN, timestampMs: undefined },
  ]);
});

test("text: a malformed line is quoted in the error", () => {
  for (const line of ["<html>", "a", "a1", "a-1", 'a{b="c"', "a{b} 1", '{b="c"} 1', "a one", "a 1 2 3", 'a{"b"} 1']) {
    assert.throws(
      () => parse(createTextParser, Buffer.from(`${line}\n`)),
      ({ message }) => message.endsWith(line),
      line,
    );
  }
});

test("whatever the collector sends passes the hub's check, and decodes to what was read", async () => {
  const relabel = createRelabeler({ name: "edge", id: "id", type: "" }, {});
  const blocks = [];
  const batcher = createBatcher((block) => blocks.push(block));
  const property = fc.asyncProperty(sample, async ({ labels, value, timestampMs = 0 }) => {
    batcher.beginCycle();
    batcher.add(relabel(labelsOf({ ...labels, cluster: "other", managementcluster: "other" })), value, timestampMs);
    batcher.flush();
    const block = blocks.pop();
    const kept = Object.fromEntries(Object.entries(labels).filter(([, content]) => content));
    assert.deepEqual(decodeBlock(block), [
      { labels: { ...kept, cluster: "edge", clusterID: "id" }, value, timestampMs },
    ]);
    assert.equal(checkRequest(uncompressSync(block), "edge", 2 ** 42), 1);
  });
  await fc.assert(property, { ...SEEDED, numRuns: 150 });
});

test("labels are forced, renamed, removed and made unique", () => {
  const relabel = createRelabeler({ name: "edge", id: "id", type: "SNO" }, { old: "new" });
  const source = {
    __name__: "old",
    Z: "old",
    _id: "x",
    prometheus: "p",
    prometheus_replica: "r",
    managed_cluster: "m",
  };
  assert.deepEqual(
    toPairs(relabel([...labelsOf(source), labelOf("Z", "again")])),
    Object.entries({ Z: "old", __name__: "new", _id: "x", cluster: "edge", clusterID: "id", clusterType: "SNO" }),
  );
});

test("a hosted cluster's series take its name, and an unknown ID fails nothing", () => {
  const relabel = createRelabeler({ name: "edge", id: "id", type: "", hosted: { one: "guest" } }, {});
  const management = { managementcluster: "edge", managementclusterID: "id" };
  const labelsFor = (_id) => fromLabels(relabel(labelsOf({ __name__: "up", _id })));
  assert.deepEqual(labelsFor("one"), { __name__: "up", cluster: "guest", clusterID: "one", ...management });
  assert.deepEqual(labelsFor("two"), { __name__: "up", cluster: "two", clusterID: "two", ...management });
});

test("batches are bounded, no series is taken for another, and a recent duplicate is dropped", () => {
  const sizes = [];
  const batcher = createBatcher((_, series) => sizes.push(series));
  const add = (index) => batcher.add([labelOf("pod", String(index))], 1, 1);
  const total = 2 * REMEMBERED_SERIES + MAX_BATCH_SERIES;
  for (let index = 0; index < total; index++) add(index);
  assert.deepEqual(sizes, Array(total / MAX_BATCH_SERIES).fill(MAX_BATCH_SERIES));
  assert.deepEqual([total - 1, total - REMEMBERED_SERIES].map(add), ["duplicate", "duplicate"]);
  batcher.beginCycle();
  assert.equal(add(total - 1), undefined);
});
