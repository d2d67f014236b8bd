// The namespace, the ServiceAccount and its rights are the agent chart's.
import type { ApiserverMetricsSpec } from "../../../shared/api/addon-types/apiserver-metrics.ts";
import { digest } from "../../../shared/hash.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { encodeSecretData } from "../../../shared/kube/resources.ts";
import { GROUP } from "../../../shared/names.ts";
import { API_GROUP, API_PORT, API_VERSION, NAME, NAMESPACE, TLS_DIR } from "./contract.ts";
import type { ServingCertificate } from "./serving-certificate.ts";

export interface Ingredients {
  spec: ApiserverMetricsSpec;
  certificate: ServingCertificate;
  image: string;
  /** In base64. */
  dockerConfig?: string;
}

const PULL_SECRET = "image-pull";
const matchLabels = { "app.kubernetes.io/name": NAME };
const metadata = { name: NAME, namespace: NAMESPACE, labels: matchLabels };

function deployment({ spec, certificate, image, dockerConfig }: Ingredients): Manifest {
  const { replicas, adapterLabels, resources, nodeSelector, tolerations, ...settings } = spec;
  const probe = (path: string) => ({ httpGet: { path, port: "metrics" }, timeoutSeconds: 5 });
  const container = {
    name: "adapter",
    image,
    imagePullPolicy: "IfNotPresent",
    command: ["node", "--max-semi-space-size=2", "/app/adapter.js"],
    env: [{ name: "SPOKEWISE_SETTINGS", value: JSON.stringify(settings) }],
    ports: [
      { name: "api", containerPort: API_PORT },
      { name: "metrics", containerPort: 8080 },
    ],
    readinessProbe: { ...probe("/readyz"), periodSeconds: 2 },
    livenessProbe: { ...probe("/healthz"), failureThreshold: 6 },
    resources: resources ?? { requests: { cpu: "10m", memory: "64Mi" } },
    volumeMounts: [{ name: "tls", mountPath: TLS_DIR, readOnly: true }],
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ["ALL"] } },
  };
  const spread = { maxSkew: 1, topologyKey: "kubernetes.io/hostname", whenUnsatisfiable: "ScheduleAnyway" };
  const template = {
    metadata: {
      labels: { ...adapterLabels, ...matchLabels },
      annotations: { [`${GROUP}/certificate`]: digest(certificate.certificate) },
    },
    spec: {
      serviceAccountName: NAME,
      enableServiceLinks: false,
      nodeSelector: { "kubernetes.io/os": "linux", ...nodeSelector },
      tolerations,
      topologySpreadConstraints: [{ ...spread, labelSelector: { matchLabels } }],
      imagePullSecrets: dockerConfig ? [{ name: PULL_SECRET }] : undefined,
      securityContext: { runAsNonRoot: true, seccompProfile: { type: "RuntimeDefault" } },
      volumes: [{ name: "tls", secret: { secretName: NAME } }],
      containers: [container],
    },
  };
  const strategy = { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata,
    spec: { replicas, strategy, revisionHistoryLimit: 1, selector: { matchLabels }, template },
  };
}

export function adapterObjects(ingredients: Ingredients): Manifest[] {
  const { certificate, dockerConfig } = ingredients;
  const tls = encodeSecretData({ "tls.crt": certificate.certificate, "tls.key": certificate.key });
  const pullSecret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { ...metadata, name: PULL_SECRET },
    type: "kubernetes.io/dockerconfigjson",
    data: { ".dockerconfigjson": dockerConfig },
  };
  return [
    { apiVersion: "v1", kind: "Secret", metadata, type: "kubernetes.io/tls", data: tls },
    ...(dockerConfig ? [pullSecret] : []),
    deployment(ingredients),
    {
      apiVersion: "v1",
      kind: "Service",
      metadata,
      spec: { selector: matchLabels, ports: [{ name: "api", port: 443, targetPort: "api" }] },
    },
    {
      apiVersion: "policy/v1",
      kind: "PodDisruptionBudget",
      metadata,
      spec: { maxUnavailable: 1, unhealthyPodEvictionPolicy: "AlwaysAllow", selector: { matchLabels } },
    },
  ];
}

export function apiService({ ca, previousCa = "" }: ServingCertificate): Manifest {
  return {
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: `${API_VERSION}.${API_GROUP}` },
    spec: {
      group: API_GROUP,
      version: API_VERSION,
      service: { namespace: NAMESPACE, name: NAME, port: 443 },
      caBundle: Buffer.from(ca + previousCa).toString("base64"),
      groupPriorityMinimum: 100,
      versionPriority: 200,
    },
  };
}
