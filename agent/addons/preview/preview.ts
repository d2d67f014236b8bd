import type { Preview, Previewed } from "../../../proto/service.ts";
import type { AddonPayload, DeletionPolicy } from "../../../shared/api/addon.ts";
import { errorMessage, truncate } from "../../../shared/errors.ts";
import { parseJson } from "../../../shared/json.ts";
import { STATUS_LIMITS } from "../../../shared/status-limits.ts";
import type { ClusterInputs } from "../../../shared/substitution.ts";
import type { AddonKeeper } from "../addon-keeper.ts";
import type { AgentServices, Plan } from "../addon-type.ts";
import { createPlanner } from "../planner.ts";
import { describeForeignField, describeIdleRule, secretValues } from "../report.ts";
import type { TypeRegistry } from "../type-registry.ts";
import { createDryRunClient } from "./dry-run-client.ts";
import { createHider, unifiedDiff } from "./unified-diff.ts";

export interface PreviewOptions {
  services: AgentServices;
  types: TypeRegistry;
  addons: AddonKeeper;
  signal: AbortSignal;
}

const CUT_OFF = "# The rest of this diff is too long to show\n";
const nothing = async () => {};

/** Runs the real planner and the real applier, on a client that only makes dry runs and a store that keeps nothing. */
export async function preview(
  { id, addon: name, payload: bytes, cluster, deletionPolicy }: Preview,
  options: PreviewOptions,
): Promise<Previewed> {
  const { services, types, addons } = options;
  const { presenceOf, checkSeat } = addons.neighbours;
  const installed = addons.installed(name);
  const ending = new AbortController();
  const signal = AbortSignal.any([options.signal, ending.signal]);
  const log = services.log.child({ preview: name }, { level: "error" });
  const { kube, changes } = createDryRunClient(services.kube);
  const applier = services.applier.copy({ kube, log, signal });
  const store = services.store.copy();
  const objects = applier.open({
    owner: name,
    addon: name,
    inventory: installed?.inventory() ?? [],
    save: nothing,
    wake() {},
  });
  let payload: AddonPayload | undefined;
  let plan: Plan | undefined;
  const notes: string[] = [];

  async function rehearse() {
    if (deletionPolicy) return objects.remove(deletionPolicy as DeletionPolicy);
    payload = parseJson(Buffer.from(bytes).toString()) as AddonPayload;
    const context = {
      ...services,
      kube,
      log,
      applier,
      store,
      name,
      signal,
      presenceOf,
      wasRecovered: () => false,
      replan() {},
    };
    const planner = createPlanner(context, types, (type) => checkSeat(name, type));
    const version = await planner.preview({ payload, cluster: JSON.parse(cluster) as ClusterInputs });
    plan = version.wanted;
    const emptiness = await objects.questionFor(version);
    const result = await objects.sync(version);
    const questions = [emptiness, result.question].filter((question) => question !== undefined);
    notes.push(
      ...questions.map((question) => `${question}. That will wait for a confirmation`),
      ...result.foreignFields.map(describeForeignField),
      ...result.idleRules.map(describeIdleRule),
    );
    return result;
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
  const shown = (lines: string[]) =>
    lines.slice(0, STATUS_LIMITS.listed).map((line) => truncate(hider.inText(line), STATUS_LIMITS.messageLength));
  return {
    id,
    diff: end < diff.length ? diff.slice(0, end) + CUT_OFF : diff,
    errors: shown(errors),
    notes: shown(notes),
  };
}
