// Manifests of real kinds. A builder's last argument is merged into what it makes, as by `edited`.

const isMap = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** A copy with a JSON merge patch applied: maps merge, lists are replaced, and null removes a field. */
export function edited(object, patch = {}) {
  if (!isMap(patch)) return structuredClone(patch);
  const result = isMap(object) ? structuredClone(object) : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = edited(result[key], value);
  }
  return result;
}

/** A copy of a workload with one patch for its first container, and one for its pods' spec. */
export function withContainer(workload, container, pod = {}) {
  const [first, ...others] = workload.spec.template.spec.containers;
  return edited(workload, {
    spec: { template: { spec: { containers: [edited(first, container), ...others], ...pod } } },
  });
}

export const inNamespace = (name, object) => edited(object, { metadata: { namespace: name } });

/** What the client needs to read or write a manifest's kind. */
export function resourceOf({ apiVersion, kind }) {
  return { apiVersion, kind, plural: `${kind.toLowerCase().replace(/y$/, "ie").replace(/s$/, "se")}s` };
}

const clusterScoped = (apiVersion, kind, name, fields, patch) =>
  edited({ apiVersion, kind, metadata: { name }, ...fields }, patch);
const namespaced = (apiVersion, kind, name, fields, patch) =>
  edited({ apiVersion, kind, metadata: { name, namespace: "default" }, ...fields }, patch);

const podTemplate = (name, spec = {}) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [{ name: "app", image: "localhost/app:1" }], ...spec },
});
const replicated = (name) => ({ replicas: 1, selector: { matchLabels: { app: name } }, template: podTemplate(name) });

export const namespace = (name, patch?) => clusterScoped("v1", "Namespace", name, {}, patch);

export const serviceAccount = (name, patch?) => namespaced("v1", "ServiceAccount", name, {}, patch);

/** Its pods have the label `app: NAME` and one container, `app`. So have those of the other workloads. */
export const deployment = (name, patch?) =>
  namespaced("apps/v1", "Deployment", name, { spec: replicated(name) }, patch);

export const statefulSet = (name, patch?) =>
  namespaced("apps/v1", "StatefulSet", name, { spec: { ...replicated(name), serviceName: name } }, patch);

export function job(name, patch?) {
  const spec = { backoffLimit: 0, template: podTemplate(name, { restartPolicy: "Never" }) };
  return namespaced("batch/v1", "Job", name, { spec }, patch);
}

export const service = (name, patch?) =>
  namespaced("v1", "Service", name, { spec: { selector: { app: name }, ports: [{ name: "http", port: 80 }] } }, patch);

export function claim(name, patch?) {
  const spec = { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Mi" } } };
  return namespaced("v1", "PersistentVolumeClaim", name, { spec }, patch);
}

/** An entry for a StatefulSet's `volumeClaimTemplates`. */
export function claimTemplate(name, storage = "1Mi", spec = {}) {
  return { metadata: { name }, spec: claim(name, { spec: { resources: { requests: { storage } }, ...spec } }).spec };
}

/** Scales the Deployment of the same name. */
export function autoscaler(name, patch?) {
  const spec = { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name }, minReplicas: 1, maxReplicas: 9 };
  return namespaced("autoscaling/v2", "HorizontalPodAutoscaler", name, { spec }, patch);
}

/** A namespaced kind in example.com/v1 that takes any fields. */
export function definition(kind, patch?) {
  const plural = resourceOf({ apiVersion: "example.com/v1", kind }).plural;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  const spec = {
    group: "example.com",
    scope: "Namespaced",
    names: { kind, plural },
    versions: [{ name: "v1", served: true, storage: true, schema }],
  };
  return clusterScoped("apiextensions.k8s.io/v1", "CustomResourceDefinition", `${plural}.example.com`, { spec }, patch);
}

/** An object of a kind that `definition` made. */
export const custom = (kind, name, patch?) => namespaced("example.com/v1", kind, name, {}, patch);

const RBAC = "rbac.authorization.k8s.io";
const rules = [{ apiGroups: [""], resources: ["configmaps"], verbs: ["get"] }];
const grant = (name, { kind, metadata }) => ({
  roleRef: { apiGroup: RBAC, kind, name: metadata.name },
  subjects: [{ kind: "ServiceAccount", name, namespace: "default" }],
});

export const role = (name, patch?) => namespaced(`${RBAC}/v1`, "Role", name, { rules }, patch);

export const clusterRole = (name, patch?) => clusterScoped(`${RBAC}/v1`, "ClusterRole", name, { rules }, patch);

/** Gives a role, such as `clusterRole("view")`, to the ServiceAccount that is named as the binding. */
export const roleBinding = (name, granted, patch?) =>
  namespaced(`${RBAC}/v1`, "RoleBinding", name, grant(name, granted), patch);

export const clusterRoleBinding = (name, granted, patch?) =>
  clusterScoped(`${RBAC}/v1`, "ClusterRoleBinding", name, grant(name, granted), patch);
