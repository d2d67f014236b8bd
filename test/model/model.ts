// What has been asked of a fleet, and what follows from that. Nothing here reads a cluster.
import { keyOfItem, manifestOf, SHAPES } from "./shapes.ts";

export const createModel = (clusters) => ({
  /**
   * By name: `{ name, items, zone, generation, refusal }`. The items are those last accepted. No zone means every
   * cluster. `refusal` is there while the hub holds a later version, which the spokes must refuse.
   */
  addons: new Map(),
  zones: new Map(),
  /** By cluster and key: the UID that an object must keep, and the addons that have wanted it since it was seen. */
  promises: new Map(clusters.map((cluster) => [cluster, new Map()])),
  /** By key: each item that holds data, and the policies of all the addons that have ever listed it. */
  data: new Map(),
  /** Items with a refused change of an immutable field, which a spoke would accept if they were gone. */
  pinned: new Set(),
  serial: 0,
});

/** The name decides, since an agent may take what one Addon left for that of the next of its name. */
export const policyOf = (name) => (name.startsWith("purged") ? "Purge" : "Delete");

export const containersOf = ({ home, definition }) => [home, definition].filter(Boolean);

/** An addon lists the Namespace and CRD of each of its items, so it may share those with others. */
export const withContainers = (items) => [...new Set([...items.flatMap(containersOf), ...items])];

export const isOn = (model, { zone }, cluster) => !zone || zone === model.zones.get(cluster);

export const addonsOn = (model, cluster) => [...model.addons.values()].filter((addon) => isOn(model, addon, cluster));

export const itemsOf = (addons) => withContainers([...addons].flatMap(({ items }) => items));

export const usersOf = (model, item) => [...model.addons.values()].filter((addon) => itemsOf([addon]).includes(item));

export const manifestsOn = (model, cluster) => itemsOf(addonsOn(model, cluster)).map(manifestOf);

export function recordData(model, item, policy) {
  const key = keyOfItem(item);
  model.data.set(key, { item, policies: new Set([...(model.data.get(key)?.policies ?? []), policy]) });
}

/** Whether an object may outlive the last addon that wants it. */
export const mayStay = (model, key) => model.data.get(key)?.policies.has("Delete") ?? false;

/** Where both policies have had a say, the order in which their addons left decides. */
function mustStay(model, key) {
  const { item, policies } = model.data.get(key) ?? {};
  return item && !policies.has("Purge") && containersOf(item).every((outer) => mustStay(model, keyOfItem(outer)));
}

/** Whether a change of an immutable field is carried out, by making the object again. */
export function isMadeAgain({ shape, recreate }) {
  return !SHAPES[shape].holdsData && (recreate || SHAPES[shape].isMadeAgain === true);
}

export function forget(model, item, clusters = model.promises.keys()) {
  for (const cluster of clusters) model.promises.get(cluster).delete(keyOfItem(item));
}

/** Gives up the promise for each object that no addon has wanted all along. */
export function reviewPromises(model) {
  for (const [cluster, promises] of model.promises) {
    const wanted = new Map(addonsOn(model, cluster).map((addon) => [addon.name, itemsOf([addon]).map(keyOfItem)]));
    for (const [key, promise] of promises) {
      promise.holders = promise.holders.filter((name) => wanted.get(name)?.includes(key));
      if (promise.holders.length === 0 && !mustStay(model, key)) promises.delete(key);
    }
  }
}

/** Starts afresh from a cluster that has settled, and whose objects have these UIDs. */
export function renewPromises(model, cluster, uids) {
  const promises = new Map([...uids].map(([key, uid]) => [key, { uid, holders: [] }]));
  for (const addon of addonsOn(model, cluster)) {
    for (const item of itemsOf([addon])) promises.get(keyOfItem(item)).holders.push(addon.name);
  }
  model.promises.set(cluster, promises);
  model.pinned = new Set([...model.addons.values()].map(({ refusal }) => refusal?.pinned));
}
