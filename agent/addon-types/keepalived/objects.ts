// What a group has in its namespace.
import type { KeepalivedGroup } from "../../../shared/api/keepalived-group.ts";
import { keepalivedGroups } from "../../../shared/api/keepalived-group.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { encodeSecretData } from "../../../shared/kube/resources.ts";
import { nodeSelectorOf } from "./cluster-view.ts";
import { CONFIG_KEY, type GroupConfig } from "./member-contract.ts";

/** keepalived-operator's, so that its DaemonSet can be taken over. */
export const GROUP_LABEL = "keepalivedGroup";
export const MEMBER_CONTAINER = "member";

export const accountName = (group: string) => `${group}-member`;
export const reportsName = (group: string) => `${group}-reports`;

const RBAC = "rbac.authorization.k8s.io";
const READ = ["get", "list", "watch"];
const RUN_DIR = "/run/keepalived";

export interface GroupObjects {
  group: KeepalivedGroup;
  config: GroupConfig;
  configSecret: string;
  metricsPort: number;
  image: string;
  /** In base64. */
  dockerConfig?: string;
  hasPodMonitors: boolean;
}

export function bindingOf(roleKind: string, role: string, account: string, namespace: string | undefined) {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: "RoleBinding",
    roleRef: { apiGroup: RBAC, kind: roleKind, name: role },
    subjects: [{ kind: "ServiceAccount", name: account, namespace }],
  };
}

/** Holds nothing that Services or the protocol's settings change, so that those restart no pod. */
function podSpec({ group, metricsPort, image, dockerConfig, configSecret }: GroupObjects) {
  const { name } = group.metadata;
  const fromField = (variable: string, fieldPath: string) => ({
    name: variable,
    valueFrom: { fieldRef: { fieldPath } },
  });
  const container = {
    name: MEMBER_CONTAINER,
    image,
    imagePullPolicy: "IfNotPresent",
    command: ["node", "--max-semi-space-size=2", "/app/member.js"],
    env: [
      { name: "SPOKEWISE_CONFIG_SECRET", value: configSecret },
      { name: "SPOKEWISE_REPORTS", value: reportsName(name) },
      { name: "SPOKEWISE_RUN_DIR", value: RUN_DIR },
      { name: "SPOKEWISE_HTTP_PORT", value: String(metricsPort) },
      fromField("SPOKEWISE_NAMESPACE", "metadata.namespace"),
      fromField("SPOKEWISE_POD_UID", "metadata.uid"),
      fromField("SPOKEWISE_NODE", "spec.nodeName"),
      fromField("SPOKEWISE_HOST_IP", "status.hostIP"),
    ],
    ports: [{ name: "metrics", containerPort: metricsPort, protocol: "TCP" }],
    // No liveness probe: keepalived goes on without its supervisor, and a kill would strand the addresses.
    readinessProbe: { httpGet: { path: "/readyz", port: "metrics" }, periodSeconds: 2, timeoutSeconds: 5 },
    resources: { requests: { cpu: "20m", memory: "64Mi" } },
    securityContext: {
      // Kubernetes gives no other user the capabilities.
      runAsUser: 0,
      allowPrivilegeEscalation: false,
      readOnlyRootFilesystem: true,
      capabilities: { drop: ["ALL"], add: ["NET_ADMIN", "NET_RAW"] },
      seccompProfile: { type: "RuntimeDefault" },
    },
    volumeMounts: [{ name: "run", mountPath: RUN_DIR }],
  };
  return {
    serviceAccountName: accountName(name),
    automountServiceAccountToken: true,
    enableServiceLinks: false,
    hostNetwork: true,
    nodeSelector: nodeSelectorOf(group),
    tolerations: [{ operator: "Exists" }],
    priorityClassName: group.spec?.daemonsetPodPriorityClassName || undefined,
    imagePullSecrets: dockerConfig ? [{ name: `${name}-image-pull` }] : undefined,
    containers: [container],
    volumes: [{ name: "run", emptyDir: { medium: "Memory" } }],
  };
}

export function groupObjects(input: GroupObjects): Manifest[] {
  const { group, config, configSecret, dockerConfig, hasPodMonitors } = input;
  const { name, namespace, uid = "" } = group.metadata;
  const labels = { [GROUP_LABEL]: name };
  const owner = { apiVersion: keepalivedGroups.apiVersion, kind: keepalivedGroups.kind, name, uid, controller: true };
  const owned = (
    objectName: string,
    fields: { apiVersion: string; kind: string; [field: string]: unknown },
    more = {},
  ) => ({
    ...fields,
    metadata: { name: objectName, namespace, labels: { ...labels, ...more }, ownerReferences: [owner] },
  });
  const grant = (role: string, rules: object[], account: string, accountNamespace = namespace) => [
    owned(role, { apiVersion: `${RBAC}/v1`, kind: "Role", rules }),
    owned(role, bindingOf("Role", role, account, accountNamespace)),
  ];
  const template = {
    metadata: { labels, annotations: group.spec?.daemonsetPodAnnotations },
    spec: podSpec(input),
  };
  const memberRules = [
    { apiGroups: [""], resources: ["secrets"], resourceNames: [configSecret], verbs: READ },
    { apiGroups: [""], resources: ["configmaps"], resourceNames: [reportsName(name)], verbs: [...READ, "patch"] },
  ];

  const objects: Manifest[] = [
    owned(configSecret, {
      apiVersion: "v1",
      kind: "Secret",
      data: encodeSecretData({ [CONFIG_KEY]: JSON.stringify(config) }),
    }),
    owned(reportsName(name), { apiVersion: "v1", kind: "ConfigMap" }),
    owned(accountName(name), { apiVersion: "v1", kind: "ServiceAccount" }),
    ...grant(accountName(name), memberRules, accountName(name)),
    owned(name, { apiVersion: "apps/v1", kind: "DaemonSet", spec: { selector: { matchLabels: labels }, template } }),
  ];
  if (dockerConfig) {
    const fields = { type: "kubernetes.io/dockerconfigjson", data: { ".dockerconfigjson": dockerConfig } };
    objects.push(owned(`${name}-image-pull`, { apiVersion: "v1", kind: "Secret", ...fields }));
  }
  if (hasPodMonitors) {
    const spec = { selector: { matchLabels: labels }, podMetricsEndpoints: [{ port: "metrics" }] };
    const rules = [{ apiGroups: [""], resources: ["endpoints", "pods", "services"], verbs: READ }];
    objects.push(
      owned(name, { apiVersion: "monitoring.coreos.com/v1", kind: "PodMonitor", spec }, { metrics: "keepalived" }),
      ...grant(`${name}-prometheus-k8s`, rules, "prometheus-k8s", "openshift-monitoring"),
    );
  }
  return objects;
}
