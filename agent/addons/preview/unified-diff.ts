import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import { stringify } from "yaml";
import { asBigInt, parseJson } from "../../../shared/json.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { describeObject } from "../../applier/inventory.ts";
import { HASH_ANNOTATION } from "../../applier/marks.ts";
import type { Change } from "./dry-run-client.ts";

/** The first repeats the whole object, a Secret's values too. The others change whenever anything else does. */
const NOISE = [
  "kubectl.kubernetes.io/last-applied-configuration",
  HASH_ANNOTATION,
  "deployment.kubernetes.io/revision",
];
const DIFF_TIMEOUT_MS = 2000;

/** Stands a number in for each secret value, so that a change shows and the value doesn't. `secrets` has the longest first. */
export function createHider(secrets: string[]) {
  const numbers = new Map<string, number>();
  function mark(value: string): string {
    numbers.set(value, numbers.get(value) ?? numbers.size + 1);
    return `[hidden ${numbers.get(value)}]`;
  }
  const inText = (text: string) => secrets.reduce((rest, secret) => rest.replaceAll(secret, mark), text);
  return { mark, inText };
}

type Hider = ReturnType<typeof createHider>;

/** Without what the server and controllers set, which would put each cluster in a group of its own. */
function comparable(object: Manifest, other: Manifest | undefined): Manifest {
  const { status: _, metadata, ...rest } = parseJson(JSON.stringify(object)) as Manifest;
  const { name, namespace, labels, finalizers, ownerReferences } = metadata;
  const kept = Object.entries(metadata.annotations ?? {}).filter(([key]) => !NOISE.includes(key));
  const annotations = kept.length > 0 ? Object.fromEntries(kept) : undefined;
  type Addresses = { clusterIP?: string; clusterIPs?: string[] } | undefined;
  const [spec, otherSpec] = [rest.spec, other?.spec] as Addresses[];
  if (
    rest.kind === "Service" &&
    spec &&
    spec.clusterIP !== "None" &&
    (!other || spec.clusterIP === otherSpec?.clusterIP)
  )
    spec.clusterIP = spec.clusterIPs = undefined;
  return { ...rest, metadata: { name, namespace, labels, annotations, finalizers, ownerReferences } };
}

function toText(object: Manifest | undefined, other: Manifest | undefined, { mark, inText }: Hider): string {
  if (!object) return "";
  const shown = comparable(object, other);
  for (const field of shown.kind === "Secret" ? ["data", "stringData"] : []) {
    const entries = Object.entries(shown[field] ?? {}).map(([key, value]) => [key, mark(String(value))]);
    if (entries.length > 0) shown[field] = Object.fromEntries(entries);
  }
  function hide(_: unknown, value: unknown): unknown {
    if (typeof value !== "string" && typeof value !== "number") return value;
    // A Job has its UID in its labels.
    const text = value === object?.metadata.uid ? "[its UID]" : inText(String(value));
    return text === String(value) ? value : text;
  }
  const hidden = parseJson(JSON.stringify(shown, hide));
  // Again for a secret that is used as a key.
  return inText(stringify(hidden, asBigInt, { compat: "yaml-1.1", lineWidth: 0, sortMapEntries: true }));
}

/** One file for each object that changes, in the order of their names. */
export function unifiedDiff(changes: Change[], hider: Hider): string {
  const named = changes.flatMap((change) => {
    const object = change.after ?? change.before;
    return object ? [{ ...change, name: describeObject({ ...object, ...object.metadata }) }] : [];
  });
  return named
    .sort((one, other) => (one.name < other.name ? -1 : 1))
    .map(({ name, before, after, unchecked }) => {
      const [old, next] = [toText(before, after, hider), toText(after, before, hider)];
      if (old === next) return "";
      const label = hider.inText(name);
      const from = `${label} (${before ? "live" : "absent"})`;
      const to = `${label} (${after ? "proposed" : "deleted"}${unchecked ? ", not checked by the API server" : ""})`;
      const options = { context: 3, timeout: DIFF_TIMEOUT_MS, headerOptions: FILE_HEADERS_ONLY };
      return (
        createTwoFilesPatch(from, to, old, next, undefined, undefined, options) ??
        `--- ${from}\n+++ ${to}\n# Too much changes to compare it\n`
      );
    })
    .join("");
}
