import type { V1Container, V1PodSpec } from "@kubernetes/client-node";
import type { MetricsSpec } from "../../../../shared/api/addon-types/metrics.ts";
import type { Manifest } from "../../../../shared/kube/objects.ts";
import { labelsOf, manifest } from "./manifests.ts";

/** What all of the addon's pods have in common. */
export interface PodSettings {
  spec: MetricsSpec;
  /** The agent's own. */
  image: string;
  hasPullSecret: boolean;
  /** OpenShift assigns user and group, and refuses a pod that asks for its own. */
  isOpenShift: boolean;
}

export interface PodOptions extends Omit<V1PodSpec, "containers"> {
  /** It is named for the pod. `resources` is the spec's, which may hold numbers. */
  container: Omit<V1Container, "name" | "resources"> & { resources: object };
  annotations?: Record<string, string>;
}

export const PULL_SECRET = "image-pull";
const NOBODY = 65_534;

export function pullSecret(namespace: string, dockerConfig: string): Manifest {
  const fields = { type: "kubernetes.io/dockerconfigjson", data: { ".dockerconfigjson": dockerConfig } };
  return manifest("v1", "Secret", PULL_SECRET, { metadata: { namespace }, ...fields });
}

export function nodeSelectorOf({ nodeSelector }: MetricsSpec): Record<string, string> {
  return { "kubernetes.io/os": "linux", ...nodeSelector };
}

/** The selector and the template of a workload with one container, within the restricted profile. */
export function podsOf(name: string, settings: PodSettings, { container, annotations, ...pod }: PodOptions) {
  const identity = settings.isOpenShift ? {} : { runAsUser: NOBODY, runAsGroup: NOBODY, fsGroup: NOBODY };
  const securityContext = {
    allowPrivilegeEscalation: false,
    readOnlyRootFilesystem: true,
    capabilities: { drop: ["ALL"] },
  };
  return {
    selector: { matchLabels: labelsOf(name) },
    template: {
      metadata: { labels: labelsOf(name), annotations },
      spec: {
        serviceAccountName: name,
        enableServiceLinks: false,
        nodeSelector: nodeSelectorOf(settings.spec),
        tolerations: settings.spec.tolerations,
        imagePullSecrets: settings.hasPullSecret ? [{ name: PULL_SECRET }] : undefined,
        securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" }, ...identity },
        containers: [
          {
            name,
            imagePullPolicy: "IfNotPresent",
            // The status then says why a container ended.
            terminationMessagePolicy: "FallbackToLogsOnError",
            securityContext,
            ...container,
          },
        ],
        ...pod,
      },
    },
  };
}

/** Never two pods at once: they would share a volume, or report the same series. */
export function deployment(name: string, settings: PodSettings, pod: PodOptions, replicas = 1): Manifest {
  const spec = { replicas, strategy: { type: "Recreate" }, revisionHistoryLimit: 1, ...podsOf(name, settings, pod) };
  return manifest("apps/v1", "Deployment", name, { metadata: { labels: labelsOf(name) }, spec });
}
