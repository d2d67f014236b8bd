// Edits that change which clusters have an addon.
import { spokeClusters } from "../../shared/api/resources.ts";
import { anyAddon } from "../model/edits.ts";
import { send, surely } from "../model/hub-writes.ts";

const ZONES = ["east", "west"];

async function changeSelector(scene) {
  const addon = anyAddon(scene);
  addon.zone = scene.random.pick([undefined, ...ZONES]);
  scene.note(`${addon.name} selects ${addon.zone ?? "all"}`);
  await send(scene, addon);
}

async function relabel({ hub, spokes, model, random, note }) {
  const [{ name }, zone] = [random.pick(spokes), random.pick(ZONES)];
  note(`${name} is in the ${zone}`);
  model.zones.set(name, zone);
  await surely(() => hub.kube.patch(spokeClusters, { name }, { metadata: { labels: { zone } } }));
}

export const PLACEMENT_EDITS = { "selector changed": [4, changeSelector], "cluster relabelled": [5, relabel] };
