import pMap from "p-map";
import type { Addon } from "../../../shared/api/addon.ts";
import { addons, clusterAddons, spokeClusters } from "../../../shared/api/resources.ts";
import { UNSET_PATTERN } from "../../../shared/api/unset-paths.ts";
import { cutToDepth } from "../../../shared/json.ts";
import type { Selection } from "../../../shared/kube/client.ts";
import { timestamp, type KubeObject, type Manifest, type Resource } from "../../../shared/kube/objects.ts";
import { secrets } from "../../../shared/kube/resources.ts";
import { isApiError } from "../../../shared/kube/transport.ts";
import { HUB_NAMESPACE, SECRETS_NAMESPACE } from "../../../shared/names.ts";
import { waitFor } from "../../../shared/wait.ts";
import { CA_SECRET } from "../../authority/ca-secret.ts";
import { deepMerge } from "../../desired/overrides.ts";
import { ALL_REVISIONS, controllerRevisions } from "../../rollout/revision-store.ts";
import { installChart, installedValues, type ChartValues } from "../helm.ts";
import { readCa } from "../hub-endpoint.ts";
import type { Target } from "../target.ts";
import { readWorkload } from "../workloads.ts";
import { FORMAT, type Backup } from "./archive.ts";

const RESOURCES: Resource[] = [secrets, controllerRevisions, spokeClusters, addons, clusterAddons];

/** What a new cluster makes by itself. */
const NOT_OURS = "type!=helm.sh/release.v1,type!=kubernetes.io/service-account-token";

export async function takeBackup(hub: Target): Promise<Backup> {
  const { kube } = hub;
  await readCa(hub);
  const read = async (resource: Resource, selection?: Selection) =>
    (await kube.list(resource, selection)).map((object) => portable(resource, object));
  const parts = await Promise.all([
    read(secrets, { namespace: HUB_NAMESPACE, fieldSelector: NOT_OURS }),
    read(secrets, { namespace: SECRETS_NAMESPACE, fieldSelector: NOT_OURS }),
    read(spokeClusters),
    read(addons),
    read(clusterAddons),
  ]);
  // After the Secrets, so that each revision is there which a rollout's record names.
  const objects = [...parts.flat(), ...(await read(controllerRevisions, ALL_REVISIONS))];
  return { format: FORMAT, takenAt: timestamp(), values: await installedValues(hub, "hub"), objects };
}

function portable({ apiVersion, kind }: Resource, object: KubeObject & { status?: unknown }): Manifest {
  const { status: _, ...content } = object;
  const { name, namespace, labels, annotations, finalizers, deletionTimestamp } = object.metadata;
  return {
    // An Addon that is too deep to be written out is refused anyway, and still is when it is restored.
    ...cutToDepth(content),
    apiVersion,
    kind,
    metadata: { name, namespace, labels, annotations, finalizers, deletionTimestamp },
  };
}

/** A backup of 0.1.0 may have paths in `unset` that name no field. They removed nothing, and the API server refuses them. */
function withValidUnsets(object: Manifest): Manifest {
  const spec = object.kind === addons.kind ? (object.spec as Addon["spec"]) : undefined;
  if (!spec?.overrides) return object;
  const isValid = (path: string) => new RegExp(UNSET_PATTERN).test(path);
  const overrides = spec.overrides.map((override) => ({ ...override, unset: override.unset?.filter(isValid) }));
  return { ...object, spec: { ...spec, overrides } };
}

/** Makes an empty cluster the hub. If it is interrupted, running it again finishes it. */
export async function restoreBackup(hub: Target, backup: Backup, chart: ChartValues): Promise<void> {
  const { kube } = hub;
  const [running, presentCa] = await Promise.all([readWorkload(kube, "hub"), kube.get(secrets, CA_SECRET)]);
  const savedCa = backup.objects.find(
    ({ kind, metadata }) =>
      kind === "Secret" && metadata.name === CA_SECRET.name && metadata.namespace === CA_SECRET.namespace,
  );
  const foreignCa =
    presentCa && presentCa.data?.["tls.crt"] !== (savedCa?.data as Record<string, string> | undefined)?.["tls.crt"];
  if (running?.deployment.spec.replicas || foreignCa) {
    throw new Error(
      `The context ${hub.context} has a hub already, and a restore would mix the two. Restore into a cluster that has none`,
    );
  }

  const values = deepMerge(backup.values, JSON.parse(JSON.stringify(chart.values ?? {})) as Record<string, unknown>);
  // No replica may run on half of the objects: it would make a CA of its own, and agents would take it for complete.
  await installChart(hub, "hub", { ...chart, values, set: [...(chart.set ?? []), "replicas=0"] });
  for (const resource of RESOURCES) {
    await waitFor(`the API for ${resource.plural}`, () =>
      kube.pages(resource, { metadataOnly: true, fieldSelector: "metadata.name=none" }).next(),
    );
    async function restore({ metadata: { deletionTimestamp, ...metadata }, ...content }: Manifest): Promise<void> {
      await kube.create(resource, { ...content, metadata }).catch((error: unknown) => {
        if (!isApiError(error, 409)) throw error;
      });
      if (deletionTimestamp) await kube.delete(resource, metadata);
    }
    await pMap(backup.objects.filter(({ kind }) => kind === resource.kind).map(withValidUnsets), restore, {
      concurrency: 16,
    });
  }
  await installChart(hub, "hub", { ...chart, values: { replicas: 2, ...values } });
}
