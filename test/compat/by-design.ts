// Where Spokewise means to differ. These are listed and counted, but are no findings.
import type { Manifest } from "../../shared/kube/objects.ts";
import { fieldName } from "./fields.ts";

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
  const isExemption = (condition) => condition?.name === "exempt.spokewise.dev/agent-records";
  if (/\.matchConditions(\[\d+\])?$/.test(field) && theirs === undefined && [ours].flat().every(isExemption))
    return "The agent exempts its own records from an addon's webhook or policy that refused them";
  const podLabels = ["controller-uid", "job-name"].flatMap((key) => [key, `batch.kubernetes.io/${key}`]);
  const isPodLabel = podLabels.some((key) => field === fieldName(["metadata", "labels", key]));
  if (object.kind === "Job" && isPodLabel && ours === undefined)
    return "Kubernetes labels a Job with its own name and UID only if it has no label, and Spokewise's is one";
  const copied = Object.keys(object.spec?.template?.metadata?.labels ?? {});
  const hasOwnLabel = Object.keys(object.metadata.labels ?? {}).some(
    (key) => ![...copied, ...podLabels].includes(key) && !key.startsWith("spokewise.dev/"),
  );
  const isCopied = copied.some((key) => field === fieldName(["metadata", "labels", key]));
  if (object.kind === "Job" && isCopied && hasOwnLabel && ours === undefined)
    return "A Job that gets a label of its own loses those of its pods, which a new one would not have";
  const expiry = field
    ? field === "spec.ttlSecondsAfterFinished" && ours === 30
    : ours?.spec?.ttlSecondsAfterFinished === 30;
  return isHook(object) && expiry ? "A finished hook stays for at least 30 s" : undefined;
}

/** For an object that only Spokewise leaves. */
export const explainLeftover = ({ kind }: Manifest) => (KEPT_KINDS.includes(kind) ? KEPT_BY_POLICY : undefined);

/** For an object that only Helm or kubectl leaves. */
export function explainRemoval(object: Manifest, isWrittenBack: boolean): string | undefined {
  if (isWrittenBack) return "Removal leaves no aggregated role that Kubernetes wrote back";
  return isHook(object) ? "Removal also deletes what hooks left" : undefined;
}
