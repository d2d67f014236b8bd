// An upgrade's whole state is an annotation on the agent's Deployment, written together with the image. The old agent
// begins the trial; then the new agent passes it or the watchdog fails it, whichever writes first.
import type { V1DeploymentSpec } from "@kubernetes/client-node";
import { apiPath, type KubeClient } from "../../../shared/kube/client.ts";
import type { KubeObject, Resource } from "../../../shared/kube/objects.ts";
import { AGENT_NAMESPACE, GROUP } from "../../../shared/names.ts";

export interface Deployment extends KubeObject {
  spec: V1DeploymentSpec;
}

export interface Upgrade {
  from: string;
  to: string;
  /** By Date.now(). */
  deadline: number;
  /** Why it was rolled back. */
  failure?: string;
}

export const deployments: Resource<Deployment> = { apiVersion: "apps/v1", kind: "Deployment", plural: "deployments" };
export const AGENT = { namespace: AGENT_NAMESPACE, name: "spokewise-agent" };

const CONTAINER = "agent";
const UPGRADE_ANNOTATION = `${GROUP}/upgrade`;

export function containerOf({ spec }: Deployment) {
  return spec.template.spec?.containers.find(({ name }) => name === CONTAINER);
}

export function upgradeOf({ metadata }: Deployment): Upgrade | undefined {
  try {
    return JSON.parse(metadata.annotations?.[UPGRADE_ANNOTATION] ?? "") as Upgrade;
  } catch {
    return undefined;
  }
}

/** The upgrade that is undecided. Whoever sets another image by hand calls it off. */
export function trialOf(agent: Deployment | undefined): Upgrade | undefined {
  const upgrade = agent && upgradeOf(agent);
  return upgrade && !upgrade.failure && containerOf(agent)?.image === upgrade.to ? upgrade : undefined;
}

/** It bypasses the applier, which would take a rollback for drift, and would take the image away with the addon. */
export function patchAgent(kube: KubeClient, image: string | undefined, metadata: object = {}): Promise<Deployment> {
  const container = { name: CONTAINER, image, env: [{ name: "SPOKEWISE_IMAGE", value: image }] };
  return kube.call({
    method: "PATCH",
    path: `${apiPath(deployments.apiVersion)}/namespaces/${AGENT.namespace}/deployments/${AGENT.name}`,
    contentType: "application/strategic-merge-patch+json",
    body: { metadata, ...(image && { spec: { template: { spec: { containers: [container] } } } }) },
  });
}

/** Fails with 409 unless `read` is current. With no upgrade, the image stays as it is. */
export function writeUpgrade(kube: KubeClient, read: Deployment, upgrade: Upgrade | undefined): Promise<Deployment> {
  const annotations = { [UPGRADE_ANNOTATION]: upgrade ? JSON.stringify(upgrade) : null };
  const image = upgrade?.failure ? upgrade.from : upgrade?.to;
  return patchAgent(kube, image, { resourceVersion: read.metadata.resourceVersion, annotations });
}
