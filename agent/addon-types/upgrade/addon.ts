// The `agent` addon. An upgrade goes: start a watchdog; once it is ready, switch the image; the new agent reconnects.
import type { AgentSpec } from "../../../shared/api/addon-types/agent.ts";
import { parseDuration } from "../../../shared/duration.ts";
import { PlanError, type AddonType, type Plan, type StartAddon } from "../../addons/addon-type.ts";
import { watchFacts, type Facts } from "../../addons/facts.ts";
import type { Health } from "../../applier/health.ts";
import { AGENT, containerOf, deployments, patchAgent, trialOf, upgradeOf, writeUpgrade } from "./deployment.ts";
import type { Deployment } from "./deployment.ts";
import { watchdogDeployment } from "./watchdog-deployment.ts";

const upgrading = (message: string): Health => ({ state: "Progressing", reason: "Upgrading", message });

const essenceOf = (agent: Deployment) => ({
  image: containerOf(agent)?.image,
  upgrade: upgradeOf(agent),
  trial: trialOf(agent),
  watchdog: watchdogDeployment(agent),
});

/** Throws during a trial, so that the watchdog stays just as the old agent made it. */
async function settledAgent(facts: Facts) {
  const agent = await facts.get(deployments, AGENT, essenceOf);
  if (agent?.trial) throw new PlanError("Upgrading", `The agent ${agent.trial.to} is on trial`, "Progressing");
  return agent;
}

const start: StartAddon<AgentSpec> = (context) => {
  const { kube } = context;
  const withFacts = watchFacts(context);

  async function beginTrial({ image: to, reconnectDeadline }: AgentSpec, from: string): Promise<void> {
    const agent = await kube.get(deployments, AGENT);
    const isDue =
      agent && containerOf(agent)?.image === from && !(upgradeOf(agent)?.to === to && upgradeOf(agent)?.failure);
    if (isDue) await writeUpgrade(kube, agent, { from, to, deadline: Date.now() + parseDuration(reconnectDeadline) });
  }

  async function forgetFailure(): Promise<void> {
    const agent = await kube.get(deployments, AGENT);
    if (agent && upgradeOf(agent) && !trialOf(agent)) await writeUpgrade(kube, agent, undefined);
  }

  async function plan(facts: Facts, spec: AgentSpec): Promise<Plan> {
    const { image, upgrade, watchdog } = (await settledAgent(facts)) ?? {};
    if (!image || !watchdog)
      throw new PlanError("NotSupported", `The agent is not the chart's Deployment ${AGENT.name}`);

    const details = { image };
    if (image === spec.image) {
      // So that asking for that image again is a new attempt.
      if (upgrade) await forgetFailure();
      return {
        objects: [],
        details,
        health: { state: "Available", reason: "Healthy", message: `The agent runs ${image}` },
      };
    }
    if (upgrade?.failure && upgrade.to === spec.image) {
      const message = `The spoke went back to ${image}, since ${upgrade.to} ${upgrade.failure}`;
      return {
        objects: [],
        details,
        afterSync: async () => ({ state: "Degraded", reason: "UpgradeRolledBack", message }),
      };
    }
    return {
      objects: [watchdog],
      details,
      async afterSync({ failures, ailment }) {
        if (failures.length > 0 || ailment)
          return upgrading("Waiting for the watchdog, which would undo a bad upgrade");
        await beginTrial(spec, image);
        return upgrading(`The agent is restarting as ${spec.image}`);
      },
    };
  }

  return {
    plan: ({ spec }) => withFacts((facts) => plan(facts, spec)),

    async preview({ spec: { image } }) {
      // A dry run, on this runtime's client.
      await patchAgent(kube, image);
      return { objects: [] };
    },

    async cleanUp() {
      await withFacts(settledAgent);
      await forgetFailure();
    },
  };
};

/** Two addons that asked for different images would restart the agent for ever. */
export const addonType: AddonType<AgentSpec> = { oneToACluster: true, derivesObjects: true, setUp: () => start };
