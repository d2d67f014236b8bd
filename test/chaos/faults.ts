// What goes wrong in a chaos run. Each fault ends by itself.
import { X509Certificate } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { decodeSecretData, secrets } from "../../shared/kube/resources.ts";
import { deleteState, restartContainer } from "../model/agent-faults.ts";
import { until } from "../support/objects.ts";

async function compact(cluster) {
  const { value: page } = await cluster.kube.pages(secrets, { metadataOnly: true }, 1).next();
  const response = await fetch(`${cluster.etcdUrl}/v3/kv/compaction`, {
    method: "POST",
    body: JSON.stringify({ revision: page.metadata.resourceVersion }),
  });
  const answer = await response.text();
  if (!response.ok && !answer.includes("has been compacted")) throw new Error(`etcd did not compact: ${answer}`);
}

/** By name: how often each is chosen, what it takes up while it lasts, and the fault itself. */
export function faultsOf(fleet, links, random) {
  const briefly = (longestMs) => sleep(random.below(longestMs));
  const replica = () => random.below(fleet.replicas.length);
  const spoke = () => random.pick(fleet.spokes);
  const link = () => random.pick(links);

  return {
    "hub replica killed": [
      6,
      replica,
      async (index) => {
        await fleet.replicas[index].stop("SIGKILL");
        await briefly(1500);
        // Starting one takes a token from the API server, which another fault may have stopped.
        await until("a new replica", () => fleet.startReplica(index), 60_000);
      },
    ],
    "hub replica frozen": [
      2,
      replica,
      async (index) => {
        fleet.replicas[index].signal("SIGSTOP");
        await briefly(4000);
        fleet.replicas[index].signal("SIGCONT");
      },
    ],
    "agent killed": [
      6,
      spoke,
      async (cluster) => {
        await cluster.agent.stop("SIGKILL");
        await briefly(1000);
        await restartContainer(cluster);
      },
    ],
    "agent killed and its pod replaced": [
      2,
      spoke,
      async (cluster) => {
        await cluster.agent.stop("SIGKILL");
        await cluster.startAgent();
      },
    ],
    "state Secrets deleted": [3, spoke, (cluster) => deleteState(fleet.hub, cluster)],
    "certificate expired": [
      1,
      spoke,
      async (cluster) => {
        await cluster.agent.stop();
        const stored = await cluster.kube.get(secrets, {
          namespace: "spokewise-agent",
          name: "spokewise-agent-credentials",
        });
        await sleep(Math.max(0, new X509Certificate(decodeSecretData(stored)["tls.crt"]).validToDate - Date.now()));
        await restartContainer(cluster);
      },
    ],
    "link cut": [12, link, async (proxy) => proxy.cut()],
    "link slowed": [
      5,
      link,
      async (proxy) => {
        proxy.delayMs = 100 + random.below(300);
        await briefly(2000);
        proxy.delayMs = 0;
      },
    ],
    "link stalled": [
      5,
      link,
      async (proxy) => {
        proxy.meet("silent");
        proxy.silence();
        await briefly(2000);
        proxy.meet("open");
        proxy.cut();
      },
    ],
    "etcd compacted": [4, () => random.pick([fleet.hub, ...fleet.spokes]), compact],
    "API server restarted": [
      1,
      () => random.pick([fleet.hub, ...fleet.spokes]),
      (cluster) => cluster.restartApiServer(),
    ],
  };
}
