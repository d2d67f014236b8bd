// Edits on the hub that a spoke must accept. One that returns false had nothing to work on, and has done nothing.
import { send, withdraw } from "./hub-writes.ts";
import { changesOf, describeChange, newItem, newName } from "./items.ts";
import { forget, isMadeAgain, itemsOf, usersOf } from "./model.ts";

/** This addon keeps its objects and its clusters, so one of every shape stays wanted from first to last. */
export const STEADY = "steady";
const NAMES = ["a", "b", "c", "d", "e", "purged-a", "purged-b"];
const MIN_ADDONS = 3;
const MAX_ADDONS = 6;
const MAX_ITEMS = 8;

/** Any but the steady one. */
export const anyAddon = ({ model, random }, isFit = (_addon) => true) =>
  random.pick([...model.addons.values()].filter((addon) => addon.name !== STEADY && isFit(addon)));

/** An item with the addon that lists it, or nothing. A shared one is left out, since its users must list it alike. */
export function anyItem({ model, random }, isFit = (_item, _addon) => true) {
  const all = [...model.addons.values()].flatMap((addon) => itemsOf([addon]).map((item) => ({ addon, item })));
  return random.pick(all.filter(({ addon, item }) => usersOf(model, item).length === 1 && isFit(item, addon))) ?? {};
}

export function newAddon({ model, random }, items = []) {
  return { name: random.pick(NAMES.filter((name) => !model.addons.has(name))), items };
}

export const hasRoom = ({ model }) => model.addons.size < MAX_ADDONS;

function change(scene, item, group) {
  const [path, value] = scene.random.pick(changesOf(item, group));
  item.fields[path] = value;
  scene.note(describeChange(item, [path, value]));
}

export async function install(scene, addon) {
  for (const item of addon.items) scene.note(`${addon.name} has ${describeItem(item)}`);
  await send(scene, addon);
}

const describeItem = ({ name, home, definition, recreate, strict, fields }) =>
  `${name} ${JSON.stringify({ in: home?.name, of: definition?.name, recreate, strict, ...fields })}`;

async function changeFields(scene) {
  const { addon, item } = anyItem(scene);
  change(scene, item, "mutable");
  for (let more = scene.random.below(4); more > 0; more--) change(scene, scene.random.pick(addon.items), "mutable");
  await send(scene, addon);
}

async function changeImmutable(scene) {
  const { addon, item } = anyItem(scene, (one) => isMadeAgain(one) && changesOf(one, "immutable").length > 0);
  if (!item) return false;
  change(scene, item, "immutable");
  forget(scene.model, item);
  await send(scene, addon);
}

/** The new resource can't be checked against the old CRD. */
async function growDefinition(scene) {
  const { addon, item: definition } = anyItem(scene, ({ shape }) => shape === "widget");
  if (!definition) return false;
  const item = addon.items.find((one) => one.definition === definition);
  const field = `extra${++scene.model.serial}`;
  definition.extraFields = [...(definition.extraFields ?? []), field];
  item.fields[`spec.${field}`] = "new";
  scene.note(`${definition.name} and ${item.name} gain ${field}`);
  await send(scene, addon);
}

async function addObject(scene) {
  const addon = anyAddon(scene, ({ items }) => items.length < MAX_ITEMS);
  if (!addon) return false;
  const item = newItem(scene);
  addon.items.push(item);
  scene.note(`${addon.name} gains ${describeItem(item)}`);
  await send(scene, addon);
}

async function dropObject(scene) {
  const addon = anyAddon(scene, ({ items }) => items.length > 1);
  if (!addon) return false;
  const [item] = addon.items.splice(scene.random.below(addon.items.length), 1);
  scene.note(`${addon.name} drops ${item.name}`);
  await send(scene, addon);
}

async function renameObject(scene) {
  const addon = anyAddon(scene);
  const index = scene.random.below(addon.items.length);
  const item = addon.items[index];
  addon.items[index] = { ...item, name: newName(scene.model, item.shape) };
  scene.note(`${item.name} becomes ${addon.items[index].name}`);
  await send(scene, addon);
}

async function createAddon(scene) {
  if (!hasRoom(scene)) return false;
  const items = Array.from({ length: 2 + scene.random.below(4) }, () => newItem(scene));
  await install(scene, newAddon(scene, items));
}

async function deleteAddon(scene) {
  if (scene.model.addons.size <= MIN_ADDONS) return false;
  const addon = anyAddon(scene);
  scene.note(addon.name);
  await withdraw(scene, addon);
}

/** By name: how often each is chosen, and the edit. */
export const EDITS = {
  "fields changed": [16, changeFields],
  "immutable field changed": [4, changeImmutable],
  "CRD and resource extended": [2, growDefinition],
  "object added": [4, addObject],
  "object dropped": [2, dropObject],
  "object renamed": [2, renameObject],
  "addon created": [2, createAddon],
  "addon deleted": [1, deleteAddon],
};
