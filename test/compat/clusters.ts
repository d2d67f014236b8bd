// Two clusters that are treated alike: a spoke, and one for plain Helm and kubectl. The hub has a third.
import { setTimeout as sleep } from "node:timers/promises";
import { AGENT_NAMESPACE } from "../../shared/names.ts";
import { startFleet } from "../support/fleet.ts";
import { followAudit } from "./audit.ts";
import { jobs, startKubelet } from "./kubelet.ts";
import { isDerived, keyOf, listAll, type Snapshot } from "./snapshot.ts";
import { sweep } from "./sweep.ts";

export type Clusters = Awaited<ReturnType<typeof startClusters>>;

const QUIET_MS = 500;
const SETTLE_LIMIT_MS = 8000;

async function observe(cluster, signal: AbortSignal) {
  const { kube } = cluster;
  const audit = followAudit(cluster.auditLog);
  const kubelet = startKubelet(kube, signal);
  const original = new Set((await listAll(kube, audit)).map(({ object }) => keyOf(object)));
  const listAdded = async () => (await listAll(kube, audit)).filter(({ object }) => !original.has(keyOf(object)));
  const isRunning = ({ spec, status }) =>
    !spec.suspend && !status?.conditions?.some(({ type }) => /^(Complete|Failed)$/.test(type));

  return {
    cluster,
    audit,

    /** Until Jobs have ended and no one writes. A cluster that never rests is left for the idle step to report. */
    async settle(): Promise<void> {
      for (const deadline = performance.now() + SETTLE_LIMIT_MS; performance.now() < deadline;) {
        const before = audit.writes().length;
        await sleep(QUIET_MS);
        if (!(await kube.list(jobs)).some(isRunning) && audit.writes().length === before) return;
      }
    },

    /** The objects that were added to the fresh cluster, and what has run since the last look. */
    async look(): Promise<{ objects: Snapshot; runs: Snapshot }> {
      const added = (await listAdded()).map(({ object }) => object).filter((object) => !isDerived(object));
      const runs = [...Map.groupBy(kubelet.takeRuns(), keyOf)].flatMap(([key, all]) =>
        all.map((run, index) => [`${key} (run ${index + 1})`, run] as const),
      );
      return { objects: new Map(added.map((object) => [keyOf(object), object])), runs: new Map(runs) };
    },

    async reset(): Promise<void> {
      await sweep(kube, async () =>
        (await listAdded()).filter(({ object }) => object.metadata.namespace !== AGENT_NAMESPACE),
      );
      kubelet.takeRuns();
    },
  };
}

export async function startClusters() {
  const fleet = await startFleet({ spare: 1, auditLog: true, allow: ["helm", "manifests"] });
  const stopping = new AbortController();
  const [spoke, plain] = await Promise.all(
    [...fleet.spokes, ...fleet.spares].map((each) => observe(each, stopping.signal)),
  );
  const stop = () => (stopping.abort(), fleet.stop());
  return { fleet, spoke, plain, hubAudit: followAudit(fleet.hub.auditLog), stop };
}
