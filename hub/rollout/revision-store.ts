// Revisions on the hub: each is a ControllerRevision, which names whatever is secret by a hash. The content is in Secrets.
import { gunzipSync, gzipSync } from "node:zlib";
import pMap from "p-map";
import type { PinnedChart } from "../../shared/api/addon-types/helm.ts";
import { TARGET_FIELDS } from "../../shared/api/object-rules.ts";
import { digest } from "../../shared/hash.ts";
import { isMap, parseJson } from "../../shared/json.ts";
import type { KubeClient } from "../../shared/kube/client.ts";
import type { KubeObject, Manifest, Resource } from "../../shared/kube/objects.ts";
import { secrets } from "../../shared/kube/resources.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { GROUP, HUB_NAMESPACE as namespace } from "../../shared/names.ts";
import type { Content } from "../desired/renderer.ts";
import type { Revision } from "./revision.ts";

interface ControllerRevision extends KubeObject {
  revision: number;
  data: {
    /** With a stand-in for each Secret that is written out in it. */
    spec: Content;
    /** The hash of each Secret that the spec refers to, or "" for one that didn't exist. */
    secrets: Record<string, string>;
    /** The hashes in the stand-ins. */
    inlineSecrets: string[];
    charts: Record<string, PinnedChart>;
  };
}

export const controllerRevisions: Resource<ControllerRevision> = {
  apiVersion: "apps/v1",
  kind: "ControllerRevision",
  plural: "controllerrevisions",
};

const OWNER_LABEL = `${GROUP}/revision-of`;
const CONCURRENCY = 16;

/** The namespace also has those of the store's StatefulSet. */
export const ALL_REVISIONS = { namespace, labelSelector: OWNER_LABEL };

const ownedBy = (addon: string) => ({ namespace, labelSelector: `${OWNER_LABEL}=${addon}` });
const contentName = (addon: string, hash: string) => `content.${addon}.${hash}`;
const hashesIn = ({ data }: ControllerRevision) => [
  ...Object.values(data.secrets).filter(Boolean),
  ...data.inlineSecrets,
];

/** The target of an object rule can have that kind too, and is no secret. */
function isSecret(node: unknown): node is Manifest {
  return isMap(node) && node.kind === "Secret" && !Object.keys(node).every((key) => TARGET_FIELDS.includes(key));
}

/** Named by content, so one that is there is the same. */
function unlessPresent(error: unknown): void {
  if (!isApiError(error, 409)) throw error;
}

/** Returns the ControllerRevision's name. */
export async function storeRevision(
  kube: KubeClient,
  { addon, salt, number }: { addon: string; salt: string; number: number },
  revision: Revision,
): Promise<string> {
  const contents = new Map<string, Record<string, string>>();
  function keep(data: Record<string, string>): string {
    const hash = digest(salt + JSON.stringify(data));
    contents.set(hash, data);
    return hash;
  }
  const inlineSecrets: string[] = [];
  const spec = JSON.stringify(revision.spec, (_, node: unknown) => {
    if (!isSecret(node)) return node;
    inlineSecrets.push(keep({ gzip: gzipSync(JSON.stringify(node)).toString("base64") }));
    return { kind: "Secret", hash: inlineSecrets.at(-1) };
  });
  const data = {
    spec: parseJson(spec) as Content,
    secrets: Object.fromEntries([...revision.secrets].map(([name, content]) => [name, content ? keep(content) : ""])),
    inlineSecrets,
    charts: Object.fromEntries(revision.charts),
  };

  const labels = { [OWNER_LABEL]: addon };
  const present = contents.size > 0 ? await kube.list(secrets, { ...ownedBy(addon), metadataOnly: true }) : [];
  const presentNames = new Set(present.map(({ metadata }) => metadata.name));
  const missing = [...contents]
    .map(([hash, content]) => ({ metadata: { name: contentName(addon, hash), namespace, labels }, data: content }))
    .filter(({ metadata }) => !presentNames.has(metadata.name));
  await pMap(missing, (secret) => kube.create(secrets, secret).catch(unlessPresent), { concurrency: CONCURRENCY });
  const name = `${addon}.${number}.${digest(JSON.stringify(data)).slice(0, 12)}`;
  await kube
    .create(controllerRevisions, { metadata: { name, namespace, labels }, revision: number, data })
    .catch(unlessPresent);
  return name;
}

/** By name. One that is gone, or has lost a Secret, is left out. */
export async function readRevisions(kube: KubeClient, addon: string, names: string[]): Promise<Map<string, Revision>> {
  const found = await Promise.all(names.map((name) => kube.get(controllerRevisions, { name, namespace })));
  const stored = found.filter((each) => each !== undefined);
  const listed = stored.flatMap(hashesIn).length > 0 ? await kube.list(secrets, ownedBy(addon)) : [];
  const contents = new Map(listed.map(({ metadata, data = {} }) => [metadata.name, data]));
  const contentOf = (hash: unknown) => contents.get(contentName(addon, String(hash)));

  function withSecrets(node: unknown): unknown {
    if (isSecret(node))
      return parseJson(gunzipSync(Buffer.from(contentOf(node.hash)?.gzip ?? "", "base64")).toString());
    if (Array.isArray(node)) return node.map(withSecrets);
    if (!isMap(node)) return node;
    return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, withSecrets(value)]));
  }

  const toRevision = ({ data }: ControllerRevision): Revision => ({
    spec: withSecrets(data.spec) as Content,
    secrets: new Map(Object.entries(data.secrets).map(([name, hash]) => [name, contentOf(hash)])),
    charts: new Map(Object.entries(data.charts)),
  });
  const whole = stored.filter((each) => hashesIn(each).every(contentOf));
  return new Map(whole.map((each) => [each.metadata.name, toRevision(each)]));
}

export async function dropRevisionsExcept(kube: KubeClient, addon: string, names: string[]): Promise<void> {
  const [stored, contents] = await Promise.all([
    kube.list(controllerRevisions, ownedBy(addon)),
    kube.list(secrets, { ...ownedBy(addon), metadataOnly: true }),
  ]);
  const { kept = [], dropped = [] } = Object.groupBy(stored, ({ metadata }) =>
    names.includes(metadata.name) ? "kept" : "dropped",
  );
  const inUse = new Set(kept.flatMap(hashesIn).map((hash) => contentName(addon, hash)));
  const unused = contents.filter(({ metadata }) => !inUse.has(metadata.name));
  await pMap(unused, ({ metadata }) => kube.delete(secrets, metadata), { concurrency: CONCURRENCY });
  await pMap(dropped, ({ metadata }) => kube.delete(controllerRevisions, metadata), { concurrency: CONCURRENCY });
}

/** The Addons, present or not, of which anything is stored. */
export async function listRevisionOwners(kube: KubeClient): Promise<string[]> {
  const selection = { ...ALL_REVISIONS, metadataOnly: true };
  const lists = await Promise.all([kube.list(controllerRevisions, selection), kube.list(secrets, selection)]);
  return lists.flat().flatMap(({ metadata }) => metadata.labels?.[OWNER_LABEL] ?? []);
}
