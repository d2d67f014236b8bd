// What the applier leaves on the objects that it writes, and reads back from them.
import { digest } from "../../shared/hash.ts";
import { isLargeInteger } from "../../shared/json.ts";
import type { KubeObject, Manifest } from "../../shared/kube/objects.ts";
import { ADDON_LABEL, GROUP } from "../../shared/names.ts";
import { isHeadless, labelsOf } from "./by-design.ts";
import { has } from "./fields/field-set.ts";
import { additionsTo, holdingsOf, type Addition, type Holding } from "./fields/foreign.ts";
import { fieldsOf, isApplyOf } from "./fields/managers.ts";
import { ailmentOf, type Health } from "./health.ts";
import { groupKind } from "./inventory.ts";
import { workloadOf, type Workload } from "./workload.ts";

export const HASH_ANNOTATION = `${GROUP}/hash`;
const ADOPTED_ANNOTATION = `${GROUP}/adopted`;

export const KEEP_ANNOTATION = "helm.sh/resource-policy";

/** All that is kept in memory of an object in the cluster. */
export interface LiveObject extends KubeObject {
  owner?: string;
  /** Of the manifest that was last applied. */
  hash?: string;
  /**
   * Covers the manifest's outline and the set of fields that the owner manages. Whoever changes or removes such a field
   * takes it out of that set, so an unchanged seal means no drift, with no need to compare values or to know defaults.
   */
  seal: string;
  /** Other managers' fields, if there are any, and those of them that were added by hand. */
  holdings?: Holding[];
  additions?: Addition[];
  adopted: boolean;
  /** It asks never to be deleted. */
  kept: boolean;
  /** Who has set spec.replicas: someone through the scale subresource, as autoscalers do, or else the owner. */
  replicas?: "scaled" | "own";
  headless: boolean;
  /** A Job that has ended, well or not. */
  finished: boolean;
  ailment?: Health;
  /** Only while it ails. */
  workload?: Workload;
}

/** Changes when fields come or go, but not with their values, so most edits leave the stored seals as they are. */
function outlineOf(manifest: Manifest): string {
  return digest(
    JSON.stringify(manifest, (_, value: unknown) => (typeof value === "object" && !isLargeInteger(value) ? value : 0)),
  ).slice(0, 12);
}

export function marked(manifest: Manifest, marks: { owner: string; hash: string; adopted: boolean }): Manifest {
  const { annotations } = manifest.metadata;
  const metadata = {
    ...manifest.metadata,
    labels: { ...labelsOf(manifest), [ADDON_LABEL]: marks.owner },
    annotations: {
      ...annotations,
      [HASH_ANNOTATION]: `${marks.hash}.${outlineOf(manifest)}`,
      ...(marks.adopted && { [ADOPTED_ANNOTATION]: "true" }),
    },
  };
  return { ...manifest, metadata };
}

/** How a Job has ended, which its deletion doesn't change. */
function endOf(object: Manifest): { ailment?: Health } | undefined {
  const { spec, metadata } = object as Manifest & { spec?: { suspend?: boolean } };
  if (groupKind(object) !== "Job.batch" || spec?.suspend) return undefined;
  const ailment = ailmentOf({ ...object, metadata: { ...metadata, deletionTimestamp: undefined } });
  return !ailment || ailment.final ? { ailment } : undefined;
}

export function toLiveObject(object: Manifest): LiveObject {
  const { name, namespace, uid, resourceVersion, deletionTimestamp, finalizers } = object.metadata;
  const { labels, annotations, managedFields = [] } = object.metadata;
  const owner = labels?.[ADDON_LABEL];
  const [hash, outline] = annotations?.[HASH_ANNOTATION]?.split(".") ?? [];
  const ours = managedFields.find(isApplyOf(owner ?? ""));
  const scaler = managedFields.find(({ subresource }) => subresource === "scale");
  const holdings = holdingsOf(object, owner ?? "");
  const end = endOf(object);
  const ailment = end ? end.ailment : ailmentOf(object);
  const ownsReplicas = has(fieldsOf(ours), ["f:spec", "f:replicas"]);
  return {
    metadata: { name, namespace, uid, resourceVersion, ...(deletionTimestamp && { deletionTimestamp, finalizers }) },
    owner,
    hash,
    seal: digest(JSON.stringify([uid, outline, ours?.fieldsV1, scaler?.manager])),
    ...(holdings.length > 0 && { holdings, additions: additionsTo(object, owner ?? "", holdings) }),
    adopted: annotations?.[ADOPTED_ANNOTATION] === "true",
    kept: annotations?.[KEEP_ANNOTATION]?.trim().toLowerCase() === "keep",
    replicas: scaler ? "scaled" : ownsReplicas ? "own" : undefined,
    headless: isHeadless(object),
    finished: end !== undefined,
    ailment,
    workload: ailment && workloadOf(object),
  };
}
