import { startFleet } from "../support/fleet.ts";
import { deleteState, restartContainer } from "./agent-faults.ts";
import { createCheck } from "./check.ts";
import { correctMistakes } from "./hub-writes.ts";
import { ALL_EDITS, begin, createScene, step, withHistory } from "./operator.ts";

async function restartAgent({ spokes: [spoke] }, whileDown = async () => {}) {
  await spoke.agent.stop("SIGKILL");
  await whileDown();
  await restartContainer(spoke);
}

/** With its state, an agent loses the version that runs behind a refused one. */
async function loseState(scene) {
  if ([...scene.model.addons.values()].some(({ refusal }) => refusal)) return false;
  // Purge spares the data that the agent finds again.
  for (const { policies } of scene.model.data.values()) policies.add("Delete");
  await restartAgent(scene, () => deleteState(scene.hub, scene.spokes[0]));
}

export const STEPS = {
  ...ALL_EDITS,
  "agent restarted": [2, restartAgent],
  "state Secrets deleted": [1, ({ hub, spokes: [spoke] }) => deleteState(hub, spoke)],
  "state Secrets lost while the agent is down": [1, loseState],
};

/** Takes random steps, and throws unless the spoke equals a fresh install after each. Returns how often each was taken. */
export async function runModel({ seed, steps, onStep = (_number, _kind) => {} }) {
  await using cleanup = new AsyncDisposableStack();
  const fleet = cleanup.adopt(await startFleet({ handoverWait: "2s" }), (running) => running.stop());
  const scene = createScene(fleet, { seed, underFaults: false });
  const check = await createCheck(scene);
  const counts = {};
  try {
    await begin(scene);
    await check();
    for (let number = 1; number <= steps; number++) {
      const kind = await step(scene, STEPS);
      await check();
      counts[kind] = (counts[kind] ?? 0) + 1;
      onStep(number, kind);
    }
    await correctMistakes(scene);
    await check();
  } catch (error) {
    throw withHistory(scene, error);
  }
  return counts;
}
