// Leaving a field alone. An apply that omits a field removes it, unless someone else has set it. So the owner repeats
// the live value for as long as the field is its own, and omits it from the moment that another has changed it.
import { isMap } from "../../../shared/json.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { extract, indexIn, isLeaf, valueAt, type FieldSet } from "./field-set.ts";
import { allFields } from "./managers.ts";

/** One node of the live object, with the fields below it that are to be repeated, and those that anyone has set. */
interface Place {
  live: unknown;
  repeated?: FieldSet;
  all?: FieldSet;
  /** It is within a value that only changes whole, and from which nothing can be omitted. */
  inAtom?: boolean;
}

export const covers = (pointers: string[], pointer: string) =>
  pointers.some((root) => `${pointer}/`.startsWith(`${root}/`));

/** Undefined omits the node. */
function leave(wanted: unknown, place: Place, [name, ...rest]: string[]): unknown {
  const { live, repeated, all } = place;
  if (name === undefined) return place.inAtom ? live : repeated && extract(live, repeated);
  const inAtom = place.inAtom || (all !== undefined && isLeaf(all));
  const below = (step: string, value: unknown) => ({
    live: value,
    repeated: repeated?.[step],
    all: all?.[step],
    inAtom,
  });

  if (Array.isArray(wanted)) {
    const index = Number(name);
    const step = Object.keys(all ?? {}).find((each) => indexIn(wanted, each) === index) ?? "";
    const item: unknown = inAtom && Array.isArray(live) ? live[index] : valueAt(live, [step]);
    // An item that the object lacks is only now being created.
    if (item === undefined || wanted[index] === undefined) return wanted;
    const next = leave(wanted[index], below(step, item), rest);
    return next === undefined ? wanted.toSpliced(index, 1) : wanted.with(index, next);
  }
  if (!isMap(wanted)) return wanted;
  const step = `f:${name}`;
  const next = leave(valueAt(wanted, [step]), below(step, valueAt(live, [step])), rest);
  const { [name]: _, ...others } = wanted;
  return next === undefined ? others : { ...wanted, [name]: next };
}

/** The manifest as it must be applied to leave the fields at these JSON pointers as they are in `live`. */
export function ignoring(manifest: Manifest, pointers: string[], live: Manifest, repeated: FieldSet): Manifest {
  if (pointers.length === 0) return manifest;
  const root = { live, repeated, all: allFields(live) };
  const namesIn = (pointer: string) =>
    pointer
      .split("/")
      .slice(1)
      .map((name) => name.replaceAll("~1", "/").replaceAll("~0", "~"));
  // From the end of each list, where omitting an item shifts no other.
  const inOrder = pointers.toSorted((one, other) => other.localeCompare(one, "en", { numeric: true }));
  const left = inOrder.reduce((wanted, pointer) => leave(wanted, root, namesIn(pointer)) as Manifest, manifest);
  const { apiVersion, kind, metadata } = manifest;
  return {
    ...left,
    apiVersion,
    kind,
    metadata: { ...left.metadata, name: metadata.name, namespace: metadata.namespace },
  };
}
