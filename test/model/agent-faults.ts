// What befalls an agent, in a model run and in a chaos run.
import { clusterAddons } from "../../shared/api/resources.ts";
import { secrets } from "../../shared/kube/resources.ts";
import { AGENT_NAMESPACE } from "../../shared/names.ts";
import { recordsOf } from "./check.ts";
import { surely } from "./hub-writes.ts";

/** Starts the agent as a restarted container, which has the name that is in the Lease and so need not wait for it. */
export async function restartContainer(cluster) {
  const { podName } = cluster.agent;
  Object.assign(await cluster.startAgent({ SPOKEWISE_POD_NAME: podName }), { podName });
}

/** Spares an addon that has not yet reported its objects, since nobody would know to look for those. */
export function deleteState(hub, cluster) {
  return surely(async () => {
    const placements = await hub.kube.list(clusterAddons);
    const reported = placements
      .filter(({ spec, status }) => spec.cluster === cluster.name && status?.objects > 0)
      .map(({ spec }) => `state.addon.${spec.addon}`);
    for (const { metadata } of await recordsOf(cluster, AGENT_NAMESPACE, "state")) {
      if (reported.includes(metadata.name) || !metadata.name.startsWith("state.addon."))
        await cluster.kube.delete(secrets, { name: metadata.name, namespace: AGENT_NAMESPACE });
    }
  });
}
