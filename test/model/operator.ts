// A random operator, who keeps the model in step with what it does.
import { EDITS, install, STEADY } from "./edits.ts";
import { HAND_EDITS } from "./hand-edits.ts";
import { ITEM_SHAPES, newItem } from "./items.ts";
import { MISTAKES } from "./mistakes.ts";
import { createModel, reviewPromises } from "./model.ts";
import { MOVES } from "./moves.ts";
import { seededRandom } from "./random.ts";

export const ALL_EDITS = { ...EDITS, ...MOVES, ...MISTAKES, ...HAND_EDITS };

/**
 * What every edit works on. `underFaults` says that spokes may lag and skip versions, so that less can be predicted;
 * otherwise the fleet must settle after each step.
 */
export function createScene({ hub, spokes }, { seed, underFaults }) {
  const steps = [{ kind: "start", notes: [] }];
  return {
    hub,
    spokes,
    seed,
    underFaults,
    timeoutMs: underFaults ? 90_000 : 45_000,
    random: seededRandom(`edits ${seed}`),
    model: createModel(spokes.map(({ name }) => name)),
    steps,
    note: (text) => void steps.at(-1).notes.push(text),
  };
}

/** Installs the steady addon with an object of every shape, and the same again between three others. */
export async function begin(scene) {
  const itemsOf = (shapes) => shapes.map((shape) => newItem(scene, shape));
  await install(scene, { name: STEADY, items: itemsOf(ITEM_SHAPES) });
  for (const [index, name] of ["a", "b", "purged-a"].entries())
    await install(scene, { name, items: itemsOf(ITEM_SHAPES.filter((_, position) => position % 3 === index)) });
}

/** Makes one of these edits, and returns its kind. */
export async function step(scene, edits) {
  for (;;) {
    const kind = scene.random.deal(edits);
    scene.steps.push({ kind, notes: [] });
    if ((await edits[kind][1](scene)) !== false) {
      reviewPromises(scene.model);
      return kind;
    }
    scene.steps.pop();
  }
}

/** Adds to a failure what it takes to understand and repeat it. */
export function withHistory({ seed, steps }, error) {
  const lines = steps.map(({ kind, notes }, index) => `${index}. ${kind}: ${notes.join("\n     ")}`);
  return new Error(`${lines.join("\n")}\n\nSeed ${seed} failed at step ${steps.length - 1}: ${error.message}`, {
    cause: error,
  });
}
