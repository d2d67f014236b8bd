// While keepalived-operator's pods are being replaced, they and ours are members of one group. Where the two would
// not accept each other's adverts, both would hold the address.
import { isDeepStrictEqual } from "node:util";
import { canonical, familyOf, ofFamily } from "../addresses.ts";
import type { GroupConfig, Instance } from "../member-contract.ts";
import { isServiceDirective } from "./directives.ts";

/** One `vrrp_instance` of the operator's keepalived.conf. */
interface TheirInstance {
  addresses: string[];
  /** Those of the first one's family: keepalived drops the rest. */
  advertised: string[];
  /** The words after each keyword, for each time that it occurs. */
  settings: Map<string, string[]>;
}

export interface OperatorConfig {
  globals: string[];
  instances: TheirInstance[];
}

/** All that the operator's template writes, beside what a Service has added. */
const OF_TEMPLATE =
  /^(interface|virtual_router_id|virtual_ipaddress|unicast_peer|authentication|auth_type|auth_pass|track_script|@.*)$/;

function parseInstance(text: string): TheirInstance {
  const listed = /\bvirtual_ipaddress\s*\{([^}]*)\}/.exec(text)?.[1] ?? "";
  const addresses = listed.split(/\s+/).flatMap((word) => canonical(word) ?? []);
  const lines = text.replace(/\b(virtual_ipaddress|unicast_peer|track_script)\s*\{[^}]*\}/g, "$1").split("\n");
  const settings = new Map<string, string[]>();
  for (const line of lines.slice(1)) {
    const [keyword = "", ...words] = line.replace(/[{}]/g, " ").trim().split(/\s+/);
    if (keyword) settings.set(keyword, [...(settings.get(keyword) ?? []), words.join(" ")]);
  }
  return { addresses, advertised: ofFamily(addresses, familyOf(addresses[0] ?? "")), settings };
}

export function parseOperatorConfig(text: string): OperatorConfig {
  const [head = "", ...instances] = text.split(/^[ \t]*vrrp_instance /m);
  const globals = /global_defs\s*\{([^}]*)\}/.exec(head)?.[1] ?? "";
  return {
    globals: globals.split("\n").map((line) => line.trim().replace(/\s+/g, " ")),
    instances: instances.map(parseInstance),
  };
}

const wireGlobals = (lines: string[]) => lines.filter((line) => /^vrrp_(version|mcast_group)/.test(line)).sort();

function agree(config: GroupConfig, ours: Instance, { advertised, settings }: TheirInstance): boolean {
  const isPlain = [...settings].every(
    ([keyword, values]) =>
      isServiceDirective(keyword) || keyword.startsWith("@") || (OF_TEMPLATE.test(keyword) && values.length === 1),
  );
  const valueOf = (keyword: string) => settings.get(keyword)?.at(-1);
  const family = familyOf(advertised[0] ?? "");
  const version = family === 6 || config.globals.includes("vrrp_version 3") ? 3 : 2;
  return (
    isPlain &&
    (family === 6 || config.version === version) &&
    (version === 3 || valueOf("auth_pass")?.slice(0, 8) === config.password) &&
    (config.interfaceFromIP !== undefined || valueOf("interface") === config.interface) &&
    settings.has("unicast_peer") === (config.peers !== undefined) &&
    Number(valueOf("virtual_router_id")) === ours.routerID &&
    Number(valueOf("advert_int") ?? 1) === ours.interval &&
    isDeepStrictEqual(advertised.toSorted(), ofFamily(ours.advertised, family))
  );
}

/** The instances that our members may run beside the operator's. The rest stay with those until the last has gone. */
export function safeBeside(operator: OperatorConfig | undefined, config: GroupConfig): Instance[] {
  if (!operator || !isDeepStrictEqual(wireGlobals(operator.globals), wireGlobals(config.globals))) return [];
  return config.instances.filter((ours) =>
    operator.instances
      .filter(({ addresses }) => addresses.some((address) => ours.addresses.includes(address)))
      .every((theirs) => agree(config, ours, theirs)),
  );
}
