import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { toYaml } from "../../hub/cli/terminal.ts";
import { cutToDepth, depthFlaw, MAX_DEPTH, parseJson } from "../../shared/json.ts";

const nested = (depth, core = "1") => `${'{"a":'.repeat(depth)}${core}${"}".repeat(depth)}`;

test("any integer comes back as it was written, among any other JSON", async () => {
  const lookalike = fc.constantFrom('":9007199254740993,', "\\", "9007199254740993", 0.1234567890123456, 1e21, -1e-7);
  await fc.assert(
    fc.property(fc.bigInt(), fc.array(fc.oneof(fc.jsonValue(), lookalike)), (integer, others) => {
      const text = `{"__proto__":${integer},"list":[${JSON.stringify(others)},${integer}]}`;
      assert.equal(JSON.stringify(parseJson(text)), text);
    }),
    { seed: 1, numRuns: 500 },
  );
  assert.deepEqual(parseJson("[9007199254740991, -9007199254740991]"), [2 ** 53 - 1, 1 - 2 ** 53]);
  assert.equal(toYaml(parseJson('{"a": [ 9007199254740993 ]}')), "a:\n  - 9007199254740993\n");
});

test("data of any depth can be read, and once it is cut, written; it is still too deep", () => {
  const [deep, large] = parseJson(`[${nested(9000)},9007199254740993]`);
  assert.equal(JSON.stringify(large), "9007199254740993");
  assert.match(depthFlaw(parseJson(JSON.stringify(cutToDepth(deep))), "spec"), /^spec\.a\.a.* limit of 200 levels/);
  const deepest = parseJson(nested(MAX_DEPTH));
  assert.equal(depthFlaw(deepest, "spec"), undefined);
  assert.ok(depthFlaw({ deepest }, "spec"));
});
