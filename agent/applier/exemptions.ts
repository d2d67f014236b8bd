// An addon's admission webhook or policy may stand in the way of the very write that would mend it. The API server
// never lets one guard its own kind, so the agent can always exempt its request by a match condition.
import pRetry from "p-retry";
import { clientOver, type KubeClient } from "../../shared/kube/client.ts";
import type { Manifest, ObjectName, Resource } from "../../shared/kube/objects.ts";
import { services } from "../../shared/kube/resources.ts";
import { ApiError, isApiError, type Call } from "../../shared/kube/transport.ts";
import { ADDON_LABEL, AGENT_NAMESPACE, GROUP } from "../../shared/names.ts";
import { EXEMPTION_PREFIX } from "./fields/managers.ts";
import { groupKind, type ObjectIdentity } from "./inventory.ts";

/** A webhook configuration, or a ValidatingAdmissionPolicy. */
export interface Gate extends Manifest {
  webhooks?: { name: string; clientConfig: { service?: ObjectName } }[];
}

export interface ExemptionOptions {
  /** Names the match condition and its field manager. */
  name: string;
  /** In CEL: which of the agent's requests are exempt. */
  requests: string;
  /** `addon` has made the gate, or the Service behind it. If the gate has not `denied`, it could not be reached. */
  mayPass(gate: Gate, addon: string, denied: boolean): boolean;
}

const AGENT = `system:serviceaccount:${AGENT_NAMESPACE}:spokewise-agent`;
const REFUSAL =
  /failed calling webhook "([^"]+)"|admission webhook "([^"]+)" denied|ValidatingAdmissionPolicy '([^']+)'/;

const apiVersion = "admissionregistration.k8s.io/v1";
const POLICIES: Resource<Gate> = {
  apiVersion,
  kind: "ValidatingAdmissionPolicy",
  plural: "validatingadmissionpolicies",
};
const WEBHOOKS: Resource<Gate>[] = [
  { apiVersion, kind: "MutatingWebhookConfiguration", plural: "mutatingwebhookconfigurations" },
  { apiVersion, kind: "ValidatingWebhookConfiguration", plural: "validatingwebhookconfigurations" },
];

/** In CEL: the requests about an owner's objects. */
export const aboutObjectsOf = (owner: string) =>
  `[object, oldObject].exists(o, o != null && has(o.metadata.labels) && "${ADDON_LABEL}" in o.metadata.labels && o.metadata.labels["${ADDON_LABEL}"] == ${JSON.stringify(owner)})`;

/** A client whose writes get past the gates that `mayPass` allows, and the way to close those again. */
export function createExemptions(kube: KubeClient, { name, requests, mayPass }: ExemptionOptions) {
  const options = { manager: EXEMPTION_PREFIX + name };
  const expression = `!(request.userInfo.username == "${AGENT}" && ${requests})`;
  const matchConditions = [{ name: `exempt.${GROUP}/${name}`, expression }];
  const opened = new Map<string | undefined, { resource: Resource<Gate>; metadata: Gate["metadata"] }>();

  async function addonBehind(gate: Gate, webhook: string): Promise<string | undefined> {
    const service = gate.webhooks?.find((each) => each.name === webhook)?.clientConfig.service;
    const behind = gate.metadata.labels?.[ADDON_LABEL] ? gate : service && (await kube.get(services, service));
    return behind?.metadata.labels?.[ADDON_LABEL];
  }

  /** Returns whether it is worth trying again. */
  async function exemptFrom(error: unknown): Promise<boolean> {
    const [, unreachable, denying, policy] = (error instanceof ApiError && REFUSAL.exec(error.message)) || [];
    const culprit = unreachable ?? denying ?? policy;
    if (!culprit) return false;
    let isExempt = false;
    for (const resource of policy ? [POLICIES] : WEBHOOKS) {
      for (const listed of await kube.list(resource)) {
        const gate = { ...listed, apiVersion, kind: resource.kind };
        const isCulprit = policy
          ? gate.metadata.name === culprit
          : gate.webhooks?.some((each) => each.name === culprit);
        const addon = isCulprit && (await addonBehind(gate, culprit));
        if (!addon || !mayPass(gate, addon, !unreachable)) continue;
        const metadata = { name: gate.metadata.name, uid: gate.metadata.uid };
        const webhooks = gate.webhooks?.map((webhook) => ({ name: webhook.name, matchConditions }));
        opened.set(metadata.uid, { resource, metadata });
        await kube.apply<Manifest>(
          resource,
          { metadata, ...(policy ? { spec: { matchConditions } } : { webhooks }) },
          options,
        );
        isExempt = true;
      }
    }
    return isExempt;
  }

  async function call<T>(request: Call): Promise<T> {
    const shouldRetry = ({ error }: { error: unknown }) =>
      request.method !== "GET" && exemptFrom(error).catch(() => false);
    try {
      return await kube.call<T>(request);
    } catch (error) {
      if (!(await shouldRetry({ error }))) throw error;
      // The API server takes a moment to heed the change.
      return pRetry(() => kube.call<T>(request), { retries: 7, minTimeout: 50, maxTimeout: 1000, shouldRetry });
    }
  }

  return {
    kube: clientOver(kube.server, kube.open, call),

    /** Has `lift` close those of these objects that are gates with this exemption. */
    async noteOpen(objects: ObjectIdentity[]): Promise<void> {
      for (const object of objects) {
        const resource = [POLICIES, ...WEBHOOKS].find((each) => groupKind(each) === groupKind(object));
        const { uid, managedFields = [] } = (resource && (await kube.get(resource, object)))?.metadata ?? {};
        if (resource && managedFields.some(({ manager }) => manager === options.manager))
          opened.set(uid, { resource, metadata: { name: object.name, uid } });
      }
    },

    async lift(): Promise<void> {
      for (const [uid, { resource, metadata }] of opened) {
        await kube.apply(resource, { metadata }, options).catch((error: unknown) => {
          // The gate has gone, or is no longer the agent's to write.
          if (!isApiError(error, 403, 404, 409, 422)) throw error;
        });
        opened.delete(uid);
      }
    },
  };
}
