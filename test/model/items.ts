// Random items, and random changes to them.
import { isDeepStrictEqual } from "node:util";
import { itemsOf } from "./model.ts";
import { manifestOf, SHAPES } from "./shapes.ts";

export const ITEM_SHAPES = Object.keys(SHAPES).filter((shape) => !SHAPES[shape].isContainer);

export const newName = (model, shape) => `${shape}-${++model.serial}`;

/** With `recreate` and `strict` for life, since an agent that skips versions would miss a rule that came and went. */
export function newItem(scene, shape = scene.random.pick(ITEM_SHAPES)) {
  const { model, random } = scene;
  const { mutable, immutable, isContainer } = SHAPES[shape];
  const choices = Object.entries({ ...mutable, ...immutable });
  const item = {
    shape,
    name: newName(model, shape),
    fields: Object.fromEntries(choices.map(([path, values]) => [path, random.pick(values)])),
  };
  if (isContainer) return item;
  if (shape === "custom") item.definition = container(scene, "widget");
  if (manifestOf(item).metadata.namespace && random.oneIn(3)) item.home = container(scene, "space");
  return { ...item, recreate: immutable !== undefined && random.oneIn(2), strict: random.oneIn(3) };
}

function container(scene, shape) {
  const listed = itemsOf(scene.model.addons.values()).filter((item) => item.shape === shape);
  return scene.random.pick(listed.length < 2 ? [...listed, undefined] : listed) ?? newItem(scene, shape);
}

/** Each `[path, value]` of the shape's `mutable` or `immutable` fields that the item doesn't have. */
export function changesOf(item, group) {
  return Object.entries(SHAPES[item.shape][group] ?? {}).flatMap(([path, values]) =>
    values.filter((value) => !isDeepStrictEqual(value, item.fields[path])).map((value) => [path, value]),
  );
}

export const describeChange = (item, [path, value]) => `${item.name} ${path} = ${JSON.stringify(value) ?? "nothing"}`;
