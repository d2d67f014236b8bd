// When the API server refuses an update, the fault may be the manifest's, or lie in what the object was before.
import { isMap } from "../../shared/json.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { ApiError, isApiError } from "../../shared/kube/transport.ts";
import { fromLeaves, isLeaf, union, valueAt, type FieldSet } from "./fields/field-set.ts";
import { managerOf, ownFields } from "./fields/managers.ts";
import { isPartOf } from "./fields/part-of.ts";
import type { Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

/** The manifest is sound, and no update of this object can bring it there. The message names the fields. */
export class Immutable extends Error {}

const NOT_CONTENT = { apiVersion: undefined, kind: undefined, metadata: undefined, status: undefined };

const TAKEN = /\balready (allocated|in use|defined|used|taken|claimed)\b|exceeded quota/;

/** Another object holds what this one needs. */
export const isContention = (error: unknown): error is ApiError =>
  isApiError(error, 400, 403, 422) && TAKEN.test(error.message);

export function mayLieInObject(error: unknown): error is ApiError {
  if (!(error instanceof ApiError) || TAKEN.test(error.message)) return false;
  return (
    error.code === 422 || (/denied/.test(error.message) && /immutable|can ?not be (chang|updat)/i.test(error.message))
  );
}

/** A merge patch from `live` to `wanted`. Of the fields that `wanted` lacks, it removes those in `removable`. */
function patchTo(wanted: unknown, live: unknown, removable: FieldSet | "all" | undefined): unknown {
  if (!isMap(wanted) || !isMap(live)) return wanted;
  // A field with nothing below it only changes whole, as a selector does.
  const below = (key: string) =>
    removable && (removable === "all" || isLeaf(removable)) ? "all" : removable?.[`f:${key}`];
  const removed = Object.keys(live).flatMap((key) => (below(key) ? [[key, null]] : []));
  const set = Object.entries(wanted).flatMap(([key, value]) =>
    value === undefined ? [] : [[key, patchTo(value, live[key], below(key))]],
  );
  return Object.fromEntries([...removed, ...set]);
}

/** The fields that a refusal is about and why, without the values: those are whole Go structs at times. */
function inWords({ causes, message }: ApiError, manifest: Manifest, found: Manifest): string {
  const reasons = causes.map(({ field, message: text }) => {
    const reason = text.replace(/^(Invalid value: .*[}\]"\d]|Forbidden): /s, "");
    // A refusal may name all of `spec`, and list the fields that can change.
    const [wanted, live] = [manifest[field], found[field]];
    const culprits = Object.entries(isMap(wanted) && isMap(live) ? wanted : {})
      .filter(([key, value]) => !reason.includes(`'${key}'`) && !isPartOf(value, valueAt(live, [`f:${key}`])))
      .map(([key]) => `${field}.${key}`);
    return culprits.length > 0 && field === "spec"
      ? `${culprits.join(", ")}: field is immutable`
      : `${field}: ${reason}`;
  });
  return [...new Set(reasons)].join("; ") || message;
}

/** A dry run of the manifest's creation. */
export function rehearseCreation({ kube }: Pass, target: Target, manifest: Manifest): Promise<Manifest> {
  // The object that is there holds these, and the API server would stop at that before it had checked the rest.
  const spec = target.kind === "Service" && isMap(manifest.spec) ? manifest.spec : undefined;
  const ports = Array.isArray(spec?.ports) && spec.ports.map((port: object) => ({ ...port, nodePort: undefined }));
  const probe = ports ? { ...manifest, spec: { ...spec, ports, healthCheckNodePort: undefined } } : manifest;
  return kube.create(target.resource, probe, { dryRun: true, strict: true });
}

/** Throws what a cluster without this object would say to the manifest. */
export async function checkAsNew(pass: Pass, target: Target, manifest: Manifest): Promise<void> {
  await rehearseCreation(pass, target, manifest).catch((error: unknown) => {
    if (!isApiError(error, 409) && !isContention(error)) throw error;
  });
}

/**
 * Finds the patch that clears the way for an apply which was refused. An apply merges, so what is in the object may
 * clash with what it brings: a port that was edited by hand, or the default of a field that excludes another. A merge
 * patch replaces lists whole. The first choice removes only the fields that the refusal names, the second all that the
 * manifest lacks. Throws the manifest's fault if it has one, and Immutable if no patch will do.
 */
export async function findReset(pass: Pass, target: Target, manifest: Manifest, found: Manifest, refusal: ApiError) {
  const { kube, owner } = pass;
  const named = refusal.causes.map(({ field }) => field.replace(/\[.*/, "").split("."));
  const inTheWay = union(
    ownFields(found, owner.name),
    fromLeaves(named.map((path) => path.map((name) => `f:${name}`))),
  );
  const content = (removable: FieldSet | "all") => ({
    ...(patchTo(manifest, found, removable) as object),
    ...NOT_CONTENT,
  });
  const [narrow, whole] = [content(inTheWay), content("all")];
  const options = { manager: managerOf(owner.name), dryRun: true, strict: true };
  const passes = (patch: object) =>
    kube.patch(target.resource, target, patch, undefined, options).then(
      () => true,
      (error: unknown) => (isApiError(error, 400, 403, 422) ? false : Promise.reject(error)),
    );
  // Neither patch has the metadata, whose faults only this finds.
  await checkAsNew(pass, target, manifest).catch((error: unknown) => {
    throw isApiError(error, 400, 422) ? error : refusal;
  });
  if (await passes(narrow)) return narrow;
  if (await passes(whole)) return whole;
  throw new Immutable(inWords(refusal, manifest, found));
}
