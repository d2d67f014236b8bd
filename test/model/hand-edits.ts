// What people do on a spoke, all of which must be undone. The model's items stay as they are.
import { resourceOf } from "../support/kinds.ts";
import { surely } from "./hub-writes.ts";
import { changesOf, describeChange } from "./items.ts";
import { addonsOn, forget, itemsOf } from "./model.ts";
import { manifestOf, SHAPES, withField } from "./shapes.ts";

/** `isFit` picks among the changes that a person could make to an item. */
function handEdit(isFit) {
  return async (scene) => {
    const { model, random, spokes } = scene;
    const spoke = random.pick(spokes);
    const choices = itemsOf(addonsOn(model, spoke.name)).flatMap((item) =>
      changesOf(item, "mutable")
        .filter((change) => isFit(item, change, scene))
        .map((change) => ({ item, change })),
    );
    if (choices.length === 0) return false;
    const { item, change } = random.pick(choices);
    scene.note(`${describeChange(item, change)} on ${spoke.name}`);
    const manifest = manifestOf(item);
    await surely(async () => {
      const live = await spoke.kube.get(resourceOf(manifest), manifest.metadata);
      if (live) await spoke.kube.replace(resourceOf(manifest), withField(live, ...change));
    });
  };
}

/** On a spoke that lags, a change to a field that some version lacks may be an addition, which only `strict` removes. */
function isChange({ shape, fields, strict }, [path, value], { underFaults }) {
  const mayBeAddition = underFaults && SHAPES[shape].mutable[path].includes(undefined);
  return value !== undefined && fields[path] !== undefined && (strict || !mayBeAddition);
}

const isSwap = (item, change, scene) => isChange(item, change, scene) && typeof change[1] === "object";

const isRemoval = ({ shape, strict }, [path, value]) =>
  value === undefined && (strict || SHAPES[shape].addsWhenRemoved !== path);

async function deleteByHand(scene) {
  const { model, random, spokes } = scene;
  const spoke = random.pick(spokes);
  const items = itemsOf(addonsOn(model, spoke.name));
  // A Namespace takes Kubernetes many seconds to delete.
  const item = random.pick(items.filter((one) => one.shape !== "space" && !model.pinned.has(one)));
  if (!item) return false;
  scene.note(`${item.name} on ${spoke.name}`);
  for (const lost of items.filter((one) => one === item || one.definition === item)) forget(model, lost, [spoke.name]);
  const manifest = manifestOf(item);
  await surely(() => spoke.kube.delete(resourceOf(manifest), manifest.metadata));
}

export const HAND_EDITS = {
  "field changed by hand": [4, handEdit(isChange)],
  "field swapped by hand": [5, handEdit(isSwap)],
  "field removed by hand": [4, handEdit(isRemoval)],
  "field added by hand under strict": [
    4,
    handEdit(({ strict, fields }, [path]) => strict && fields[path] === undefined),
  ],
  "object deleted by hand": [3, deleteByHand],
};
