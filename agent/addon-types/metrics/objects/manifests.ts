// Short ways to write the kinds that several parts of the addon make.
import type { Manifest, Metadata } from "../../../../shared/kube/objects.ts";
import { encodeSecretData } from "../../../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../../../shared/names.ts";

/** The chart labels it for pods that need the host, and its policy admits node-exporter alone. */
export const HOST_NAMESPACE = "spokewise-metrics-host";
export const COMPONENT_LABEL = "app.kubernetes.io/name";

const RBAC = "rbac.authorization.k8s.io";

export function labelsOf(component: string): Record<string, string> {
  return { [COMPONENT_LABEL]: component, "app.kubernetes.io/part-of": "spokewise-metrics" };
}

/** In the addon's namespace, unless `fields.metadata` says otherwise. The applier ignores that for cluster-wide kinds. */
export function manifest(
  apiVersion: string,
  kind: string,
  name: string,
  fields: { metadata?: Partial<Metadata>; [field: string]: unknown } = {},
): Manifest {
  return { ...fields, apiVersion, kind, metadata: { name, namespace: METRICS_NAMESPACE, ...fields.metadata } };
}

export function secret(name: string, values: Record<string, string>, namespace = METRICS_NAMESPACE): Manifest {
  return manifest("v1", "Secret", name, { metadata: { namespace }, data: encodeSecretData(values) });
}

export function serviceAccount(name: string, namespace = METRICS_NAMESPACE): Manifest {
  return manifest("v1", "ServiceAccount", name, { metadata: { namespace } });
}

export function service(name: string, portName: string, port: number): Manifest {
  const spec = { selector: labelsOf(name), ports: [{ name: portName, port, targetPort: portName }] };
  return manifest("v1", "Service", name, { metadata: { labels: labelsOf(name) }, spec });
}

function binding(roleKind: string, name: string, role: string, account: string, namespace: string): Manifest {
  return manifest(`${RBAC}/v1`, `${roleKind}Binding`, name, {
    roleRef: { apiGroup: RBAC, kind: roleKind, name: role },
    subjects: [{ kind: "ServiceAccount", name: account, namespace }],
  });
}

export function roleAndBinding(name: string, rules: object[], account: string, namespace = METRICS_NAMESPACE) {
  return [manifest(`${RBAC}/v1`, "Role", name, { rules }), binding("Role", name, name, account, namespace)];
}

/** The chart lets the agent bind only a few fixed roles, under fixed names. */
export function clusterRoleBinding(name: string, role: string, account: string): Manifest {
  return binding("ClusterRole", name, role, account, METRICS_NAMESPACE);
}
