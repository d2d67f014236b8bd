import type { PinnedChart } from "../../../shared/api/addon-types/helm.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import type { ObjectIdentity } from "../../applier/inventory.ts";

/** What a chart gives for one input. */
export interface Rendering {
  /** From `crds/`. */
  definitions: Manifest[];
  objects: Manifest[];
  hooks: Manifest[];
}

/** A rendering, with what it was made from. It is stored, and never changes. */
export interface Release extends Rendering {
  id: string;
  name: string;
  namespace: string;
  chart: PinnedChart;
  inputHash: string;
  /** Only if the chart or its values mention the cluster's facts. */
  factsHash?: string;
  isUpgrade: boolean;
  /** It looks at the cluster, which didn't serve its CRDs yet. It is rendered again when that does. */
  provisional: boolean;
  /** What is left of a release that Helm itself made, once this one has taken over. */
  superseded: ObjectIdentity[];
}

export function identityOf({ apiVersion, kind, metadata }: Manifest, defaultNamespace: string): ObjectIdentity {
  return { apiVersion, kind, name: metadata.name, namespace: metadata.namespace || defaultNamespace };
}
