import { isDeepStrictEqual } from "node:util";
import pMap from "p-map";
import type { Refusal } from "../../../shared/api/keepalived-group.ts";
import { errorMessage } from "../../../shared/errors.ts";
import type { KubeClient } from "../../../shared/kube/client.ts";
import { services } from "../../../shared/kube/resources.ts";
import { isApiError } from "../../../shared/kube/transport.ts";
import { managerOf } from "../../applier/fields/managers.ts";
import { CONCURRENCY } from "../../applier/pass.ts";
import { type ClusterView, type Service } from "./cluster-view.ts";
import { refusal } from "./layout/claims.ts";

/** A status that is wiped this often is another controller's. */
const FIGHT = { writes: 3, withinMs: 300_000 };
const RETRY_MS = 1000;

/** Returns the way to put addresses of a group's pool into Services' statuses. None takes them back. */
export function createPoolWriter(kube: KubeClient, view: ClusterView, owner: string, wakeAfter: (ms: number) => void) {
  let refills: { uid?: string; at: number }[] = [];

  async function write([service, addresses]: [Service, string[]]): Promise<Refusal[]> {
    const { name, namespace, uid, resourceVersion } = service.metadata;
    if (isDeepStrictEqual(service.ingress ?? [], addresses) && (service.assignedBy ?? owner) === owner) return [];
    if (!service.ingress && refills.filter((refill) => refill.uid === uid).length >= FIGHT.writes) {
      wakeAfter(FIGHT.withinMs);
      return [refusal(service, "StatusTaken", "Another controller keeps clearing its status")];
    }
    const status = addresses.length > 0 ? { loadBalancer: { ingress: addresses.map((ip) => ({ ip })) } } : {};
    try {
      const object = { metadata: { name, namespace, resourceVersion }, status };
      view.services.observe(await kube.apply(services, object, { manager: managerOf(owner), subresource: "status" }));
      if (addresses.length === 0) refills = refills.filter((refill) => refill.uid !== uid);
      else if (!service.ingress) refills.push({ uid, at: performance.now() });
      return [];
    } catch (error) {
      wakeAfter(isApiError(error, 404, 409) ? 0 : RETRY_MS);
      return isApiError(error, 404, 409) ? [] : [refusal(service, "UpdateFailed", errorMessage(error))];
    }
  }

  return async (wanted: Iterable<[Service, string[]]>): Promise<Refusal[]> => {
    refills = refills.filter(({ at }) => performance.now() - at < FIGHT.withinMs);
    return (await pMap(wanted, write, { concurrency: CONCURRENCY })).flat();
  };
}
