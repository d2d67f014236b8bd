import pRetry from "p-retry";
import type { KubeClient } from "../../../shared/kube/client.ts";
import type { Logger } from "../../../shared/log.ts";
import { createWorkQueue, type Outcome } from "../../../shared/work-queue.ts";
import type { LinkState } from "../../link/link.ts";
import { AGENT, containerOf, deployments, trialOf, writeUpgrade } from "./deployment.ts";

/** An agent that connects and then crashes on what it is sent must not pass. */
const STEADY_MS = 5000;

/** If this agent is the new one of an undecided upgrade: the image before it, and the way to pass by staying connected. */
export async function joinTrial(options: {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  image: string;
  onPass(): void;
}) {
  const { kube, log, signal, image } = options;
  const read = () => kube.get(deployments, AGENT);
  const trial = trialOf(await pRetry(read, { retries: 5, minTimeout: 200, maxTimeout: 5000, randomize: true, signal }));
  if (trial?.to !== image) return undefined;
  let connectedAt: number | undefined;
  let decided = false;

  async function reconcile(): Promise<Outcome> {
    if (decided || connectedAt === undefined) return;
    const againInMs = connectedAt + STEADY_MS - performance.now();
    if (againInMs > 0) return { againInMs };
    const agent = await read();
    if (agent && trialOf(agent)?.to === image) await writeUpgrade(kube, agent, undefined);
    decided = true;
    // Otherwise the watchdog was first, and this agent is about to be stopped.
    if (!agent || containerOf(agent)?.image !== image) return;
    log.info({ image }, "the upgrade has succeeded");
    options.onPass();
  }

  const queue = createWorkQueue({ name: "upgrade-trial", log, signal, maxBackoffMs: 2000, reconcile });
  return {
    earlierImage: trial.from,
    onLinkState({ kind }: LinkState): void {
      connectedAt = kind === "connected" ? (connectedAt ?? performance.now()) : undefined;
      queue.add(image);
    },
  };
}
