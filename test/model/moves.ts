// Edits in which objects pass from one addon to another.
import { anyAddon, hasRoom, newAddon } from "./edits.ts";
import { correctMistakes, send, untilReported, withdraw } from "./hub-writes.ts";
import { withContainers } from "./model.ts";
import { keyOfItem } from "./shapes.ts";

const ORDERS = { "giver first": [2], "taker first": [1], "after the conflict": [1] };

/** For a move that the agent is bound to make in place. */
function passPromises({ model }, items, giver, taker) {
  for (const promises of model.promises.values()) {
    for (const item of withContainers(items)) {
      const holders = promises.get(keyOfItem(item))?.holders;
      if (holders?.includes(giver.name)) holders.push(taker.name);
    }
  }
}

/** A giver that keeps nothing is deleted. */
async function move(scene, items, giver, taker) {
  const { random, underFaults } = scene;
  const order = random.deal(ORDERS);
  scene.note(`${items.map(({ name }) => name).join(", ")} from ${giver.name} to ${taker.name}, ${order}`);

  function take() {
    taker.items.push(...items);
    return send(scene, taker);
  }
  function give() {
    giver.items = giver.items.filter((item) => !items.includes(item));
    return giver.items.length > 0 ? send(scene, giver) : withdraw(scene, giver);
  }

  if (order !== "after the conflict") {
    // A fault can hold the taker's edit back for longer than the agent waits.
    if (!underFaults) passPromises(scene, items, giver, taker);
    for (const step of order === "giver first" ? [give, take] : [take, give]) await step();
    return;
  }
  // A spoke that skipped to a mistake may still hold, for that addon, something that the taker needs.
  if (underFaults) await correctMistakes(scene);
  passPromises(scene, items, giver, taker);
  await take();
  // Under faults the taker may not have let go of these yet, and be waiting to pass others to the giver.
  await untilReported(scene, taker, underFaults ? ["Conflict", "Applied", "Waiting"] : ["Conflict"]);
  await give();
  await untilReported(scene, taker, ["Applied"]);
}

async function moveObject(scene) {
  const giver = anyAddon(scene, ({ items }) => items.length > 1);
  const taker = anyAddon(scene, (addon) => addon !== giver);
  if (!giver) return false;
  await move(scene, [scene.random.pick(giver.items)], giver, taker);
}

async function swapObjects(scene) {
  const one = anyAddon(scene);
  const other = anyAddon(scene, (addon) => addon !== one);
  const [given, taken] = [one.items.pop(), other.items.pop()];
  scene.note(`${given.name} of ${one.name} for ${taken.name} of ${other.name}`);
  one.items.unshift(taken);
  other.items.unshift(given);
  if (!scene.underFaults) {
    passPromises(scene, [given], one, other);
    passPromises(scene, [taken], other, one);
  }
  await send(scene, one);
  await send(scene, other);
}

async function renameAddon(scene) {
  const giver = anyAddon(scene);
  await move(scene, giver.items, giver, { ...newAddon(scene), zone: giver.zone });
}

async function splitAddon(scene) {
  const giver = anyAddon(scene, ({ items }) => items.length > 3);
  if (!giver || !hasRoom(scene)) return false;
  await move(scene, giver.items.slice(0, 2), giver, { ...newAddon(scene), zone: giver.zone });
}

export const MOVES = {
  "object moved": [3, moveObject],
  "objects swapped": [1, swapObjects],
  "addon renamed": [1, renameAddon],
  "addon split": [1, splitAddon],
};
