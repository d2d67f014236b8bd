import assert from "node:assert/strict";
import { test } from "node:test";
import { runModel, STEPS } from "../model/run.ts";

// For other seeds and longer runs: npm run chaos -- --seed N --steps S
test("after each random edit, mistake, move or edit by hand, the spoke equals a fresh install", async () => {
  const counts = await runModel({ seed: 3, steps: 74 });
  assert.deepEqual(
    Object.keys(STEPS).filter((kind) => !counts[kind]),
    [],
    "the seed no longer takes every kind of step; choose another",
  );
});
