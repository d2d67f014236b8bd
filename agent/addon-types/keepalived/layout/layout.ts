import type { Refusal, VipStatus } from "../../../../shared/api/keepalived-group.ts";
import { objectKey } from "../../../../shared/kube/objects.ts";
import { FAMILIES, ofFamily } from "../addresses.ts";
import type { Service } from "../cluster-view.ts";
import type { Instance } from "../member-contract.ts";
import { claimAddresses, refusal, type ClaimInput } from "./claims.ts";
import { readServiceDirectives } from "./directives.ts";
import { assignRouterIDs, type RouterIDRules } from "./router-ids.ts";
import { spread } from "./spread.ts";

export interface LayoutInput extends ClaimInput {
  /** As they were. */
  routerIDs: Record<string, number>;
  rules: RouterIDRules;
  segment?: string;
  /** The members over which to spread. */
  nodes: string[];
  /** By Service, the members with a ready endpoint. */
  endpoints: Map<string, string[]>;
  /** The addresses that adverts have listed until now. */
  advertised: Set<string>;
}

export interface Layout {
  instances: Instance[];
  /** With no holders yet. */
  vips: VipStatus[];
  refusals: Refusal[];
  /** How many instances the Services ask for, which is more than there are once router IDs run out. */
  wanted: number;
}

const LISTED_SERVICES = 5;
/** As many IPv6 addresses as fit into an advert on any link. */
const MAX_ADVERTISED = 64;

/** One for each Service, or for each address of a spread one. */
function draftInstances(claims: Map<string, Service[]>, services: Service[]) {
  const owned = Map.groupBy([...claims.keys()].sort(), (address) => claims.get(address)?.[0]);
  return services.flatMap((service) => {
    const [key, addresses] = [objectKey(service.metadata), owned.get(service) ?? []];
    if (service.spread)
      return addresses.map((address) => ({ name: `${key}/${address}`, service, addresses: [address] }));
    return addresses.length > 0 ? [{ name: key, service, addresses }] : [];
  });
}

function chooseAdvertised(addresses: string[], before: Set<string>): string[] {
  return FAMILIES.flatMap((family) => {
    const candidates = ofFamily(addresses, family);
    const kept = candidates.filter((address) => before.has(address));
    return kept.length > 0 ? kept.slice(0, MAX_ADVERTISED) : candidates.slice(0, 1);
  });
}

/** A group's VRRP instances. The same input gives the same layout, and so does the layout's own outcome. */
export function layOut(input: LayoutInput): Layout {
  const { settings, services, vips: before, segment } = input;
  const { claims, refusals } = claimAddresses(input);
  const drafts = draftInstances(claims, services);
  const applicants = drafts.map(({ name, addresses }) => ({
    name,
    predecessors: addresses.flatMap((address) => before.get(address)?.instance ?? []),
  }));
  const ids = assignRouterIDs(applicants, input.routerIDs, input.rules);

  const instances: Instance[] = [];
  const spreadable: (Pick<Instance, "preferredNode"> & { service: string; instance: Instance })[] = [];
  for (const [service, own] of Map.groupBy(drafts, (draft) => draft.service)) {
    const key = objectKey(service.metadata);
    const context = { version: settings.version, spread: service.spread ?? false };
    const {
      directives,
      interval = settings.interval,
      problems,
    } = readServiceDirectives(service.verbatim ?? "", context);
    if (problems.length > 0)
      refusals.push(refusal(service, "DirectiveRefused", `verbatimconfig: ${problems.join("; ")}`));
    if (own.some(({ name }) => !ids.has(name))) {
      const cause = segment
        ? `The hub has granted no further one on the segment ${segment}`
        : "All 255 are taken or blacklisted";
      refusals.push(refusal(service, "NoRouterID", `It waits for a router ID. ${cause}`));
    }
    const local = service.local && {
      service: key,
      nodes: input.endpoints.get(key) ?? [],
      healthPort: service.local.healthPort,
    };
    for (const { name, addresses } of own) {
      const routerID = ids.get(name);
      if (routerID === undefined) continue;
      const advertised = chooseAdvertised(addresses, input.advertised);
      const instance = { name, routerID, interval, addresses, advertised, directives, local };
      instances.push(instance);
      if (service.spread)
        spreadable.push({ instance, service: key, preferredNode: before.get(addresses[0] ?? "")?.preferredNode });
    }
  }
  const preferred = spread(spreadable, input.nodes);
  spreadable.forEach(({ instance }, index) => (instance.preferredNode = preferred[index]));

  const vips = instances.flatMap(({ name, addresses, advertised, preferredNode }) =>
    addresses.map((address) => ({
      address,
      instance: name,
      services: (claims.get(address) ?? []).slice(0, LISTED_SERVICES).map(({ metadata }) => objectKey(metadata)),
      advertised: advertised.includes(address),
      preferredNode,
      holders: [],
    })),
  );
  return { instances, vips, refusals, wanted: drafts.length };
}
