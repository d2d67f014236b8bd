// A release goes through these steps: render; check; CRDs; render again if they were new; hooks; objects; hooks.
import { isDeepStrictEqual } from "node:util";
import pLimit, { type LimitFunction } from "p-limit";
import type { HelmSpec } from "../../../shared/api/addon-types/helm.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { namespaces } from "../../../shared/kube/resources.ts";
import { GROUP } from "../../../shared/names.ts";
import { PlanError, type AddonContext, type AddonRuntime, type AddonType, type Plan } from "../../addons/addon-type.ts";
import type { SyncResult } from "../../applier/object-set.ts";
import type { Health } from "../../applier/health.ts";
import { describeObject, objectId } from "../../applier/inventory.ts";
import { createAttempts } from "./attempts.ts";
import { areServed } from "./definitions.ts";
import { createHookObjects } from "./hook-objects.ts";
import { createHookRunner } from "./hook-runner.ts";
import { hooksFor, runsHooks } from "./hooks.ts";
import { planOf } from "./plans.ts";
import { identityOf, type Release } from "./release.ts";
import { createReleaseMaker, fulfils, toWanted, type Wanted } from "./releases.ts";
import { openState, othersWith } from "./state.ts";
import { carryOn } from "./succession.ts";

/** On the release's namespace: the way out of a delete hook that can't succeed. */
const SKIP_ANNOTATION = `${GROUP}/skip-delete-hooks`;
/** For what no watch of the addon's tells: discovery, and that annotation. */
const RECHECK_MS = { definitions: 250, removal: 5000 };
const WAITING: Health = { state: "Progressing", reason: "Waiting", message: "The release has yet to be applied" };

const eventOf = (when: "pre" | "post", { isUpgrade }: Release) =>
  `${when}-${isUpgrade ? "upgrade" : "install"}` as const;

function start(context: AddonContext, inTurn: LimitFunction): AddonRuntime<HelmSpec> {
  const { name, kube, store, applier, replan } = context;
  const state = openState(store, name);
  const hooks = createHookRunner(context, state);
  const makeRelease = createReleaseMaker(context, inTurn);
  const attempts = createAttempts<Release>(context);
  /** The applier does less work for a plan that it has seen. */
  let latest: { key: string; plan: Plan } | undefined;
  let lastWanted: Wanted | undefined;
  /** The ID of the pending release whose CRDs are served and whose hooks have run. */
  let prepared: string | undefined;
  /** The removal ends the release. It doesn't if another addon carries the work on, or this one never ran it. */
  let uninstalls = false;
  let recheck: NodeJS.Timeout | undefined;

  function replanIn(delayMs: number): void {
    clearTimeout(recheck);
    recheck = setTimeout(replan, delayMs);
  }

  async function makePending(wanted: Wanted, { again = false } = {}): Promise<void> {
    const key = JSON.stringify([wanted.inputHash, wanted.factsHash, wanted.adopt, again]);
    const release = await attempts.obtain(key, (signal) => makeRelease(wanted, state.release("running"), signal));
    hooks.letGo();
    await state.update({ pending: release.id, beforeApply: undefined }, release);
    attempts.cancel();
  }

  const eventAfter = (running: Release) => (state.read().owesInstall ? "post-install" : eventOf("post", running));

  function promote({ id }: Release): Promise<void> {
    const running = state.release("running");
    const isUnfinished = running && eventAfter(running) === "post-install" && !state.read().afterApply?.done;
    const owesInstall = isUnfinished && hooksFor("post-install", running.hooks).length > 0;
    return state.update({
      running: id,
      pending: undefined,
      beforeApply: undefined,
      afterApply: undefined,
      owesInstall,
    });
  }

  /** Objects that a hook made before, and that are now an ordinary part of the release. */
  function displacedBy({ objects, namespace }: Release) {
    const ids = new Set(objects.map((object) => objectId(identityOf(object, namespace))));
    return (state.read().hookObjects ?? []).filter((object) => ids.has(objectId(object)));
  }

  const needsPreparing = (release: Release) =>
    release.id !== prepared &&
    (release.provisional ||
      !isDeepStrictEqual(release.definitions, (state.release("running") ?? release).definitions) ||
      hooksFor(eventOf("pre", release), release.hooks).length + displacedBy(release).length > 0);

  async function prepare(pending: Release, wanted: Wanted, { failures }: SyncResult): Promise<Health> {
    // This plan stays in force while a newer input is rendered or fails, but it must go no further.
    const isPending = state.read().pending === pending.id && lastWanted && fulfils(pending, lastWanted);
    const definitions = pending.definitions.map((definition) => describeObject(identityOf(definition, "")));
    if (!isPending || prepared === pending.id || failures.some(({ object }) => definitions.includes(object)))
      return WAITING;
    if (!(await areServed(applier.discovery, pending.definitions))) {
      replanIn(RECHECK_MS.definitions);
      return { ...WAITING, message: "The chart's CRDs are not served yet" };
    }
    if (pending.provisional) await makePending(wanted, { again: true });
    else {
      const options = { adopt: wanted.adopt, obsolete: displacedBy(pending) };
      const obstacle = await hooks.advance("beforeApply", eventOf("pre", pending), pending, options);
      if (obstacle) return obstacle;
      prepared = pending.id;
    }
    replan();
    return WAITING;
  }

  function planToRun(wanted: Wanted, running: Release): Plan {
    return {
      ...planOf(running, running, wanted),
      async afterSync({ failures, waiting }) {
        if (failures.length + waiting.length > 0 || state.read().running !== running.id) return undefined;
        const options = { adopt: wanted.adopt, obsolete: running.superseded };
        return hooks.advance("afterApply", eventAfter(running), running, options);
      },
    };
  }

  const fallbackTo = (wanted: Wanted, running: Release | undefined) =>
    running && { ...planToRun(wanted, running), isPartial: true };

  /** What is checked before a release takes a step. The objects that its hooks make are not there yet, or in the way. */
  function goalOf(wanted: Wanted, pending: Release): Plan["goal"] {
    const { namespace } = pending;
    const displaced = prepared === pending.id ? [] : displacedBy(pending);
    const isDisplaced = (object: Manifest) =>
      displaced.some((each) => objectId(each) === objectId(identityOf(object, namespace)));
    const checked = { ...pending, objects: pending.objects.filter((object) => !isDisplaced(object)) };
    const hooked = hooksFor(eventOf("pre", pending), pending.hooks).map((hook) => identityOf(hook, namespace));
    return { ...planOf(checked, checked, wanted), promised: [...displaced, ...hooked] };
  }

  function planToReach(wanted: Wanted, running: Release | undefined, pending: Release): Plan {
    const isReady = !needsPreparing(pending);
    // A first install gets as far as it can, but no hook runs for one that would be refused.
    const isChecked = running !== undefined || (runsHooks(pending.hooks) && prepared !== pending.id);
    const check = {
      goal: isChecked ? goalOf(wanted, pending) : undefined,
      fallback: fallbackTo(wanted, running),
    };
    if (isReady) {
      const plan = planToRun(wanted, pending);
      return { ...plan, ...check, begin: () => promote(pending).then(() => plan) };
    }
    const step = planOf(running, pending, wanted);
    return {
      ...step,
      ...check,
      isPartial: true,
      isEmpty: false,
      afterSync: (result) => prepare(pending, wanted, result),
    };
  }

  function planFor(wanted: Wanted, running: Release | undefined, pending: Release | undefined): Plan {
    if (pending) return planToReach(wanted, running, pending);
    if (!running) throw new Error("The release has gone from the agent's state");
    return planToRun(wanted, running);
  }

  async function runDeleteHooks(event: "pre-delete" | "post-delete"): Promise<void> {
    const running = state.release("running");
    if (!running || hooksFor(event, running.hooks).length === 0) return;
    const { metadata } = (await kube.get(namespaces, { name: running.namespace })) ?? {};
    if (!metadata || metadata.deletionTimestamp || metadata.annotations?.[SKIP_ANNOTATION] === "true") return;
    const obstacle = await hooks.advance("removal", event, running);
    if (!obstacle) return;
    replanIn(RECHECK_MS.removal);
    const wayOut = `. To go on without it: kubectl annotate namespace ${running.namespace} ${SKIP_ANNOTATION}=true`;
    const { reason, message, state: severity } = obstacle;
    throw new PlanError(reason, severity === "Degraded" ? message + wayOut : message, severity);
  }

  return {
    async plan(input) {
      const wanted = (lastWanted = toWanted(name, input));
      uninstalls = false;
      if (state.read().removal) await state.update({ removal: undefined });
      await carryOn(context, state, wanted);
      if (fulfils(state.release("running"), wanted)) {
        attempts.cancel();
        if (state.read().pending) {
          hooks.letGo();
          await state.update({ pending: undefined, beforeApply: undefined });
        }
      } else if (!fulfils(state.release("pending"), wanted)) {
        await makePending(wanted).catch((error: unknown) => {
          if (error instanceof PlanError) error.fallback = fallbackTo(wanted, state.release("running"));
          throw error;
        });
      }
      const key = JSON.stringify([state.read().running, state.read().pending, prepared, wanted.adopt]);
      if (latest?.key !== key)
        latest = { key, plan: planFor(wanted, state.release("running"), state.release("pending")) };
      return latest.plan;
    },

    async preview(input) {
      const wanted = toWanted(name, input);
      await carryOn(context, state, wanted);
      const running = state.release("running");
      const release =
        [running, state.release("pending")].find((known) => fulfils(known, wanted)) ??
        (await createReleaseMaker(context, inTurn)(wanted, running, context.signal));
      // The client of a preview only pretends to delete.
      const hookObjects = createHookObjects(context, state);
      for (const object of release === running ? [] : release.superseded)
        await hookObjects.remove(object, wanted.adopt);
      return planOf(release, release, wanted);
    },

    async cleanUp(_policy, input) {
      attempts.cancel();
      uninstalls = input !== undefined;
      if (uninstalls && state.read().removal?.event !== "post-delete") await runDeleteHooks("pre-delete");
    },

    async afterRemoval() {
      attempts.cancel();
      if (uninstalls) await runDeleteHooks("post-delete");
      const running = state.release("running");
      const isCarriedOn = running && othersWith(store, name, running).length > 0;
      const obstacle = isCarriedOn ? undefined : await hooks.removeAll();
      if (obstacle) throw new PlanError("Removing", obstacle.message, obstacle.state);
      await state.remove();
    },
  };
}

export const addonType: AddonType<HelmSpec> = {
  setUp() {
    // Helm takes up to a few hundred MiB, within the agent's limit, so the agent runs one at a time.
    const inTurn = pLimit(1);
    return (context) => start(context, inTurn);
  },
};
