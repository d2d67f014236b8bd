// Stands in for a kubelet, as far as hooks need one: each pod that is meant to end succeeds at once.
import type { KubeClient } from "../../shared/kube/client.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { pods } from "../../shared/kube/resources.ts";
import { pause } from "../../shared/wait.ts";
import { isDerived } from "./snapshot.ts";

export const jobs = { apiVersion: "batch/v1", kind: "Job", plural: "jobs" };
const WAITING = { fieldSelector: "status.phase=Pending,spec.restartPolicy!=Always" };

export function startKubelet(kube: KubeClient, signal: AbortSignal) {
  const runs = new Map<string, Manifest>();

  async function finish(pod): Promise<void> {
    const { namespace, ownerReferences = [] } = pod.metadata;
    const owner = ownerReferences.find(({ kind }) => kind === "Job");
    const run = owner
      ? await kube.get(jobs, { namespace, name: owner.name })
      : { apiVersion: "v1", kind: "Pod", ...pod };
    if (run && !isDerived(run)) runs.set(run.metadata.uid, run);
    await kube.patch(pods, pod.metadata, { status: { phase: "Succeeded" } }, "status");
  }

  void (async () => {
    while (!signal.aborted) {
      // A pod may go meanwhile. One that can't be ended shows as a hook that times out.
      await Promise.allSettled((await kube.list(pods, WAITING).catch(() => [])).map(finish));
      await pause(100, signal);
    }
  })();

  return {
    /** The Jobs and Pods that have run since the last call. Most hooks are deleted before a snapshot could see them. */
    takeRuns(): Manifest[] {
      const taken = [...runs.values()];
      runs.clear();
      return taken;
    },
  };
}
