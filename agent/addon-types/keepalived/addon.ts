import { locationOf, type KeepalivedSpec } from "../../../shared/api/addon-types/keepalived.ts";
import { keepalivedGroups } from "../../../shared/api/keepalived-group.ts";
import { objectKey, type ObjectName } from "../../../shared/kube/objects.ts";
import { nodes, pods } from "../../../shared/kube/resources.ts";
import { ADDON_LABEL } from "../../../shared/names.ts";
import {
  PlanError,
  type AddonContext,
  type AddonInput,
  type AddonRuntime,
  type AddonType,
} from "../../addons/addon-type.ts";
import { toNode } from "./cluster-view.ts";
import { startController, type Controller } from "./controller.ts";
import { declaredObjects } from "./declared.ts";
import { definition } from "./definition.ts";
import { isOurs, podsOf } from "./group-facts.ts";
import { GROUP_RECORDS } from "./running-group.ts";
import { summarize } from "./summary.ts";

const REMOVAL_POLL_MS = 250;

function start(context: AddonContext, controllerOf: () => Controller): AddonRuntime<KeepalivedSpec> {
  const { kube, applier } = context;
  let isOpenShift: boolean | undefined;
  let removed: ObjectName[] = [];

  async function declared(input: AddonInput<KeepalivedSpec>) {
    isOpenShift ??= Boolean(await applier.discovery.find("security.openshift.io/v1", "SecurityContextConstraints"));
    return declaredObjects(input, isOpenShift);
  }

  return {
    /** With the CRD, which the controller would install. */
    async preview(input) {
      const { objects, unlessPresent = [] } = await declared(input);
      return { objects: [definition, ...objects], unlessPresent: [definition, ...unlessPresent] };
    },

    async plan(input) {
      const objects = await declared(input);
      const controller = controllerOf();
      const groups = await controller.groupsFor(context, { adopt: input.adopt });
      // Every keepalived addon answers for the groups that none declares.
      const reported = [
        ...input.spec.groups.map(locationOf),
        ...groups.map(({ metadata }) => metadata).filter(({ labels }) => !controller.hasAddon(labels?.[ADDON_LABEL])),
      ].map(objectKey);
      const byKey = new Map(groups.map((group) => [objectKey(group.metadata), group]));
      return { ...objects, ...summarize(input.spec.groups, [...new Set(reported)].sort(), byKey) };
    },

    async cleanUp(_policy, input) {
      removed = input?.spec.groups.map(locationOf) ?? [];
    },

    /** A member gives up its addresses as it ends. One on a node that is down can't be waited for. */
    async afterRemoval() {
      for (const group of removed) {
        if (await kube.get(keepalivedGroups, group)) continue;
        for (const { metadata, spec } of await kube.list(pods, podsOf(group))) {
          const node = isOurs(spec) && spec?.nodeName && (await kube.get(nodes, { name: spec.nodeName }));
          if (!node || !toNode(node).ready) continue;
          setTimeout(context.replan, REMOVAL_POLL_MS);
          throw new PlanError("Removing", `Pod ${objectKey(metadata)} has yet to give up its addresses`, "Progressing");
        }
      }
    },
  };
}

export const addonType: AddonType<KeepalivedSpec> = {
  setUp(agent) {
    let controller: Controller | undefined;
    const controllerOf = () => (controller ??= startController(agent, () => (controller = undefined)));
    // Groups that were made on the spoke are run also after their addon has gone.
    if (agent.store.open(GROUP_RECORDS).keys().length > 0) controllerOf();
    return (context) => start(context, controllerOf);
  },
};
