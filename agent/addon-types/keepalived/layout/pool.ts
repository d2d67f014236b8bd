import type { Refusal } from "../../../../shared/api/keepalived-group.ts";
import { objectKey } from "../../../../shared/kube/objects.ts";
import { GROUP } from "../../../../shared/names.ts";
import { canonical, familyOf, isWithin, ofFamily, toAddress, type Family, type Range } from "../addresses.ts";
import type { Service } from "../cluster-view.ts";
import { isAdmitted, refusal, type ClaimInput } from "./claims.ts";
import { quoted } from "./directives.ts";

const LOAD_BALANCER_CLASS = `${GROUP}/keepalived`;

/** Far more than a group can hold. An IPv6 range has too many to try them all. */
const MAX_TRIED = 8192;

export interface PoolInput extends ClaimInput {
  /** No member has said yet which addresses are the gateway's and the subnet's own, so none is given out. */
  awaitsSurvey?: boolean;
  /** The cluster's Services that have this address, in any group or in none. */
  usersOf(address: string): Service[];
}

function* addressesIn(pool: Range[], family: Family): Generator<string, undefined> {
  for (const { first, last } of pool.filter((range) => range.family === family))
    for (let number = first; number <= last; number++) yield toAddress(number, family);
}

/** What the status of each Service that the pool is for should hold: an address of each of its IP families. */
export function drawFromPool({ settings, services, vips, objectionTo, usersOf, awaitsSurvey }: PoolInput) {
  const { pool } = settings;
  const drawn = new Map<Service, string[]>();
  const refusals: Refusal[] = [];
  if (pool.length === 0) return { drawn, refusals };

  for (const service of services) {
    const { loadBalancer, ingress, assignedBy } = service;
    if (!loadBalancer || (loadBalancer.class ?? LOAD_BALANCER_CLASS) !== LOAD_BALANCER_CLASS) continue;
    if (ingress && !assignedBy) {
      const message = `Another controller has written its status, so it gets no address from the pool. Make it with loadBalancerClass: ${LOAD_BALANCER_CLASS}`;
      refusals.push(refusal(service, "StatusTaken", message));
    } else {
      drawn.set(service, []);
    }
  }

  const taken = new Set<string>();
  const isUsable = (address: string) =>
    canonical(address) === address && isWithin(address, pool) && !taken.has(address) && !objectionTo(address);
  const isFreeFor = (service: Service | undefined, address: string) =>
    isUsable(address) && usersOf(address).every(({ metadata }) => metadata.uid === service?.metadata.uid);
  const familiesOf = ({ loadBalancer }: Service) =>
    (loadBalancer?.families ?? []).map((name) => (name === "IPv6" ? 6 : 4));

  function offer(choose: (service: Service, family: Family) => string | undefined): void {
    for (const [service, addresses] of drawn) {
      if (!isAdmitted(settings, service)) continue;
      for (const family of familiesOf(service)) {
        const address = ofFamily(addresses, family).length === 0 && choose(service, family);
        if (!address) continue;
        addresses.push(address);
        taken.add(address);
      }
    }
  }

  offer((service, family) => {
    const { requested = "" } = service.loadBalancer ?? {};
    return !awaitsSurvey && familyOf(requested) === family && isFreeFor(service, requested) ? requested : undefined;
  });
  // Another Service that lists the address doesn't take it away.
  offer(({ ingress = [] }, family) => ofFamily(ingress, family).find(isUsable));
  const served = Map.groupBy(vips.values(), (vip) => vip.services[0]);
  // Its status may have been wiped.
  offer((service, family) => {
    const had = (served.get(objectKey(service.metadata)) ?? []).map(({ address }) => address);
    return ofFamily(had, family).find((address) => isFreeFor(undefined, address));
  });
  const remaining = { 4: addressesIn(pool, 4).take(MAX_TRIED), 6: addressesIn(pool, 6).take(MAX_TRIED) };
  const lastTried = new Map<Family, string>();
  offer((_, family) => {
    for (;;) {
      const address = awaitsSurvey ? undefined : remaining[family].next().value;
      if (address) lastTried.set(family, address);
      if (!address || isFreeFor(undefined, address)) return address;
    }
  });

  for (const [service, addresses] of drawn) {
    addresses.sort();
    if (awaitsSurvey || !isAdmitted(settings, service)) continue;
    const { requested } = service.loadBalancer ?? {};
    const lacking = familiesOf(service).find((family) => ofFamily(addresses, family).length === 0);
    const last = lacking && lastTried.get(lacking);
    const causes = [`The addressPool has no free IPv${lacking} address`, last && objectionTo(last)];
    if (lacking) refusals.push(refusal(service, "PoolExhausted", causes.filter(Boolean).join("; ")));
    else if (requested && !addresses.includes(requested))
      refusals.push(
        refusal(service, "AddressRefused", `loadBalancerIP ${quoted(requested)} is not a free address of the pool`),
      );
  }
  return { drawn, refusals };
}
