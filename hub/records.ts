// The hub's own bookkeeping. Each record is a Secret in its namespace, since backup tools drop statuses.
import type { DeletionPolicy } from "../shared/api/addon.ts";
import type { KubeClient } from "../shared/kube/client.ts";
import type { KubeObject } from "../shared/kube/objects.ts";
import { decodeSecretData, encodeSecretData, secrets, type Secret } from "../shared/kube/resources.ts";
import { CLUSTER_LABEL, HUB_NAMESPACE, RECORD_LABEL } from "../shared/names.ts";
import type { Pin } from "./charts/pins.ts";
import type { Rollout } from "./rollout/record.ts";
import type { Withdrawals } from "./rollout/removal-guard.ts";

export interface RecordTypes {
  /** By cluster. It outlives the cluster, so that a key which was shut out stays out. */
  identity: { cluster: string; fingerprint: string; clusterId: string; revoked: boolean; retired: string[] };
  /** By token ID. Without a `cluster` it is a fleet token, for many. */
  token: {
    cluster?: string;
    secretHash: string;
    expiresAt: string;
    labels: Record<string, string>;
    /** The fingerprint of the key that has used a name-bound token. */
    usedBy?: string;
    /** A name-bound token may take the name from the cluster that has it. */
    replaces?: boolean;
    /** A fleet token admits new names with no approval. */
    approvalWaived?: boolean;
  };
  /** By cluster: it waits for `spokewise approve`. */
  request: { cluster: string; fingerprint: string; clusterId: string; labels: Record<string, string>; origin: string };
  /** By placement: a removal that the spoke has yet to carry out. */
  tombstone: {
    cluster: string;
    addon: string;
    addonUIDs: string[];
    orphanedUIDs?: string[];
    deletionPolicy: DeletionPolicy;
    wasInstalled?: boolean;
    fingerprint: string;
    /** Addons whose removal waits for this one. */
    outlastedBy?: string[];
  };
  /** By Addon and chart source. */
  chart: Pin;
  /** By Addon. */
  rollout: Rollout;
  /** By Addon. */
  withdrawals: Withdrawals;
  /** By the digest of a network segment's name: who may use which VRRP router IDs on it. */
  segment: { cluster?: undefined; segment: string; grants: SegmentGrant[] };
  /** One, named "hub". See epoch.ts. */
  epoch: { cluster?: undefined; serial: number; resumedAs?: string };
}

export interface SegmentGrant {
  addon: string;
  cluster: string;
  /** As `namespace/name`. */
  group: string;
  granted: number[];
  /** In use by this group, though granted to another. */
  contested: number[];
  /** The addon has gone and left the group running. */
  orphaned?: boolean;
}

export type RecordKind = keyof RecordTypes;

export interface HubRecord<Kind extends RecordKind = RecordKind> extends KubeObject {
  recordKind: Kind;
  name: string;
  value: RecordTypes[Kind];
}

export function recordLocation(kind: RecordKind, name: string) {
  return { namespace: HUB_NAMESPACE, name: `${kind}.${name}` };
}

export function toRecord<Kind extends RecordKind>(secret: Secret): HubRecord<Kind> {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = secret.metadata;
  const [kind, ...rest] = name.split(".");
  const metadata = { name, namespace, uid, resourceVersion, creationTimestamp };
  return { metadata, recordKind: kind as Kind, name: rest.join("."), value: parse(secret) as RecordTypes[Kind] };
}

/** A damaged record is an empty one: it matches no key and no token, and blocks no other. */
function parse(secret: Secret): unknown {
  try {
    return JSON.parse(decodeSecretData(secret).record ?? "") ?? {};
  } catch {
    return {};
  }
}

export async function readRecord<Kind extends RecordKind>(kube: KubeClient, kind: Kind, name: string) {
  const secret = await kube.get(secrets, recordLocation(kind, name));
  return secret && toRecord<Kind>(secret);
}

export async function listRecords<Kind extends RecordKind>(kube: KubeClient, kind: Kind, cluster?: string) {
  const labelSelector = `${RECORD_LABEL}=${kind}${cluster ? `,${CLUSTER_LABEL}=${cluster}` : ""}`;
  return (await kube.list(secrets, { namespace: HUB_NAMESPACE, labelSelector })).map(toRecord<Kind>);
}

/** Fails with 409 unless `previous` is what is stored, or nothing is and there is no `previous`. */
export function writeRecord<Kind extends RecordKind>(
  kube: KubeClient,
  kind: Kind,
  name: string,
  value: RecordTypes[Kind],
  previous?: HubRecord<Kind>,
): Promise<Secret> {
  const labels = { [RECORD_LABEL]: kind, ...(value.cluster && { [CLUSTER_LABEL]: value.cluster }) };
  const metadata = { ...recordLocation(kind, name), labels, resourceVersion: previous?.metadata.resourceVersion };
  const secret = { metadata, data: encodeSecretData({ record: JSON.stringify(value) }) };
  return previous ? kube.replace(secrets, secret) : kube.create(secrets, secret);
}

export async function deleteRecord(kube: KubeClient, record: HubRecord): Promise<void> {
  await kube.delete(secrets, record.metadata);
}
