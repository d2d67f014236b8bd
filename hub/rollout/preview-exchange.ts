// How `spokewise diff` and the hub's replicas talk: through Secrets, in a namespace that holds nothing else, so that
// the right to ask is no right to the hub's own. A request is one Secret, and each replica adds answers to it.
import { gunzipSync, gzipSync } from "node:zlib";
import type { Addon } from "../../shared/api/addon.ts";
import { parseJson } from "../../shared/json.ts";
import type { Metadata } from "../../shared/kube/objects.ts";
import type { Secret } from "../../shared/kube/resources.ts";
import { GROUP, PREVIEWS_NAMESPACE, RECORD_LABEL } from "../../shared/names.ts";

export interface PreviewRequest {
  addon: Addon;
  /** In place of those in spokewise-secrets: the `data` of each, by name. */
  secrets: Record<string, Record<string, string>>;
}

export interface PreviewResult {
  diff: string;
  errors: string[];
  /** Neither changes nor failures. */
  notes?: string[];
  /** The cluster went away before it answered. */
  unknown?: true;
}

export type PreviewGroup = PreviewResult & { clusters: string[] };

const ANSWER_LABEL = `${GROUP}/answers`;
const MAX_UNPACKED_BYTES = 64 * 2 ** 20;

export const REQUESTS = { namespace: PREVIEWS_NAMESPACE, labelSelector: `${RECORD_LABEL}=preview` };
export const answersTo = (request: string) => ({
  namespace: PREVIEWS_NAMESPACE,
  labelSelector: `${ANSWER_LABEL}=${request}`,
});

const pack = (content: unknown) => ({ gzip: gzipSync(JSON.stringify(content)).toString("base64") });

export function unpack<Content extends PreviewRequest | PreviewGroup[]>({ data }: Secret): Content {
  const bytes = gunzipSync(Buffer.from(data?.gzip ?? "", "base64"), { maxOutputLength: MAX_UNPACKED_BYTES });
  return parseJson(bytes.toString()) as Content;
}

export function requestSecret(name: string, request: PreviewRequest): Secret {
  return {
    metadata: { name, namespace: PREVIEWS_NAMESPACE, labels: { [RECORD_LABEL]: "preview" } },
    data: pack(request),
  };
}

/** It goes when the request does. */
export function answerSecret({ name, uid = "" }: Metadata, suffix: string, groups: PreviewGroup[]): Secret {
  const ownerReferences = [{ apiVersion: "v1", kind: "Secret", name, uid }];
  const metadata = {
    name: `${name}.${suffix}`,
    namespace: PREVIEWS_NAMESPACE,
    labels: { [ANSWER_LABEL]: name },
    ownerReferences,
  };
  return { metadata, data: pack(groups) };
}

/** Adds clusters to the group that has their result. */
export function addToGroup(groups: Map<string, PreviewGroup>, added: PreviewGroup): void {
  const { clusters, diff, errors, notes = [], unknown } = added;
  const key = JSON.stringify([diff, errors, notes, unknown]);
  const group = groups.get(key) ?? { clusters: [], diff, errors, notes, unknown };
  group.clusters.push(...clusters);
  groups.set(key, group);
}
