// Which Service gets which address.
import { isDeepStrictEqual } from "node:util";
import type { Refusal, VipStatus } from "../../../../shared/api/keepalived-group.ts";
import { objectKey } from "../../../../shared/kube/objects.ts";
import { canonical, isWithin, NOT_UNICAST } from "../addresses.ts";
import { addressesOf, type Service } from "../cluster-view.ts";
import { quoted } from "./directives.ts";
import type { Settings } from "./settings.ts";

const MAX_ADDRESSES = { service: 256, group: 1024 };

export interface ClaimInput {
  settings: Settings;
  /** The oldest first. */
  services: Service[];
  /** As they were, by address. */
  vips: Map<string, VipStatus>;
  /** Why the cluster can't let this group have the address, if it can't. */
  objectionTo(address: string): string | undefined;
}

export const refusal = ({ metadata }: Service, reason: string, message: string): Refusal => ({
  service: objectKey(metadata),
  reason,
  message,
});

export const isAdmitted = ({ allowedNamespaces }: Settings, { metadata }: Service) =>
  allowedNamespaces?.includes(metadata.namespace ?? "") ?? true;

function whyAddressless({ loadBalancer }: Service): string {
  if (!loadBalancer) return "It is not a LoadBalancer and has no externalIPs";
  if (loadBalancer.hasHostname) return "Its status has only a host name";
  const ignored = loadBalancer.requested ? ": loadBalancerIP counts only with the group's addressPool" : "";
  return `It has no address in its status or in externalIPs${ignored}`;
}

const hasSameEndpoints = (one: Service, other: Service) =>
  one.metadata.namespace === other.metadata.namespace && isDeepStrictEqual(one.local?.selector, other.local?.selector);

/** By address, the Services that use it. The first is its owner, which it stays for as long as it asks for it. */
export function claimAddresses({ settings, services, vips, objectionTo }: ClaimInput) {
  const claims = new Map<string, Service[]>();
  const refusals: Refusal[] = [];
  // Those that are served already come first.
  const counted = new Set(services.flatMap(addressesOf).filter((address) => vips.has(address)));

  function whyNot(address: string): string | undefined {
    if (canonical(address) !== address) return `${quoted(address)} is not an IP address`;
    if (isWithin(address, NOT_UNICAST)) return `${address} is not a unicast address`;
    if (settings.allowedRanges && !isWithin(address, settings.allowedRanges))
      return `${address} is outside the group's allowedCIDRs`;
    if (!counted.has(address) && counted.size >= MAX_ADDRESSES.group)
      return `${address} is past the group's limit of ${MAX_ADDRESSES.group} addresses`;
    return objectionTo(address);
  }

  for (const service of services) {
    const refuse = (reason: string, message: string) => refusals.push(refusal(service, reason, message));
    const addresses = [...new Set(addressesOf(service))].sort();
    if (!isAdmitted(settings, service)) {
      refuse("NamespaceNotAllowed", "Its namespace is not among the group's allowedNamespaces");
    } else if (addresses.length === 0) {
      refuse("NoAddress", whyAddressless(service));
    } else if (addresses.length > MAX_ADDRESSES.service) {
      refuse("TooManyAddresses", `It has ${addresses.length} addresses; the limit is ${MAX_ADDRESSES.service}`);
    } else {
      const objections = addresses.flatMap((address) => {
        const objection = whyNot(address);
        if (objection) return objection;
        const users = claims.get(address) ?? [];
        const isOwner = vips.get(address)?.services[0] === objectKey(service.metadata);
        claims.set(address, isOwner ? [service, ...users] : [...users, service]);
        counted.add(address);
        return [];
      });
      if (objections.length > 0) refuse("AddressRefused", objections.slice(0, 3).join("; "));
    }
  }

  for (const [address, [owner, ...others]] of claims) {
    if (!owner) continue;
    const misled = others.filter((other) => other.local && !hasSameEndpoints(owner, other));
    const message = `${address} follows ${objectKey(owner.metadata)}, so its holder may have no endpoint of this Service`;
    for (const service of misled) refusals.push(refusal(service, "SharedAddress", message));
  }
  return { claims, refusals };
}
