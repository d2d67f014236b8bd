import type { MetricsSpec } from "../../../shared/api/addon-types/metrics.ts";
import type { AddonInput, AddonType, Plan, StartAddon } from "../../addons/addon-type.ts";
import { watchFacts } from "../../addons/facts.ts";
import { revertAlertForwarding } from "./alerts/forwarding.ts";
import { createMetricsPlanner } from "./plan.ts";
import { openState } from "./state.ts";

const start: StartAddon<MetricsSpec> = (context) => {
  const state = openState(context.store);
  const withFacts = watchFacts(context);
  const planWith = createMetricsPlanner(context, state);

  /** A proposal leaves the monitoring ConfigMaps alone, so it is planned once more when it has passed its check. */
  async function plan(input: AddonInput<MetricsSpec>): Promise<Plan> {
    const planned = await withFacts((facts) => planWith(facts, input));
    return input.isProposal ? { ...planned, begin: () => plan({ ...input, isProposal: false }) } : planned;
  }

  return {
    plan,
    async cleanUp() {
      await revertAlertForwarding(context, state);
      await state.remove();
    },
  };
};

export const addonType: AddonType<MetricsSpec> = { oneToACluster: true, derivesObjects: true, setUp: () => start };
