import type { MetricsSpec } from "../../../shared/api/addon-types/metrics.ts";
import { METRICS_NAMESPACE } from "../../../shared/names.ts";
import { PlanError, type AddonContext, type AddonType } from "../../addons/addon-type.ts";
import { revertAlertForwarding } from "./alerts/forwarding.ts";
import { watchFacts } from "../../addons/facts.ts";
import { SCRAPER_ROLE } from "./objects/monitoring.ts";
import { createMetricsPlanner } from "./plan.ts";
import { openState } from "./state.ts";

/** Every plan has it, so its owner is the cluster's metrics addon, also after a restart. */
const ANCHOR = {
  apiVersion: "rbac.authorization.k8s.io/v1",
  kind: "Role",
  namespace: METRICS_NAMESPACE,
  name: SCRAPER_ROLE,
};

/** Decides between addons that arrive together, before either has written anything. */
let firstComer: AddonContext | undefined;

function holderFor(context: AddonContext): string {
  const owner = context.applier.ownerOf(ANCHOR);
  if (owner) return owner;
  if (!firstComer || firstComer.signal.aborted) firstComer = context;
  return firstComer.name;
}

export const addonType: AddonType<MetricsSpec> = (context) => {
  const state = openState(context.store);
  const withFacts = watchFacts(context);
  const plan = createMetricsPlanner(context, state);
  return {
    plan(input) {
      const holder = holderFor(context);
      if (holder !== context.name)
        throw new PlanError("Conflict", `A cluster runs one metrics addon, and this one has ${holder}`);
      return withFacts((facts) => plan(facts, input));
    },

    async cleanUp() {
      if (holderFor(context) !== context.name) return;
      await revertAlertForwarding(context, state);
      await state.remove();
    },
  };
};
