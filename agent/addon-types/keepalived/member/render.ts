import { FAMILIES, ofFamily, type Family } from "../addresses.ts";
import { LONGEST_V3_INTERVAL } from "../layout/directives.ts";
import type { GroupConfig, Instance } from "../member-contract.ts";

/** What differs from member to member. */
export interface Place {
  node: string;
  device: string;
  /** The file that says whether this node may hold the addresses of a Service with local traffic. */
  trackFile(service: string): string;
}

const block = (head: string, lines: string[]) =>
  lines.length > 0 ? [`${head} {`, ...lines.map((line) => `  ${line}`), "}"] : [];

/** Nothing if the others don't know this member by an address of the family: it would never hear the holder. */
function peersOf(peers: Record<string, string[]>, node: string, family: Family): string[] | undefined {
  const own = ofFamily(peers[node] ?? [], family);
  const others = ofFamily(Object.values(peers).flat(), family).filter((address) => !own.includes(address));
  if (own.length === 0) return undefined;
  // With an empty list keepalived would use multicast, and drop its addresses when a second member came.
  return others.length > 0 ? others : own;
}

function renderInstance(config: GroupConfig, instance: Instance, family: Family, place: Place): string[] {
  const { name, routerID, directives, local } = instance;
  const addresses = ofFamily(instance.addresses, family);
  const peers = config.peers ? peersOf(config.peers, place.node, family) : [];
  if (addresses.length === 0 || !peers) return [];
  const listed = addresses.filter((address) => instance.advertised.includes(address));
  // The member itself may have left those out.
  const advertised = listed.length > 0 ? listed : addresses.slice(0, 1);
  const version = family === 6 ? 3 : config.version;
  const isPreferred = instance.preferredNode === place.node;
  const sets = (pattern: RegExp) => directives.some((line) => pattern.test(line));
  // No address ends like this, so it is no other instance's name.
  const suffix = family === 6 && addresses.length < instance.addresses.length ? "/ipv6" : "";
  return block(`vrrp_instance ${name}${suffix}`, [
    `interface ${place.device}`,
    `virtual_router_id ${routerID}`,
    `version ${version}`,
    `advert_int ${version === 3 ? Math.min(instance.interval, LONGEST_V3_INTERVAL) : instance.interval}`,
    `state ${isPreferred && !sets(/^(nopreempt|preempt_delay)/) ? "MASTER" : "BACKUP"}`,
    ...(sets(/^priority /) ? [] : [`priority ${isPreferred ? 200 : 100}`]),
    ...directives,
    ...block(
      "authentication",
      version === 2 && config.password ? ["auth_type PASS", `auth_pass ${config.password}`] : [],
    ),
    ...block("unicast_peer", peers),
    ...block("virtual_ipaddress", advertised),
    ...block(
      "virtual_ipaddress_excluded",
      addresses.filter((address) => !advertised.includes(address)),
    ),
    ...block("track_file", local ? [local.service] : []),
  ]);
}

/** One member's keepalived.conf, and whether it has any instance. */
export function render(config: GroupConfig, place: Place): { text: string; isIdle: boolean } {
  const rendered = config.instances.map((instance) => ({
    service: instance.local?.service,
    lines: FAMILIES.flatMap((family) => renderInstance(config, instance, family, place)),
  }));
  const running = rendered.filter(({ lines }) => lines.length > 0);
  const tracked = new Set(running.flatMap(({ service }) => service ?? []));
  const lines = [
    ...block("global_defs", config.globals),
    ...[...tracked].flatMap((service) =>
      block(`track_file ${service}`, [`file "${place.trackFile(service)}"`, "weight 0"]),
    ),
    ...running.flatMap((instance) => instance.lines),
  ];
  return { text: `${lines.join("\n")}\n`, isIdle: running.length === 0 };
}
