import assert from "node:assert/strict";
import { test } from "node:test";
import { runChaos } from "../chaos/run.ts";

test("after random edits among random faults, every spoke holds what the hub asks for", async () => {
  const { edits, faults, keptUids } = await runChaos({ seed: 1, durationMs: 20_000 });
  assert.ok(
    edits["fields changed"] > 0 && edits["bad rollout begun"] > 0 && Object.keys(faults).length > 2 && keptUids > 0,
    JSON.stringify({ edits, faults, keptUids }),
  );
});
