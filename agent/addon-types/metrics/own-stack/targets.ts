// The Prometheus in the image is Debian's, which is built without Kubernetes service discovery. So the agent
// lists the targets in files, and Prometheus needs no right to read the API.
import { isIPv6 } from "node:net";
import type { MetricsSpec } from "../../../../shared/api/addon-types/metrics.ts";
import { selects } from "../../../../shared/kube/label-selector.ts";
import { endpointSlices, nodes } from "../../../../shared/kube/resources.ts";
import type { Facts } from "../../../addons/facts.ts";
import { nodeSelectorOf } from "../objects/workloads.ts";

export type TargetFile = "apiserver.json" | "coredns.json" | "kubelet.json" | "node-exporter.json";

const KUBELET_PORT = 10_250;

const hostAndPort = (host: string, port: number) => `${isIPv6(host) ? `[${host}]` : host}:${port}`;

async function endpointsOf(facts: Facts, namespace: string, service: string, portName: string) {
  const selection = { namespace, labelSelector: `kubernetes.io/service-name=${service}` };
  const slices = await facts.list(endpointSlices, selection, ({ endpoints, ports }) => {
    const port = ports?.find(({ name }) => name === portName)?.port;
    if (port === undefined) return [];
    return (endpoints ?? []).flatMap(({ addresses }) => addresses.slice(0, 1).map((host) => hostAndPort(host, port)));
  });
  return [{ targets: slices.flat().sort() }];
}

/** Files for Prometheus's file-based discovery. */
export async function readTargets(facts: Facts, spec: MetricsSpec): Promise<Record<TargetFile, string>> {
  const [apiServers, dnsServers, allNodes] = await Promise.all([
    endpointsOf(facts, "default", "kubernetes", "https"),
    endpointsOf(facts, "kube-system", "kube-dns", "metrics"),
    facts.list(nodes, {}, ({ metadata: { name, labels = {} }, status }) => ({
      name,
      labels,
      address: (status?.addresses?.find(({ type }) => type === "InternalIP") ?? status?.addresses?.[0])?.address,
      kubeletPort: status?.daemonEndpoints?.kubeletEndpoint?.Port || KUBELET_PORT,
    })),
  ]);
  const target = ({ name, address }: (typeof allNodes)[number], port: number) =>
    address ? [{ targets: [hostAndPort(address, port)], labels: { node: name } }] : [];
  const exporting = allNodes.filter(({ labels }) => selects({ matchLabels: nodeSelectorOf(spec) }, labels));
  return {
    "apiserver.json": JSON.stringify(apiServers),
    "coredns.json": JSON.stringify(dnsServers),
    "kubelet.json": JSON.stringify(allNodes.flatMap((node) => target(node, node.kubeletPort))),
    "node-exporter.json": JSON.stringify(exporting.flatMap((node) => target(node, spec.prometheus.nodeExporter.port))),
  };
}
