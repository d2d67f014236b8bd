// Groups and Services as users write them, and what keepalived-operator leaves on a cluster.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { GROUP_ANNOTATION, toService } from "../../agent/addon-types/keepalived/cluster-view.ts";
import { layOut } from "../../agent/addon-types/keepalived/layout/layout.ts";
import { readSettings } from "../../agent/addon-types/keepalived/layout/settings.ts";
import { CONFIG_KEY } from "../../agent/addon-types/keepalived/member-contract.ts";
import { ALL_ROUTER_IDS } from "../../shared/api/addon-types/keepalived.ts";
import { keepalivedGroups } from "../../shared/api/keepalived-group.ts";
import { decodeSecretData, secrets, services } from "../../shared/kube/resources.ts";
import { until } from "./objects.ts";

const PREFIX = "keepalived-operator.redhat-cop.io/";
export const vip = (number) => `198.51.100.${number}`;

export function at(path) {
  const [name, namespace = "default"] = path.split("/").reverse();
  return { name, namespace };
}

export const group = (path, spec = {}) => ({
  apiVersion: keepalivedGroups.apiVersion,
  kind: "KeepalivedGroup",
  metadata: at(path),
  spec: { interface: "eth0", ...spec },
});

/** `verbatim` is the annotation's text, or an object. The rest goes into the spec. */
export function service(path, groupKey, externalIPs?, { spread, verbatim, ...spec } = {}) {
  const annotations = {
    [GROUP_ANNOTATION]: groupKey,
    [`${PREFIX}spreadvips`]: spread ? "true" : undefined,
    [`${PREFIX}verbatimconfig`]: typeof verbatim === "object" ? JSON.stringify(verbatim) : verbatim,
  };
  const metadata = { ...at(path), annotations };
  return {
    apiVersion: "v1",
    kind: "Service",
    metadata,
    spec: { externalIPs, ports: [{ port: 80, targetPort: 8080 }], ...spec },
  };
}

export const put = (cluster, resource, ...objects) =>
  Promise.all(objects.map((object) => cluster.kube.apply(resource, object, { manager: "test" })));
export const putServices = (cluster, ...objects) => put(cluster, services, ...objects);
export const annotate = (cluster, path, groupKey) =>
  cluster.kube.patch(services, at(path), { metadata: { annotations: { [GROUP_ANNOTATION]: groupKey } } });

/** Waits until the group's status passes `check`, and returns it. */
export function untilStatus(cluster, path, check, timeoutMs?) {
  async function read() {
    const { metadata, status } = await cluster.kube.get(keepalivedGroups, at(path));
    if (status?.observedGeneration === metadata.generation && check(status)) return status;
    throw new Error(`it is ${JSON.stringify(status)?.slice(0, 3000)}`);
  }
  return until(`the status of ${path} to pass ${check}`, read, timeoutMs);
}

export const reasonOf = (status, type = "Available") => status.conditions.find((each) => each.type === type).reason;

/** What the members are told. */
export async function configOf(cluster, path) {
  return JSON.parse(decodeSecretData(await cluster.kube.get(secrets, at(path)))[CONFIG_KEY] ?? "null");
}

/** Lays out Services, given as the API has them, after the layout `before`. */
export function layoutOf(objects, { spec = {}, heritage = "none", before, ...more } = {}) {
  return layOut({
    settings: readSettings("lan", { interface: "eth0", ...spec }, heritage),
    services: objects.map(toService),
    vips: new Map(before?.vips.map((each) => [each.address, each])),
    routerIDs: Object.fromEntries(before?.instances.map(({ name, routerID }) => [name, routerID]) ?? []),
    advertised: new Set(before?.instances.flatMap(({ advertised }) => advertised)),
    rules: { forbidden: [], candidates: ALL_ROUTER_IDS },
    objectionTo: () => undefined,
    nodes: [],
    endpoints: new Map(),
    ...more,
  });
}

/** A keepalived.conf with the directives that keepalived-operator writes. `instances` are `{ name, id, addresses, lines }`. */
export function operatorConfig(instances, { password, peers } = {}) {
  const block = (head, lines) => (lines ? [`${head} {`, ...lines, "}"] : []);
  return [
    ...block("global_defs", ["router_id old"]),
    ...instances.flatMap(({ name, id, addresses, lines = [] }) =>
      block(`vrrp_instance ${name}`, [
        "interface eth0",
        `virtual_router_id ${id}`,
        ...block("virtual_ipaddress", addresses),
        ...block("unicast_peer", peers),
        ...block("authentication", password && ["auth_type PASS", `auth_pass ${password}`]),
        ...lines,
      ]),
    ),
    "",
  ].join("\n");
}

/** The ConfigMap and DaemonSet of a group that keepalived-operator runs, with the keepalived of `image`. */
export function operatorObjects(name, image, text, nodeSelector = {}) {
  const labels = { keepalivedGroup: name };
  const container = {
    name: "keepalived",
    image,
    imagePullPolicy: "IfNotPresent",
    command: ["keepalived", "--dont-fork", "--log-console", "--use-file=/etc/keepalived.d/keepalived.conf"],
    securityContext: { runAsUser: 0, capabilities: { add: ["NET_ADMIN", "NET_RAW"] } },
    volumeMounts: [{ name: "config", mountPath: "/etc/keepalived.d" }],
  };
  const pod = {
    hostNetwork: true,
    automountServiceAccountToken: false,
    shareProcessNamespace: true,
    nodeSelector,
    containers: [container],
    volumes: [{ name: "config", configMap: { name } }],
  };
  return {
    configMap: { metadata: at(name), data: { "keepalived.conf": text } },
    daemonSet: {
      metadata: at(name),
      spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod } },
    },
  };
}

/** Has each node's kernel tell when it gains or loses a floating address. The listeners end with their nodes. */
export async function recordAddresses(fleet, cluster) {
  const nodes = fleet.nodesOf(cluster).map(({ name }) => name);
  const fileOf = (node) => join(fleet.dir, `${node}.addresses`);
  const listen = 'ip -oneline -tshort monitor address >"$0" 2>&1 </dev/null &';
  await Promise.all(nodes.map((node) => fleet.inNode(cluster, node, ["sh", "-c", listen, fileOf(node)])));

  function history(address) {
    const ofNode = (node) =>
      readFileSync(fileOf(node), "utf8")
        .split("\n")
        .filter((line) => line.includes(` ${address}/`))
        .map((line) => ({ node, time: Date.parse(/^\[(.*?)\]/.exec(line)[1]), gained: !line.includes("Deleted") }));
    return nodes.flatMap(ofNode).sort((one, other) => one.time - other.time);
  }

  /** The holders after each change. */
  function timeline(address) {
    const holders = new Set();
    return history(address).map(({ node, time, gained }) => {
      if (gained) holders.add(node);
      else holders.delete(node);
      return { time, holders: [...holders] };
    });
  }

  const holdersOf = (address) => timeline(address).at(-1)?.holders ?? [];
  return {
    timeline,
    holdersOf,
    /** Waits until exactly one node has the address, and returns that. */
    untilHeld: (address, accepts = (_node) => true): Promise<string> =>
      until(
        `one holder of ${address}`,
        () => holdersOf(address).length === 1 && holdersOf(address).find(accepts),
        60_000,
      ),
    untilReleased: (address) => until(`no node to have ${address}`, () => holdersOf(address).length === 0, 60_000),
  };
}
