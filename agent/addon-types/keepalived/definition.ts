import { column, conditionField, definitionOf } from "../../../shared/api/definitions.ts";
import { keepalivedGroups, keepalivedGroupSpec, keepalivedGroupStatus } from "../../../shared/api/keepalived-group.ts";
import { customResourceDefinitions } from "../../../shared/kube/resources.ts";
import { ADDON_LABEL } from "../../../shared/names.ts";
import { PlanError, type AddonContext } from "../../addons/addon-type.ts";
import { watchFacts } from "../../addons/facts.ts";
import { syncOutcome } from "../../addons/report.ts";
import { OWNER_PREFIX } from "./cluster-view.ts";
import { obstacleToAdoption } from "./group-facts.ts";

/** No addon owns the CRD: several may need it, and purging it would delete the groups that were made on the spoke. */
const owner = `${OWNER_PREFIX}definition`;

export const definition = definitionOf({
  resource: keepalivedGroups,
  scope: "Namespaced",
  description: "Nodes over which the addresses of annotated Services float, by VRRP.",
  spec: keepalivedGroupSpec,
  status: keepalivedGroupStatus,
  root: { required: ["spec"] },
  columns: [
    column("Available", conditionField("Available", "status")),
    column("Reason", conditionField("Available", "reason")),
    { ...column("Message", conditionField("Available", "message")), priority: 1 },
  ],
});

/** Returns the way to put the KeepalivedGroup CRD in place. That throws a PlanError until groups can be used. */
export function keepDefinition(context: Pick<AddonContext, "kube" | "log" | "signal" | "replan" | "applier">) {
  const { applier, signal, replan } = context;
  const wanted = { objects: [definition] };
  // It is never removed, so no inventory needs storing.
  const objects = applier.open({ owner, inventory: [], save: async () => {}, wake: replan });
  const withFacts = watchFacts(context);
  signal.addEventListener("abort", () => objects.close(), { once: true });

  return (adopt: boolean): Promise<void> =>
    withFacts(async (facts) => {
      const isForeign = await facts.get(
        customResourceDefinitions,
        definition.metadata,
        ({ metadata }) => metadata.labels?.[ADDON_LABEL] !== owner,
      );
      const obstacle = isForeign && (await obstacleToAdoption(facts, adopt));
      if (obstacle)
        throw new PlanError(
          "Conflict",
          `The KeepalivedGroup CRD and its groups are keepalived-operator's. ${obstacle}`,
        );
      const { unapplied, health } = syncOutcome(
        wanted,
        await objects.sync({ wanted, adopt, deletionPolicy: "Delete" }),
      );
      if (unapplied) throw new Error(unapplied.message);
      if (health || !(await applier.discovery.find(keepalivedGroups.apiVersion, keepalivedGroups.kind)))
        throw new PlanError("Waiting", "The KeepalivedGroup CRD is not served yet", "Progressing");
    });
}
