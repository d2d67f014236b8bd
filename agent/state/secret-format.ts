// How a document is laid out in Secrets: compressed, and cut into chunks where it is too large for one.
import { gunzipSync, gzipSync } from "node:zlib";
import { digest } from "../../shared/hash.ts";
import { parseJson } from "../../shared/json.ts";
import type { Secret } from "../../shared/kube/resources.ts";
import { GROUP, RECORD_LABEL } from "../../shared/names.ts";

export interface Stored {
  /** Of the document's own shape. */
  version: number;
  content: unknown;
}

export const STATE_SELECTOR = `${RECORD_LABEL} in (state, chunk)`;

const FORMAT = 1;
const FORMAT_ANNOTATION = `${GROUP}/format`;
/** Missing means 1. */
const VERSION_ANNOTATION = `${GROUP}/version`;
/** On a document's first Secret: the names of those that hold the rest. */
const CHUNKS_ANNOTATION = `${GROUP}/chunks`;
// A Secret holds 1 MiB at most.
const CHUNK_BYTES = 900 * 1024;

export const isHead = ({ metadata }: Secret) => metadata.labels?.[RECORD_LABEL] === "state";
export const isTooNew = ({ metadata }: Secret) => Number(metadata.annotations?.[FORMAT_ANNOTATION]) > FORMAT;
export const chunksOf = ({ metadata }: Secret) =>
  metadata.annotations?.[CHUNKS_ANNOTATION]?.split(",").filter(Boolean) ?? [];

/** The name of the document that a Secret is part of. */
export const documentOf = (secret: string) => secret.replace(/^state\.(.*)$|^chunk\.(.*)\.[^.]*$/, "$1$2");

/** In the order of writing. The chunks have names of their own, so the last Secret switches to the new version at once. */
export function encode(name: string, namespace: string, { version, content }: Stored): Secret[] {
  const secret = (called: string, record: string, part: Buffer, annotations?: Record<string, string>) => ({
    metadata: { name: called, namespace, labels: { [RECORD_LABEL]: record }, annotations },
    data: { gzip: part.toString("base64") },
  });
  const bytes = gzipSync(JSON.stringify(content), { level: 3 });
  const chunks: Secret[] = [];
  for (let offset = CHUNK_BYTES; offset < bytes.length; offset += CHUNK_BYTES) {
    const part = bytes.subarray(offset, offset + CHUNK_BYTES);
    chunks.push(secret(`chunk.${name}.${digest(part)}`, "chunk", part));
  }
  const annotations = {
    [FORMAT_ANNOTATION]: String(FORMAT),
    [VERSION_ANNOTATION]: String(version),
    [CHUNKS_ANNOTATION]: chunks.map(({ metadata }) => metadata.name).join(","),
  };
  return [...chunks, secret(`state.${name}`, "state", bytes.subarray(0, CHUNK_BYTES), annotations)];
}

/** Throws if it is damaged. */
export function decode(head: Secret, byName: Map<string, Secret>): Stored {
  const parts = [head, ...chunksOf(head).map((chunk) => byName.get(chunk))];
  const bytes = Buffer.concat(parts.map((part) => Buffer.from(part?.data?.gzip ?? "", "base64")));
  const version = Number(head.metadata.annotations?.[VERSION_ANNOTATION] ?? 1);
  return { version, content: parseJson(gunzipSync(bytes).toString()) };
}
