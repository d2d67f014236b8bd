// What is left by `helm install`: Secrets with the release's history.
import { gunzipSync } from "node:zlib";
import type { KubeClient } from "../../../shared/kube/client.ts";
import { decodeSecretData, secrets } from "../../../shared/kube/resources.ts";

/** `manifest` is the YAML of its latest revision. */
export async function findHelmRelease(kube: KubeClient, name: string, namespace: string) {
  const labelSelector = `owner=helm,name=${name}`;
  const revisions = (await kube.list(secrets, { namespace, labelSelector, metadataOnly: true }))
    .map(({ metadata }) => metadata)
    .sort((one, other) => Number(one.labels?.version) - Number(other.labels?.version));
  const latest = revisions.at(-1);
  if (!latest || latest.labels?.status === "uninstalled") return undefined;
  const { release = "" } = decodeSecretData(await kube.get(secrets, latest));
  const { manifest = "" } = JSON.parse(gunzipSync(Buffer.from(release, "base64")).toString()) as { manifest?: string };
  const history = revisions.map((revision) => ({ apiVersion: "v1", kind: "Secret", name: revision.name, namespace }));
  return { manifest, history };
}
