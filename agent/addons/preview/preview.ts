import type { Preview, Previewed } from "../../../proto/service.ts";
import type { AddonPayload, DeletionPolicy } from "../../../shared/api/addon.ts";
import { errorMessage, truncate } from "../../../shared/errors.ts";
import { STATUS_LIMITS } from "../../../shared/status-limits.ts";
import type { ClusterInputs } from "../../../shared/substitution.ts";
import type { AgentServices, Plan } from "../addon-type.ts";
import type { InstalledAddon } from "../installed-addon.ts";
import { createPlanner } from "../planner.ts";
import { secretValues } from "../report.ts";
import { createDryRunClient } from "./dry-run-client.ts";
import { createHider, unifiedDiff } from "./unified-diff.ts";

const CUT_OFF = "# The rest of this diff is too long to show\n";
const nothing = async () => {};

/** Runs the real planner and the real applier, on a client that only makes dry runs and a store that keeps nothing. */
export async function preview(
  { id, addon: name, payload: bytes, cluster, deletionPolicy }: Preview,
  options: { services: AgentServices; allowed: readonly string[]; signal: AbortSignal; installed?: InstalledAddon },
): Promise<Previewed> {
  const { services, allowed, installed } = options;
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  const log = services.log.child({ preview: name }, { level: "error" });
  const { kube, changes } = createDryRunClient(services.kube);
  const applier = services.applier.copy({ kube, log, signal });
  const store = { loaded: new Map(services.store.loaded), save: nothing, remove: nothing };
  const objects = applier.open({ owner: name, inventory: installed?.inventory() ?? [], save: nothing, wake() {} });
  let payload: AddonPayload | undefined;
  let plan: Plan | undefined;

  async function rehearse() {
    if (deletionPolicy) return objects.remove(deletionPolicy as DeletionPolicy);
    payload = JSON.parse(Buffer.from(bytes).toString()) as AddonPayload;
    const planner = createPlanner({ ...services, kube, log, applier, store, name, signal, replan() {} }, allowed);
    plan = await planner.preview({ payload, cluster: JSON.parse(cluster) as ClusterInputs });
    return objects.sync(plan, payload);
  }

  const errors = await rehearse()
    .then(({ failures }) => failures.map(({ object, message }) => `${object}: ${message}`))
    .catch((error: unknown) => [errorMessage(error)])
    .finally(() => ending.abort());
  const touched = [...changes.values()].flatMap(({ before, after }) =>
    [before, after].filter((each) => each !== undefined),
  );
  const confidential = [...(plan?.confidential ?? []), ...(installed?.secrets() ?? [])];
  const hider = createHider(secretValues(payload?.secrets ?? {}, [...(plan?.objects ?? []), ...touched], confidential));
  const diff = unifiedDiff([...changes.values()], hider);
  const end = diff.lastIndexOf("\n", STATUS_LIMITS.diffLength - CUT_OFF.length - 1) + 1;
  return {
    id,
    notes: [],
    diff: end < diff.length ? diff.slice(0, end) + CUT_OFF : diff,
    errors: errors
      .slice(0, STATUS_LIMITS.listed)
      .map((error) => truncate(hider.inText(error), STATUS_LIMITS.messageLength)),
  };
}
