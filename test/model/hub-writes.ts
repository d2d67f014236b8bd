// Puts the model's addons on the hub.
import { addons, clusterAddons } from "../../shared/api/resources.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { manifestsAddon, until } from "../support/objects.ts";
import { isOn, policyOf, recordData, withContainers } from "./model.ts";
import { manifestOf, SHAPES } from "./shapes.ts";

/** Repeats a write until the API server has surely taken it. */
export const surely = (write) => until("an API server to take a write", () => write().then(() => true), 45_000);

function ruleFor(item) {
  const { kind, metadata } = manifestOf(item);
  const { recreate, strict } = item;
  const target = { kind, name: metadata.name };
  return recreate || strict ? [{ target, ...(recreate && { recreate }), ...(strict && { strict }) }] : [];
}

/** Writes the Addon with these items, which need not be the model's. `spoil` may change each one's manifest. */
export async function write({ hub }, addon, items, spoil = (_item, manifest) => manifest) {
  const objects = withContainers(items).map((item) => spoil(item, manifestOf(item)));
  const object = manifestsAddon(addon.name, objects, {
    clusterSelector: addon.zone ? { matchLabels: { zone: addon.zone } } : {},
    deletionPolicy: policyOf(addon.name),
    objectRules: items.flatMap(ruleFor),
  });
  await surely(async () => {
    addon.generation = (await hub.kube.apply(addons, object, { manager: "model" })).metadata.generation;
  });
}

/** Sends an addon as the model has it, which also corrects any mistake. */
export async function send(scene, addon) {
  const { hub, model, underFaults } = scene;
  const { name } = addon;
  if (!model.addons.has(name)) {
    await until(`an earlier ${name} to go`, async () => !(await hub.kube.get(addons, { name })), scene.timeoutMs);
    model.addons.set(name, addon);
  }
  for (const item of withContainers(addon.items).filter(({ shape }) => SHAPES[shape].holdsData)) {
    // Purge spares what an agent has picked up, which after a fault may be anything.
    if (underFaults) recordData(model, item, "Delete");
    recordData(model, item, policyOf(name));
  }
  addon.refusal = undefined;
  await write(scene, addon, addon.items);
}

export async function withdraw({ hub, model }, { name }) {
  model.addons.delete(name);
  await surely(() => hub.kube.delete(addons, { name }));
}

export async function correctMistakes(scene) {
  for (const addon of scene.model.addons.values()) {
    if (!addon.refusal) continue;
    scene.note(`${addon.name} is corrected`);
    await send(scene, addon);
  }
}

/** Throws unless a ClusterAddon's Applied condition is about the addon's last version, and has one of these reasons. */
export function assertReported(placement, { name, generation }, reasons) {
  const { reason, message } = findCondition(placement, "Applied") ?? {};
  const reported = placement?.status?.addonGeneration;
  if (reported === generation && reasons.includes(reason) && !placement.spec.removal) return;
  throw new Error(
    `${placement?.metadata.name ?? name} should be ${reasons.join(" or ")} at generation ${generation}, and is ${reason} at ${reported}: ${message}`,
  );
}

/** Waits until each spoke has been seen to report so, not necessarily all at once. */
export function untilReported({ hub, spokes, model, timeoutMs }, addon, reasons) {
  const reports = async (name) => {
    assertReported(await hub.kube.get(clusterAddons, { name }), addon, reasons);
    return true;
  };
  const placed = spokes.filter(({ name }) => isOn(model, addon, name));
  return Promise.all(placed.map(({ name }) => until("a report", () => reports(`${addon.name}.${name}`), timeoutMs)));
}
