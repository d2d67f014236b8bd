import type { ApiserverMetricsSpec } from "../../../shared/api/addon-types/apiserver-metrics.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import type { KubeObject, Resource } from "../../../shared/kube/objects.ts";
import { secrets } from "../../../shared/kube/resources.ts";
import { AGENT_NAMESPACE } from "../../../shared/names.ts";
import { PlanError, type AddonContext, type AddonType, type Plan, type StartAddon } from "../../addons/addon-type.ts";
import { watchFacts, type Facts } from "../../addons/facts.ts";
import type { DocumentKind } from "../../state/documents.ts";
import { isAllowed } from "./access-review.ts";
import { API_GROUP, API_VERSION, NAME, NAMESPACE } from "./contract.ts";
import { adapterObjects, apiService } from "./objects.ts";
import { servingCertificate, type ServingCertificate } from "./serving-certificate.ts";

const apiServices: Resource<KubeObject & { spec: { service?: { namespace: string; name: string } } }> = {
  apiVersion: "apiregistration.k8s.io/v1",
  kind: "APIService",
  plural: "apiservices",
};

/** Autoscalers take the newest version of the group, so ours would also cut off an adapter that serves the older. */
const RIVAL_VERSIONS = [API_VERSION, "v1beta1"];

/** By the addon that made it. A successor goes on with its predecessor's. */
const CERTIFICATES: DocumentKind<ServingCertificate> = { prefix: `${NAME}.`, version: 1 };

async function checkApiIsFree(facts: Facts, { name, applier }: AddonContext): Promise<void> {
  for (const version of RIVAL_VERSIONS) {
    const at = { name: `${version}.${API_GROUP}` };
    const found = await facts.get(apiServices, at, ({ spec }) => ({ service: spec.service }));
    const isAdapters = found?.service?.namespace === NAMESPACE;
    if (!found || isAdapters || applier.ownerOf({ ...apiServices, ...at }) === name) continue;
    const rival = found.service ? `the Service ${found.service.namespace}/${found.service.name}` : "the API server";
    throw new PlanError(
      "Conflict",
      `The APIService ${at.name} belongs to ${rival}, and a cluster has one such adapter`,
    );
  }
}

/** Without these rights the adapter would never get ready, and not say why. */
async function checkSecretsAreGranted(kube: KubeClient, { caSecret, tokenSecret }: ApiserverMetricsSpec) {
  const adapter = { user: `system:serviceaccount:${NAMESPACE}:${NAME}` };
  for (const name of [caSecret, tokenSecret]) {
    if (await isAllowed(kube, adapter, { verb: "list", resource: "secrets", name })) continue;
    const remedy = "add it to apiserverMetrics.secretNames in the values of the agent's chart";
    throw new PlanError("SecretNotGranted", `The adapter may not read Secrets named ${name}: ${remedy}`);
  }
}

const start: StartAddon<ApiserverMetricsSpec> = (context) => {
  const { name, kube, store, image } = context;
  const certificates = store.open(CERTIFICATES);
  const key = () => certificates.keys()[0] ?? name;
  const stored = () => certificates.get(key());
  const withFacts = watchFacts(context);

  const planWith = (spec: ApiserverMetricsSpec, certificate: ServingCertificate) =>
    withFacts(async (facts): Promise<Plan> => {
      await Promise.all([checkApiIsFree(facts, context), checkSecretsAreGranted(kube, spec)]);
      const pullSecret = image.pullSecret && { namespace: AGENT_NAMESPACE, name: image.pullSecret };
      const dockerConfig =
        pullSecret && (await facts.get(secrets, pullSecret, ({ data }) => data?.[".dockerconfigjson"]));
      const api = apiService(certificate);
      return {
        objects: [...adapterObjects({ spec, certificate, image: image.name, dockerConfig }), api],
        watchedByName: [api],
        // Not even `adopt` takes it from an adapter that comes in between.
        unlessPresent: [api],
        againInMs: certificate.renewAt - Date.now(),
      };
    });

  return {
    async plan({ spec }) {
      const certificate = await servingCertificate(stored());
      const plan = await planWith(spec, certificate);
      if (certificate !== stored()) await certificates.save(key(), certificate);
      return plan;
    },

    preview: async ({ spec }) => planWith(spec, await servingCertificate(stored())),

    async cleanUp() {
      for (const each of certificates.keys()) await certificates.remove(each);
    },
  };
};

export const addonType: AddonType<ApiserverMetricsSpec> = {
  oneToACluster: true,
  derivesObjects: true,
  setUp: () => start,
};
