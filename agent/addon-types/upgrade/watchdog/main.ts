// Runs from the old image while the agent is upgraded, and puts that image back if the new agent doesn't pass its trial.
import { createKubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { pods } from "../../../../shared/kube/resources.ts";
import { serviceAccountConnection } from "../../../../shared/kube/service-account.ts";
import { runProgram } from "../../../../shared/program.ts";
import { aborted } from "../../../../shared/wait.ts";
import { createWorkQueue, type Outcome } from "../../../../shared/work-queue.ts";
import { podTrouble } from "../../../applier/pod-trouble.ts";
import { AGENT, deployments, trialOf, writeUpgrade } from "../deployment.ts";

/** The cluster has no agent meanwhile, so a pod that plainly can't run doesn't get the whole deadline. */
const PATIENCE_MS = 30_000;

await runProgram("watchdog", process.env, async ({ log, signal, markReady }) => {
  const kube = createKubeClient(serviceAccountConnection(process.env));
  const common = { kube, log, signal, namespace: AGENT.namespace };
  const agents = startInformer({ ...common, resource: deployments, fieldSelector: `metadata.name=${AGENT.name}` });
  const agentPods = startInformer({ ...common, resource: pods, labelSelector: `app.kubernetes.io/name=${AGENT.name}` });
  let trouble: { since: number; message: string } | undefined;

  async function reconcile(): Promise<Outcome> {
    const [agent] = agents.list();
    const trial = trialOf(agent);
    if (!agent || !trial) return void (trouble = undefined);
    const present = agentPods
      .list()
      .map(podTrouble)
      .find((health) => health?.state === "Degraded");
    if (present) trouble = { since: trouble?.since ?? Date.now(), message: present.message };
    const end = Math.min(trial.deadline, present && trouble ? trouble.since + PATIENCE_MS : Infinity);
    if (end > Date.now()) return { againInMs: end - Date.now() };
    const failure = trouble ? `did not run: ${trouble.message}` : "did not reach the hub in time";
    agents.observe(await writeUpgrade(kube, agent, { ...trial, failure }));
    log.warn({ ...trial, failure }, "the upgrade was rolled back");
  }

  const queue = createWorkQueue({ name: "watchdog", log, signal, maxBackoffMs: 2000, reconcile });
  for (const informer of [agents, agentPods]) informer.onChange(() => queue.add(AGENT.name));
  await Promise.race([Promise.all([agents.synced, agentPods.synced]), aborted(signal)]);
  markReady();
  await aborted(signal);
});
