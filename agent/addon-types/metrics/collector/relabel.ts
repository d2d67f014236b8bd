import type { ClusterIdentity } from "../collector-contract.ts";
import { labelOf, labelsOf, NAME_LABEL, textOf, toByteString, type ByteString, type Label } from "./labels.ts";

/** HyperShift's label for the ID of a hosted cluster. */
const HOSTED_ID = "_id";

/** The first three tell a source's replicas apart. The hub reads the others, so only the collector may set them. */
const REMOVED = ["prometheus", "prometheus_replica", "managed_cluster", "managementcluster", "managementclusterID"];

function toByteMap(entries: Record<string, string>): Map<ByteString, ByteString> {
  return new Map(Object.entries(entries).map(([key, value]) => [toByteString(key), toByteString(value)]));
}

/** Returns the function that gives a series the labels under which it is stored: sorted, and each name once. */
export function createRelabeler(cluster: ClusterIdentity, renames: Record<string, string>) {
  const newNames = toByteMap(renames);
  const hostedNames = cluster.hosted && toByteMap(cluster.hosted);
  const removed = new Set(["", ...REMOVED, ...(hostedNames ? [HOSTED_ID] : [])]);
  const type: Record<string, string> = cluster.type ? { clusterType: cluster.type } : {};
  const own = labelsOf({ cluster: cluster.name, clusterID: cluster.id, ...type });
  const management = labelsOf({ ...type, managementcluster: cluster.name, managementclusterID: cluster.id });

  function forcedLabels(hostedId: ByteString | undefined): Label[] {
    if (!hostedId) return own;
    // A hosted cluster's series outlive it by some minutes. They then go under its ID.
    return [labelOf("cluster", hostedNames?.get(hostedId) ?? hostedId), labelOf("clusterID", hostedId), ...management];
  }

  function renamed(label: Label): Label {
    const newName = label.key === NAME_LABEL && newNames.size > 0 && newNames.get(textOf(label.value));
    return newName ? labelOf(NAME_LABEL, newName) : label;
  }

  function relabel(labels: Label[], hostedId: ByteString | undefined): Label[] {
    const all = [...forcedLabels(hostedId), ...labels.filter(({ key }) => !removed.has(key)).map(renamed)];
    // The sort is stable, so a forced label comes before the source's of the same name.
    all.sort((one, other) => (one.key < other.key ? -1 : Number(one.key > other.key)));
    return all.filter(({ key }, index) => index === 0 || key !== all[index - 1]?.key);
  }

  let last: { labels: Label[]; hostedId: ByteString | undefined; result: Label[] } | undefined;
  return (labels: Label[]): Label[] => {
    const idLabel = hostedNames && labels.find(({ key }) => key === HOSTED_ID);
    const hostedId = idLabel && textOf(idLabel.value);
    // The same array has the same metric and names, and its labels have the new values in them.
    if (last?.labels !== labels || last.hostedId !== hostedId)
      last = { labels, hostedId, result: relabel(labels, hostedId) };
    return last.result;
  };
}
