import type { ApiserverMetricsSpec } from "../../../shared/api/addon-types/apiserver-metrics.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import type { KubeObject, Resource } from "../../../shared/kube/objects.ts";
import { secrets } from "../../../shared/kube/resources.ts";
import { ADDON_LABEL, AGENT_NAMESPACE } from "../../../shared/names.ts";
import { PlanError, type AddonContext, type AddonType, type Plan } from "../../addons/addon-type.ts";
import { watchFacts, type Facts } from "../../addons/facts.ts";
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
const ANCHOR = { apiVersion: "apps/v1", kind: "Deployment", namespace: NAMESPACE, name: NAME };

/** Decides between addons that arrive together, before either has written anything. */
let claimant: AddonContext | undefined;

async function checkApiIsFree(facts: Facts, { name, applier }: AddonContext): Promise<void> {
  for (const version of RIVAL_VERSIONS) {
    const at = { name: `${version}.${API_GROUP}` };
    const found = await facts.get(apiServices, at, ({ metadata, spec }) => ({
      owner: metadata.labels?.[ADDON_LABEL],
      service: spec.service,
    }));
    const isOurs = found?.owner === name || applier.ownerOf({ ...apiServices, ...at }) === name;
    if (!found || isOurs) continue;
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

export const addonType: AddonType<ApiserverMetricsSpec> = (context) => {
  const { name, kube, store, image, applier } = context;
  const document = `${NAME}.${name}`;
  const stored = () => store.loaded.get(document) as ServingCertificate | undefined;
  const withFacts = watchFacts(context);

  function checkIsSole(): void {
    const holder = applier.ownerOf(ANCHOR) ?? (claimant?.signal.aborted ? undefined : claimant?.name) ?? name;
    if (holder !== name)
      throw new PlanError("Conflict", `A cluster runs one apiserverMetrics addon, and this one has ${holder}`);
  }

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
      checkIsSole();
      claimant = context;
      const certificate = await servingCertificate(stored());
      const plan = await planWith(spec, certificate);
      if (certificate !== stored()) await store.save(document, certificate);
      store.loaded.set(document, certificate);
      return plan;
    },

    async preview({ spec }) {
      checkIsSole();
      return planWith(spec, await servingCertificate(stored()));
    },

    async cleanUp() {
      if (stored()) await store.remove(document);
      store.loaded.delete(document);
    },
  };
};
