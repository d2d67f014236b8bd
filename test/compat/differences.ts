// Compares the two clusters after a step, field by field.
import { isDeepStrictEqual } from "node:util";
import { truncate } from "../../shared/errors.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { AGENT_NAMESPACE, GROUP } from "../../shared/names.ts";
import { explainDifference, type Observation } from "./by-design.ts";
import { differingPaths, fieldName, valueAt, type Path } from "./fields.ts";
import { fieldId, isAllocated, lastingName, type Generated } from "./generated.ts";
import type { Snapshot } from "./snapshot.ts";

export interface Pair {
  spoke: Snapshot;
  plain: Snapshot;
}

export interface Comparison {
  now: Pair;
  /** After the step before. */
  before?: Pair;
  wanted: Manifest[];
  generated: Generated;
  /** Helm or kubectl. */
  tool: string;
}

const isRecord = ({ type, metadata }: Manifest) =>
  type === "helm.sh/release.v1" || metadata.namespace === AGENT_NAMESPACE;
const withoutMarks = (map = {}) =>
  Object.fromEntries(Object.entries(map).filter(([key]) => !key.startsWith(`${GROUP}/`)));

/** Without each tool's own records and marks, and without statuses, counters and times. */
export function comparable(snapshot: Snapshot, generated: Generated): Snapshot {
  const entries = [...snapshot]
    .filter(([, object]) => !isRecord(object))
    .map(([key, object]) => {
      const { uid, name, namespace, labels, annotations, finalizers, ownerReferences, deletionTimestamp } =
        object.metadata;
      const metadata = {
        name,
        namespace,
        labels: withoutMarks(labels),
        annotations: withoutMarks(annotations),
        finalizers,
        ownerReferences,
        beingDeleted: deletionTimestamp && true,
      };
      // A Job has its own name and UID in its labels.
      const lasting = lastingName(object, generated);
      const text = JSON.stringify({ ...object, metadata, status: undefined });
      const plain = JSON.parse(text.replaceAll(uid, "UID").replaceAll(`"${name}"`, `"${lasting}"`));
      plain.metadata.uid = uid;
      return [lasting === name ? key : key.replace(name, lasting), plain] as const;
    });
  return new Map(entries);
}

export function findDifferences({ now, before, wanted, generated, tool }: Comparison): Observation[] {
  const [spoke, plain, spokeBefore, plainBefore] = [now.spoke, now.plain, before?.spoke, before?.plain].map(
    (snapshot) => comparable(snapshot ?? new Map(), generated),
  );

  function compareField(key: string, path: Path): Observation[] {
    const [object, field] = [plain.get(key), fieldName(path)];
    const [ours, theirs] = [valueAt(spoke.get(key), path), valueAt(object, path)];
    const isGenerated = generated.fields.has(fieldId(object, path));
    if (ours !== undefined && theirs !== undefined && (isGenerated || isAllocated(object, path, wanted))) {
      // The values can't be equal, but a password, an address or a UID must last on both clusters or on neither.
      const isKept = (value: unknown, earlier: Snapshot) => isDeepStrictEqual(value, valueAt(earlier.get(key), path));
      const [weKeep, theyKeep] = [isKept(ours, spokeBefore), isKept(theirs, plainBefore)];
      if (weKeep === theyKeep || key.endsWith(")"))
        return isGenerated ? [{ text: `${key}: ${field}`, byDesign: "The chart generates the value" }] : [];
      const [keeper, changer] = weKeep ? ["Spokewise", tool] : [tool, "Spokewise"];
      return [{ text: `${key}: ${field} is kept by ${keeper} and changed by ${changer}` }];
    }
    const show = (value: unknown) => {
      if (value === undefined) return "absent";
      return object.kind === "Secret" && path[0] === "data" ? "(hidden)" : truncate(JSON.stringify(value), 120);
    };
    const text = `${key}: ${field} is ${show(ours)} with Spokewise, ${show(theirs)} with ${tool}`;
    return [{ text, byDesign: explainDifference({ object, field, ours, theirs }) }];
  }

  return [...new Set([...plain.keys(), ...spoke.keys()])].sort().flatMap((key) => {
    const [ours, theirs] = [spoke.get(key), plain.get(key)];
    if (ours && theirs) return differingPaths(ours, theirs).flatMap((path) => compareField(key, path));
    const byDesign = key.endsWith(")")
      ? undefined
      : explainDifference({ object: ours ?? theirs, field: "", ours, theirs });
    return [{ text: `${key}: only with ${ours ? "Spokewise" : tool}`, byDesign }];
  });
}
