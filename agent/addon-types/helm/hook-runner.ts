import type { Manifest } from "../../../shared/kube/objects.ts";
import type { AddonContext } from "../../addons/addon-type.ts";
import type { Health } from "../../applier/health.ts";
import type { ObjectIdentity } from "../../applier/inventory.ts";
import { createHookObjects } from "./hook-objects.ts";
import { hooksFor, isDeletedWhen, runsToCompletion, type HookEvent } from "./hooks.ts";
import { identityOf, type Release } from "./release.ts";
import type { Progress, State } from "./state.ts";

type Slot = "beforeApply" | "afterApply" | "removal";
type Step = { remove: ObjectIdentity } | { run: Manifest; index: number };

const RETRY_MINUTES = 10;
/** No watch tells when an object without the addon's label has gone. */
const RECHECK_MS = 2000;

/** Takes a release through the hooks of an event. Each step is stored, so a restart repeats no hook that has ended. */
export function createHookRunner(context: AddonContext, state: State) {
  const objects = createHookObjects(context, state);
  let recheck: NodeJS.Timeout | undefined;

  /** Each of these gives what it still waits for, if anything. */
  async function remove(object: ObjectIdentity, adopt: boolean): Promise<Health | undefined> {
    const { waiting, failures } = await objects.remove(object, adopt);
    const [obstacle] = [...failures, ...waiting];
    if (!obstacle) return undefined;
    const message = `${obstacle.object}: ${obstacle.message}`;
    if (failures.length > 0) return { state: "Degraded", reason: "HookFailed", message };
    clearTimeout(recheck);
    recheck = setTimeout(context.replan, RECHECK_MS);
    return { state: "Progressing", reason: "RunningHook", message };
  }

  async function run(hook: Manifest, namespace: string, adopt: boolean): Promise<Health | undefined> {
    const { failures, ailment } = await objects.run(hook, namespace, adopt);
    const [failure] = failures;
    if (failure) return { state: "Degraded", reason: "HookFailed", message: `${failure.object}: ${failure.message}` };
    if (!ailment || !(runsToCompletion(hook) || hook.kind === "CustomResourceDefinition")) return undefined;
    return { ...ailment, reason: ailment.state === "Degraded" ? "HookFailed" : "RunningHook" };
  }

  function stepsOf(hooks: Manifest[], namespace: string, failure: Progress["failure"]): Step[] {
    const removal = (hook: Manifest) => ({ remove: identityOf(hook, namespace) });
    const tidying = hooks
      .slice(0, failure && failure.hook + 1)
      .filter((hook, index) => isDeletedWhen(hook, index === failure?.hook ? "failed" : "succeeded"))
      .reverse()
      .map(removal);
    return failure ? tidying : [...hooks.flatMap((hook, index) => [removal(hook), { run: hook, index }]), ...tidying];
  }

  /** Goes as far as it can, and says what holds it up. `obsolete` objects are deleted after the hooks. */
  async function advance(
    slot: Slot,
    event: HookEvent,
    release: Release,
    { adopt = false, obsolete = [] as ObjectIdentity[] } = {},
  ): Promise<Health | undefined> {
    const stored = state.read()[slot];
    let progress: Progress = stored?.event === event ? stored : { event, steps: 0 };
    if (progress.done) return undefined;
    const hooks = hooksFor(event, release.hooks);
    if (hooks.length + obsolete.length === 0) return undefined;
    const record = (next: Progress) => state.update({ [slot]: (progress = next) });

    for (;;) {
      const { steps, failure } = progress;
      const all = stepsOf(hooks, release.namespace, failure);
      const step = (failure ? all : [...all, ...obsolete.map((object) => ({ remove: object }))])[steps];
      if (step) {
        const obstacle = await ("run" in step ? run(step.run, release.namespace, adopt) : remove(step.remove, adopt));
        const message = `The ${event} hook ${obstacle?.message}`;
        if (obstacle?.final && "run" in step)
          await record({ event, steps: 0, failure: { hook: step.index, message, at: Date.now() } });
        else if (obstacle) return { ...obstacle, message };
        else await record({ ...progress, steps: steps + 1 });
        continue;
      }
      objects.letGo();
      if (!failure) return record({ ...progress, done: true }).then(() => undefined);
      if (Date.now() - failure.at < RETRY_MINUTES * 60_000) {
        const message = `${failure.message}. It is tried again every ${RETRY_MINUTES} minutes`;
        return { state: "Degraded", reason: "HookFailed", message };
      }
      await record({ event, steps: 0 });
    }
  }

  return {
    advance,
    letGo: objects.letGo,

    async removeAll(): Promise<Health | undefined> {
      for (const object of state.read().hookObjects?.toReversed() ?? []) {
        const obstacle = await remove(object, false);
        if (obstacle) return obstacle;
      }
      return undefined;
    },
  };
}
