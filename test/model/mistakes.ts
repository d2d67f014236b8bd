// Edits on the hub that a spoke must refuse whole. The model keeps the addon's items as they were.
import { anyAddon, anyItem } from "./edits.ts";
import { write } from "./hub-writes.ts";
import { changesOf, describeChange, newItem, newName } from "./items.ts";
import { isMadeAgain } from "./model.ts";
import { keyOfItem, manifestOf, SHAPES, withField } from "./shapes.ts";

/** Sends the addon with `spoilt` in place of `item`, among changes that are fine and must not be made either. */
async function sendAmongGoodChanges(scene, addon, item, spoilt, spoil) {
  const { random } = scene;
  const others = addon.items
    .filter((other) => other !== item && !random.oneIn(5))
    .map((other) => {
      const [path, value] = random.pick(changesOf(other, "mutable"));
      return random.oneIn(2) ? other : { ...other, fields: { ...other.fields, [path]: value } };
    });
  const items = [...others, spoilt, { ...newItem(scene, "config"), home: undefined }];
  await write(scene, addon, items, (one, manifest) => (one === spoilt ? spoil(manifest) : manifest));
}

/** `spoil` gives an item's manifest a fault that no cluster accepts. */
function mistake(spoil, isFit = (_item) => true) {
  return async (scene) => {
    const { addon, item } = anyItem(scene, (one) => !SHAPES[one.shape].isContainer && isFit(one));
    if (!item) return false;
    const spoilt = scene.random.oneIn(3) ? { ...item, name: newName(scene.model, item.shape) } : item;
    scene.note(`${item.name} of ${addon.name}${spoilt === item ? "" : `, renamed to ${spoilt.name}`}`);
    addon.refusal = { reason: "UpdateFailed", mentions: [spoilt.name] };
    await sendAmongGoodChanges(scene, addon, item, spoilt, (manifest) => spoil(manifest, item));
  };
}

async function changeImmutable(scene) {
  const { model } = scene;
  // A spoke that doesn't have the object would accept it.
  const isEverywhere = (item, { name, zone }) =>
    !zone && [...model.promises.values()].every((promises) => promises.get(keyOfItem(item))?.holders.includes(name));
  const { addon, item } = anyItem(
    scene,
    (one, user) => !isMadeAgain(one) && changesOf(one, "immutable").length > 0 && isEverywhere(one, user),
  );
  if (!item) return false;
  const change = scene.random.pick(changesOf(item, "immutable"));
  scene.note(describeChange(item, change));
  const mentions = SHAPES[item.shape].holdsData ? [item.name] : [item.name, "recreate"];
  addon.refusal = { reason: "UpdateFailed", mentions, pinned: item };
  model.pinned.add(item);
  await sendAmongGoodChanges(scene, addon, item, item, (manifest) => withField(manifest, ...change));
}

async function empty(scene) {
  const addon = anyAddon(scene);
  scene.note(addon.name);
  addon.refusal = { reason: "ConfirmationNeeded", mentions: [] };
  await write(scene, addon, []);
}

const isNamespaced = (item) => manifestOf(item).metadata.namespace !== undefined;

function misspellNamespaceKey({ metadata: { namespace, ...metadata }, ...manifest }) {
  return { ...manifest, metadata: { ...metadata, namepsace: namespace } };
}

export const MISTAKES = {
  "invalid value": [3, mistake((manifest, { shape }) => withField(manifest, ...SHAPES[shape].invalid))],
  "misspelt field": [1, mistake((manifest) => withField(manifest, "spec.replcas", 2))],
  "misspelt metadata": [1, mistake(misspellNamespaceKey, isNamespaced)],
  "misspelt kind": [1, mistake((manifest) => ({ ...manifest, kind: `${manifest.kind}t` }))],
  "misspelt namespace": [1, mistake((manifest) => withField(manifest, "metadata.namespace", "shpo"), isNamespaced)],
  "immutable field changed without recreate": [3, changeImmutable],
  "addon emptied": [1, empty],
};
