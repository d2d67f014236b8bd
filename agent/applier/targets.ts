import type { Failure } from "../../proto/service.ts";
import type { ObjectRule } from "../../shared/api/object-rules.ts";
import { errorMessage } from "../../shared/errors.ts";
import { digest } from "../../shared/hash.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { encodeSecretData } from "../../shared/kube/resources.ts";
import { scaledBy } from "./autoscalers.ts";
import { isAggregated, withoutControllersFields } from "./by-design.ts";
import type { Discovery, ServedKind } from "./discovery.ts";
import { DEFINITION, describeObject, groupKind, objectId, type ObjectIdentity } from "./inventory.ts";
import { compileRules, type Treatment } from "./rules.ts";

/** What an owner wants in the cluster. Don't change one that the applier has seen: make a new one. */
export interface Objects {
  objects: Manifest[];
  /** Fields on objects that are someone else's. Those are never created or deleted; removal takes the fields back. */
  patches?: Manifest[];
  /** Those of `objects` that the agent may list only by their name. Each name gets one watch, across namespaces. */
  watchedByName?: Manifest[];
  /** Those of `objects` that need only exist. One that is someone else's is left alone, and is no conflict. */
  unlessPresent?: Manifest[];
  /** For namespaced objects that name none. Default: "default". */
  defaultNamespace?: string;
  /** An object may be listed twice, and the later counts. */
  mayRepeat?: boolean;
  /** It has no objects of its own. Default: all of them are `unlessPresent`. */
  isEmpty?: boolean;
  /** What will have been made before these objects are applied, and which they may need. */
  promised?: ObjectIdentity[];
}

export interface Target extends ObjectIdentity, Treatment {
  id: string;
  resource: ServedKind;
  manifest: Manifest;
  hash: string;
  patch: boolean;
  watchedByName: boolean;
  unlessPresent: boolean;
  aggregated: boolean;
  /** An autoscaler for it comes with it. */
  autoscaled: boolean;
  /** The id of its CRD, where that comes with it. */
  definedBy?: string;
}

export interface Resolution {
  wanted: Objects;
  targets: Map<string, Target>;
  unresolved: Failure[];
  /** The ids of the targets, and any that an unresolved object may have been meant for. */
  means: { has(id: string): boolean };
  /** The indexes of the rules that are for none of the objects. */
  idleRules: number[];
}

interface DefinitionSpec {
  group?: string;
  scope?: string;
  names?: { kind?: string; plural?: string };
}

const WRITABLE_METADATA = ["name", "namespace", "labels", "annotations", "finalizers", "ownerReferences"];
/** An object saved with `kubectl get` has these too. */
const SERVER_METADATA =
  /^(uid|resourceVersion|generation|generateName|(creation|deletion)Timestamp|deletionGracePeriodSeconds|managedFields|selfLink|clusterName)$/;

/** Finds each object's place in the API and brings it into the form in which it is applied. */
export async function resolveTargets(wanted: Objects, rules: ObjectRule[], discovery: Discovery): Promise<Resolution> {
  const { objects, patches = [], defaultNamespace = "default" } = wanted;
  const { treatmentOf, unmatched } = compileRules(rules);
  const definitions = new Map(
    objects
      .filter((object) => groupKind(object) === DEFINITION)
      .map((definition) => {
        const spec = definition.spec as DefinitionSpec | undefined;
        return [`${spec?.names?.kind}.${spec?.group}`, { id: `${DEFINITION} ${definition.metadata.name}`, spec }];
      }),
  );

  async function resolve(object: Manifest, patch: boolean): Promise<Target> {
    const { apiVersion, kind, metadata } = object;
    const definition = definitions.get(groupKind(object));
    const plural = definition?.spec?.names?.plural;
    const resource = plural
      ? { apiVersion, kind, plural, namespaced: definition.spec?.scope === "Namespaced" }
      : await discovery.find(apiVersion, kind);
    if (!resource) throw new Error(`this cluster serves no kind ${kind} in ${apiVersion}`);
    const namespace = resource.namespaced ? metadata.namespace || defaultNamespace : undefined;
    // Such an object can't be asked for either, so in the inventory it would block the removal.
    if ([metadata.name, namespace].some((name) => name !== undefined && /^\.{0,2}$|[/%]/.test(name))) {
      throw new Error('a name or namespace can\'t be empty, "." or "..", nor contain "/" or "%"');
    }
    const identity = { apiVersion, kind, name: metadata.name, namespace };
    const manifest = withoutControllersFields(normalize(object, namespace));
    return {
      ...identity,
      ...treatmentOf(manifest),
      id: objectId(identity),
      resource,
      manifest,
      hash: digest(JSON.stringify(manifest)),
      patch,
      watchedByName: wanted.watchedByName?.includes(object) ?? false,
      unlessPresent: wanted.unlessPresent?.includes(object) ?? false,
      aggregated: isAggregated(manifest),
      autoscaled: false,
      definedBy: definition?.id,
    };
  }

  const all = [...objects, ...patches];
  const results = await Promise.allSettled(all.map((object, index) => resolve(object, index >= objects.length)));
  const targets = new Map<string, Target>();
  const unresolved: Failure[] = [];
  all.forEach(({ apiVersion, kind, metadata: { name, namespace } }, index) => {
    const result = results[index];
    const fail = (message: string) =>
      unresolved.push({ object: describeObject({ apiVersion, kind, name, namespace }), message });
    if (result?.status !== "fulfilled") return fail(errorMessage(result?.reason));
    const { id, hash } = result.value;
    if (!wanted.mayRepeat && (targets.get(id)?.hash ?? hash) !== hash)
      return fail("it is listed twice, and differently");
    return targets.set(id, result.value);
  });
  for (const { manifest } of targets.values()) {
    const scaled = targets.get(scaledBy(manifest) ?? "");
    if (scaled) scaled.autoscaled = true;
  }
  // A slip in the kind, the version or the metadata leaves the name right, and either the kind or the group.
  const slips = all.filter((_, index) => results[index]?.status === "rejected");
  const traits = (kindAndGroup: string, name: string) => {
    const [kind = "", ...group] = kindAndGroup.toLowerCase().split(".");
    return [`${name} kind ${kind}`, `${name} group ${group.join(".")}`];
  };
  const doubtful = new Set(slips.flatMap((object) => traits(groupKind(object), object.metadata.name)));
  function has(id: string): boolean {
    if (targets.has(id) || doubtful.size === 0) return targets.has(id);
    const [, kind = "", name = ""] = /^(\S+) (?:.*\/)?(.*)$/.exec(id) ?? [];
    return traits(kind, name).some((trait) => doubtful.has(trait));
  }
  return { wanted, targets, unresolved, means: { has }, idleRules: [...unmatched] };
}

function normalize(object: Manifest, namespace: string | undefined): Manifest {
  const unknown = Object.keys(object.metadata).find(
    (key) => !WRITABLE_METADATA.includes(key) && !SERVER_METADATA.test(key),
  );
  if (unknown !== undefined) throw new Error(`unknown field "metadata.${unknown}"`);
  const { name, labels, annotations, finalizers, ownerReferences } = object.metadata;
  const { status: _, ...rest } = object;
  const manifest: Manifest = {
    ...rest,
    metadata: { name, namespace, labels, annotations, finalizers, ownerReferences },
  };
  if (groupKind(object) !== "Secret" || !object.stringData) return manifest;
  // The server moves stringData into data, where no edit would count as drift.
  const { stringData, data, ...secret } = manifest;
  const entries = Object.entries(stringData as Record<string, string | null>).map(
    ([key, value]) => [key, value ?? ""] as const,
  );
  const notText = entries.find(([, value]) => typeof value !== "string");
  if (notText) throw new Error(`stringData.${notText[0]} must be a string; put it in quotes`);
  return { ...secret, data: { ...(data as object), ...encodeSecretData(Object.fromEntries(entries)) } };
}
