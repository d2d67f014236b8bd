// Where Spokewise means to differ. These are listed and counted, but are no findings.
import { isDeepStrictEqual } from "node:util";
import type { Manifest } from "../../shared/kube/objects.ts";

export interface Observation {
  text: string;
  /** Why it is no finding. */
  byDesign?: string;
}

export interface Difference {
  object: Manifest;
  /** Empty if only one cluster has the object. */
  field: string;
  ours: unknown;
  theirs: unknown;
}

export const KEPT_BY_POLICY = "The Delete policy keeps Namespaces, CRDs and volumes";
const KEPT_KINDS = ["Namespace", "CustomResourceDefinition", "PersistentVolumeClaim", "PersistentVolume"];
const isHook = ({ metadata }: Manifest) => metadata.annotations?.["helm.sh/hook"] !== undefined;

export function explainDifference({ object, field, ours, theirs }: Difference): string | undefined {
  const isExemption = (condition) => /spokewise/.test(condition.name);
  if (/\.matchConditions(\[\d+\])?$/.test(field) && theirs === undefined && [ours].flat().every(isExemption))
    return "The agent exempts its own requests from an addon's webhooks and policies";
  if (
    object.kind === "Namespace" &&
    field === "metadata.labels.name" &&
    ours === undefined &&
    theirs === object.metadata.name
  )
    return "Helm labels a namespace that it creates with its name";
  const labelsAreCopied = isDeepStrictEqual(object.metadata.labels, object.spec?.template?.metadata?.labels);
  if (object.kind === "Job" && field.startsWith("metadata.labels") && ours === undefined && labelsAreCopied)
    return "Kubernetes copies a pod's labels only to a Job that has none, and Spokewise's label is one";
  const expiry = field
    ? field === "spec.ttlSecondsAfterFinished" && ours === 30
    : ours?.spec?.ttlSecondsAfterFinished === 30;
  return isHook(object) && expiry ? "A finished hook stays for at least 30 s" : undefined;
}

/** For an object that only Spokewise leaves. */
export const explainLeftover = ({ kind }: Manifest) => (KEPT_KINDS.includes(kind) ? KEPT_BY_POLICY : undefined);

/** For an object that only Helm or kubectl leaves. */
export const explainRemoval = (object: Manifest) =>
  isHook(object) ? "Removal also deletes what hooks left" : undefined;
