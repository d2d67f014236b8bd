// What Kubernetes and the usual injectors do to objects by design, and a manifest must therefore leave to them.
import type { Manifest } from "../../shared/kube/objects.ts";
import { groupKind, type ObjectIdentity } from "./inventory.ts";

const CLUSTER_ROLE = "ClusterRole.rbac.authorization.k8s.io";
const AGGREGATOR = "clusterrole-aggregation-controller";

/** Bookkeeping that comes along when an object is saved with `kubectl get`. */
const BOOKKEEPING =
  /^((deployment|pv)\.kubernetes\.io\/|deprecated\.daemonset\.template\.generation$|kubectl\.kubernetes\.io\/last-applied-configuration$|volume\.(beta\.)?kubernetes\.io\/(storage-provisioner|selected-node)$)/;
const ASKS_FOR_CA = /^(cert-manager\.io\/inject-|service\.(alpha|beta)\.openshift\.io\/inject-cabundle$)/;
/** Nothing, or the line break that kubebuilder writes. */
const CA_PLACEHOLDERS = new Set<unknown>(["", "Cg=="]);

export const isAggregated = (object: Manifest) => groupKind(object) === CLUSTER_ROLE && Boolean(object.aggregationRule);

/** An aggregated role that Kubernetes has written back, empty and without labels, just after its deletion. */
export function isGhost(object: Manifest): boolean {
  const { managedFields = [] } = object.metadata;
  return (
    !object.aggregationRule && managedFields.length > 0 && managedFields.every((each) => each.manager === AGGREGATOR)
  );
}

export function withoutControllersFields(manifest: Manifest): Manifest {
  const { rules: _, ...rest } = manifest;
  const kept = isAggregated(manifest) ? rest : manifest;
  const annotations = Object.entries(manifest.metadata.annotations ?? {});
  const wanted = annotations.filter(([key]) => !BOOKKEEPING.test(key));
  if (wanted.length === annotations.length) return kept;
  return { ...kept, metadata: { ...kept.metadata, annotations: Object.fromEntries(wanted) } };
}

/** Pointers to the CA bundles that are there to be filled in. */
export function injectedFields(manifest: Manifest): string[] {
  const webhooks = Array.isArray(manifest.webhooks) ? manifest.webhooks : [];
  const places = webhooks.map((_, index) => `/webhooks/${index}/clientConfig`);
  if (manifest.kind === "APIService") places.push("/spec");
  if (manifest.kind === "CustomResourceDefinition") places.push("/spec/conversion/webhook/clientConfig");
  const asks = () => Object.keys(manifest.metadata.annotations ?? {}).some((key) => ASKS_FOR_CA.test(key));
  const bundleAt = (pointer: string) =>
    pointer
      .split("/")
      .reduce((node: unknown, name) => (name ? (node as Record<string, unknown>)?.[name] : node), manifest);
  return places
    .map((place) => `${place}/caBundle`)
    .filter((pointer) => bundleAt(pointer) !== undefined && (CA_PLACEHOLDERS.has(bundleAt(pointer)) || asks()));
}

/** Kubernetes gives a Job with no labels those of its pods, which the applier's own label would keep it from. */
export function labelsOf(manifest: Manifest): Record<string, string> | undefined {
  const { labels } = manifest.metadata;
  const inherits = groupKind(manifest) === "Job.batch" && Object.keys(labels ?? {}).length === 0;
  return inherits
    ? (manifest.spec as { template?: Partial<Manifest> } | undefined)?.template?.metadata?.labels
    : labels;
}

type ServiceSpec = { clusterIP?: string; clusterIPs?: string[]; type?: string } | undefined;

export const isHeadless = (object: Manifest) =>
  groupKind(object) === "Service" && (object.spec as ServiceSpec)?.clusterIP === "None";

/** The API server takes such an update of a headless Service without a word, and leaves it headless. */
export function asksForAnyAddress({ spec }: Manifest): boolean {
  const { clusterIP, clusterIPs, type } = (spec as ServiceSpec) ?? {};
  return !clusterIP && !clusterIPs?.length && type !== "ExternalName";
}

/** These keep nothing, and are changed by making them again. */
export const isDisposable = (object: ObjectIdentity) =>
  /^(Job\.batch|(Cluster)?RoleBinding\.rbac\.authorization\.k8s\.io)$/.test(groupKind(object));
