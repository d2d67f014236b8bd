import type { Manifest } from "../../../shared/kube/objects.ts";
import { AGENT, containerOf, type Deployment } from "./deployment.ts";

const NAME = "spokewise-agent-watchdog";

/** Runs where and as the agent does, and from the image that is known to work. */
export function watchdogDeployment(agent: Deployment): Manifest {
  const { serviceAccountName, nodeSelector, tolerations, imagePullSecrets, securityContext } =
    agent.spec.template.spec ?? {};
  const own = containerOf(agent);
  const labels = { "app.kubernetes.io/name": NAME };
  const container = {
    name: "watchdog",
    image: own?.image,
    imagePullPolicy: "IfNotPresent",
    command: ["node", "/app/watchdog.js"],
    readinessProbe: { httpGet: { path: "/readyz", port: 8080 }, periodSeconds: 1, timeoutSeconds: 5 },
    resources: { requests: { cpu: "10m", memory: "64Mi" }, limits: { memory: "256Mi" } },
    securityContext: own?.securityContext,
  };
  const pod = { serviceAccountName, nodeSelector, tolerations, imagePullSecrets, securityContext };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: NAME, namespace: AGENT.namespace },
    spec: {
      selector: { matchLabels: labels },
      template: { metadata: { labels }, spec: { ...pod, enableServiceLinks: false, containers: [container] } },
    },
  };
}
