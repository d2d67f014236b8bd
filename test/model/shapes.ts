// The objects that random edits are made of, and the ways in which each can differ.
import * as kinds from "../support/kinds.ts";
import { configMap } from "../support/objects.ts";

const POD = "spec.template.spec";
const APP = `${POD}.containers.0`;
const ABSENT = undefined;

/** A role with this label is a part of every aggregated role. */
export const PART_LABEL = "aggregate-to-model";
/** The claims that Kubernetes makes for a StatefulSet are named after this. */
export const CLAIM_TEMPLATE = "pod-data";

const LABELS = { "metadata.labels.tier": [ABSENT, "front", "back"], "metadata.annotations.note": [ABSENT, "a", "b"] };
const POD_FIELDS = {
  [`${APP}.image`]: ["localhost/app:1", "localhost/app:2", "localhost/app:latest"],
  [`${APP}.env`]: [
    ABSENT,
    [{ name: "MODE", value: "fast" }],
    [{ name: "MODE", valueFrom: { fieldRef: { fieldPath: "metadata.name" } } }],
  ],
  [`${APP}.ports`]: [ABSENT, [{ name: "http", containerPort: 80 }], [{ name: "http", containerPort: 8080 }]],
  [`${APP}.livenessProbe`]: [ABSENT, { httpGet: { port: 80 } }, { tcpSocket: { port: 80 } }],
  [`${APP}.resources.limits.cpu`]: [ABSENT, "0.5", "2"],
  [`${POD}.containers.1`]: [ABSENT, { name: "sidecar", image: "localhost/sidecar:1" }],
  [`${POD}.volumes`]: [ABSENT, [{ name: "work", emptyDir: {} }], [{ name: "work", configMap: { name: "settings" } }]],
  [`${POD}.serviceAccountName`]: [ABSENT, "default"],
};
const SELECTOR = { "spec.selector.matchLabels.track": [ABSENT, "stable"] };
const tracked = { spec: { template: { metadata: { labels: { track: "stable" } } } } };
const PORTS = {
  "spec.ports": [
    [{ name: "http", port: 80 }],
    [{ name: "http", port: 8080 }],
    [{ name: "http", port: 80, protocol: "UDP" }],
  ],
};
const RULES = {
  rules: [["get"], ["get", "list"]].map((verbs) => [{ apiGroups: [""], resources: ["configmaps"], verbs }]),
};

const workload = (build, mutable, immutable) => ({
  build: ({ name }) => build(name, tracked),
  mutable: { ...LABELS, ...POD_FIELDS, ...mutable },
  immutable: { ...SELECTOR, ...immutable },
  invalid: [`${APP}.imagePullPolicy`, "Sometimes"],
  mayBeUnavailable: true,
});

const binding = (build) => ({
  build: ({ name }) => build(name, kinds.clusterRole("view")),
  mutable: { ...LABELS, subjects: [ABSENT, [{ kind: "User", name: "ann" }], [{ kind: "Group", name: "staff" }]] },
  immutable: { "roleRef.name": ["view", "edit"] },
  invalid: ["roleRef.kind", "Rule"],
  isMadeAgain: true,
});

function daemonSet(name, patch) {
  return kinds.edited(kinds.deployment(name, patch), { kind: "DaemonSet", spec: { replicas: null } });
}

function widgetDefinition({ name, extraFields = [] }) {
  const text = { type: "string" };
  const properties = {
    colour: text,
    size: { type: "integer", minimum: 1, default: 1 },
    source: { type: "object", properties: { url: text, path: text }, maxProperties: 1 },
    ...Object.fromEntries(extraFields.map((field) => [field, text])),
  };
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };
  const versions = [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }];
  return kinds.definition(name.replace("widget-", "Widget"), { spec: { versions } });
}

/**
 * `mutable` and `immutable` give each field's values by its path. Two values of a field either set the same things or
 * exclude each other, so that to put one in place of another by hand adds nothing that may stay.
 */
export const SHAPES = {
  config: {
    build: ({ name }) => configMap(name),
    mutable: { ...LABELS, "data.value": ["1", "2", "on ${cluster.name}"], "data.other": [ABSENT, "1"] },
    invalid: ["data.no valid key", ""],
  },
  deployment: workload(kinds.deployment, {
    "spec.replicas": [ABSENT, 0, 2],
    "spec.strategy": [ABSENT, { type: "Recreate" }, { type: "RollingUpdate", rollingUpdate: { maxSurge: 2 } }],
  }),
  stateful: workload(
    kinds.statefulSet,
    {
      "spec.replicas": [0, 1],
      "spec.updateStrategy": [ABSENT, { type: "OnDelete" }, { type: "RollingUpdate", rollingUpdate: { partition: 1 } }],
    },
    {
      "spec.podManagementPolicy": [ABSENT, "Parallel"],
      "spec.volumeClaimTemplates": ["1Mi", "2Mi"].map((size) => [kinds.claimTemplate(CLAIM_TEMPLATE, size)]),
    },
  ),
  daemon: {
    ...workload(daemonSet, { "spec.updateStrategy": [ABSENT, { type: "OnDelete" }] }),
    // The server then fills in `rollingUpdate` in the person's name, and a DaemonSet may have that beside OnDelete.
    addsWhenRemoved: "spec.updateStrategy",
  },
  job: {
    // A Job with no label of its own is given those of its pods, which Spokewise's label would prevent.
    build: ({ name }) => kinds.job(name, { metadata: { labels: { app: name } } }),
    mutable: { ...LABELS, "spec.backoffLimit": [ABSENT, 0, 2] },
    immutable: POD_FIELDS,
    invalid: [`${POD}.restartPolicy`, "Always"],
    isMadeAgain: true,
    mayBeUnavailable: true,
  },
  service: {
    build: ({ name }) => kinds.service(name),
    mutable: {
      ...LABELS,
      ...PORTS,
      "spec.type": [ABSENT, "NodePort", "LoadBalancer"],
      "spec.sessionAffinity": [ABSENT, "ClientIP"],
    },
    invalid: ["spec.ports.0.port", 70_000],
    mayBeUnavailable: true,
  },
  headless: {
    build: ({ name }) => kinds.service(name),
    mutable: { ...LABELS, ...PORTS },
    immutable: { "spec.clusterIP": [ABSENT, "None"] },
    invalid: ["spec.type", "Headless"],
  },
  claim: {
    build: ({ name }) => kinds.claim(name),
    mutable: LABELS,
    immutable: { "spec.accessModes": [["ReadWriteOnce"], ["ReadWriteMany"]] },
    invalid: ["spec.volumeMode", "Tape"],
    holdsData: true,
    mayBeUnavailable: true,
  },
  role: { build: ({ name }) => kinds.role(name), mutable: { ...LABELS, ...RULES }, invalid: ["rules.0.verbs", []] },
  part: {
    build: ({ name }) => kinds.clusterRole(name),
    mutable: { ...RULES, [`metadata.labels.${PART_LABEL}`]: [ABSENT, "true"] },
    invalid: ["rules.0.verbs", []],
  },
  aggregate: {
    build: ({ name }) =>
      kinds.clusterRole(name, {
        aggregationRule: { clusterRoleSelectors: [{ matchLabels: { [PART_LABEL]: "true" } }] },
      }),
    mutable: { ...LABELS, rules: [ABSENT, []] },
    invalid: ["aggregationRule.clusterRoleSelectors", []],
  },
  binding: binding(kinds.roleBinding),
  "cluster-binding": binding(kinds.clusterRoleBinding),
  custom: {
    build: ({ name, definition }) => kinds.custom(widgetDefinition(definition).spec.names.kind, name),
    mutable: {
      ...LABELS,
      "spec.colour": ["red", "blue"],
      "spec.size": [ABSENT, 3, 4],
      "spec.source": [ABSENT, { url: "here" }, { path: "there" }],
    },
    invalid: ["spec.size", 0],
  },
  space: { build: ({ name }) => kinds.namespace(name), mutable: LABELS, holdsData: true, isContainer: true },
  widget: {
    build: widgetDefinition,
    mutable: { ...LABELS, "spec.names.categories": [ABSENT, ["toys"], ["tools"]] },
    holdsData: true,
    isContainer: true,
  },
};

/** A copy with a value at a dotted path, or with nothing there. */
export function withField(object, path, value) {
  const [key, ...rest] = path.split(".");
  if (value === ABSENT && object?.[key] === ABSENT) return object;
  const next = rest.length > 0 ? withField(object?.[key], rest.join("."), value) : value;
  if (Array.isArray(object)) return object.toSpliced(Number(key), 1, ...(next === ABSENT ? [] : [next]));
  const { [key]: _previous, ...others } = object ?? {};
  return next === ABSENT ? others : { ...others, [key]: next };
}

/** An item is `{ shape, name, fields }`, perhaps with the items that contain it: its `home` and its `definition`. */
export function manifestOf(item) {
  const built = SHAPES[item.shape].build(item);
  const placed = item.home ? kinds.inNamespace(item.home.name, built) : built;
  return Object.entries(item.fields).reduce((object, [path, value]) => withField(object, path, value), placed);
}

export const keyOf = ({ kind, metadata: { namespace, name } }) => `${kind} ${namespace ? `${namespace}/` : ""}${name}`;

export const keyOfItem = (item) => keyOf(manifestOf(item));
