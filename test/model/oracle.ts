// What a fresh install would be, in the words of an API server that no agent writes to.
import { isDeepStrictEqual } from "node:util";
import { GROUP } from "../../shared/names.ts";
import { resourceOf } from "../support/kinds.ts";
import { keyOf, PART_LABEL } from "./shapes.ts";

const CONTAINERS = ["Namespace", "CustomResourceDefinition"];
/** Kubernetes counts an object's versions in these. */
const COUNTERS = ["deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation"];

/** Returns the way to ask what a cluster would hold of some manifests, by key. Containers must come first. */
export function createOracle({ kube }) {
  const answers = new Map();

  async function create(manifest) {
    const resource = resourceOf(manifest);
    if (!CONTAINERS.includes(manifest.kind)) return kube.apply(resource, manifest, { manager: "oracle", dryRun: true });
    // The dry runs need these to exist. A replacement keeps nothing of the version before.
    const { resourceVersion } = (await kube.get(resource, manifest.metadata))?.metadata ?? {};
    if (!resourceVersion) return kube.create(resource, manifest);
    return kube.replace(resource, { ...manifest, metadata: { ...manifest.metadata, resourceVersion } });
  }

  return async function freshInstall(manifests, cluster) {
    const fresh = new Map();
    for (const manifest of manifests) {
      const text = JSON.stringify(manifest).replaceAll("${cluster.name}", cluster);
      if (!answers.has(text)) answers.set(text, comparable(await create(JSON.parse(text))));
      fresh.set(keyOf(manifest), answers.get(text));
    }
    return withAggregation(fresh);
  };
}

/** No controller sees a dry run, so this does the work of the one that fills in aggregated roles. */
function withAggregation(objects) {
  const rules = [...objects.values()]
    .filter(({ metadata }) => metadata.labels[PART_LABEL])
    .sort((one, other) => (one.metadata.name < other.metadata.name ? -1 : 1))
    .flatMap((part) => part.rules)
    .filter((rule, index, all) => all.findIndex((other) => isDeepStrictEqual(other, rule)) === index);
  const filled = (role) => ({ ...role, rules: rules.length > 0 ? rules : null });
  return new Map([...objects].map(([key, object]) => [key, object.aggregationRule ? filled(object) : object]));
}

const unmarked = (map = {}) =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !key.startsWith(`${GROUP}/`) && !COUNTERS.includes(key)));

/** An object without Spokewise's marks, its status, and what the server sets or allocates. */
export function comparable({ apiVersion: _version, kind: _kind, status: _status, metadata, ...content }) {
  const { name, namespace, uid, labels, annotations, finalizers, ownerReferences, deletionTimestamp } = metadata;
  const kept = { name, namespace, finalizers, ownerReferences, deletionTimestamp };
  const object = { ...content, metadata: { ...kept, labels: unmarked(labels), annotations: unmarked(annotations) } };
  // A Job's selector has its UID.
  return JSON.parse(JSON.stringify(object).replaceAll(uid, "its UID"), (key, value) =>
    ["nodePort", "clusterIP", "clusterIPs"].includes(key) && String(value) !== "None" ? "allocated" : value,
  );
}

/** One line for each place where two values differ. */
export function differences(found, fresh, path) {
  if (isDeepStrictEqual(found, fresh)) return [];
  if ([found, fresh].some((value) => typeof value !== "object" || value === null))
    return [`${path} is ${JSON.stringify(found)}, but ${JSON.stringify(fresh)} in a fresh install`];
  return Object.keys({ ...found, ...fresh }).flatMap((key) => differences(found[key], fresh[key], `${path}.${key}`));
}
