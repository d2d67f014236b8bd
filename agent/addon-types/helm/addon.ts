// A release goes through these steps: render; CRDs; render again if they were new; hooks; objects; hooks.
import { isDeepStrictEqual } from "node:util";
import type { HelmSpec } from "../../../shared/api/addon-types/helm.ts";
import { namespaces } from "../../../shared/kube/resources.ts";
import { GROUP } from "../../../shared/names.ts";
import { PlanError, type AddonType, type Plan } from "../../addons/addon-type.ts";
import type { SyncResult } from "../../applier/applier.ts";
import type { Health } from "../../applier/health.ts";
import { describeObject, objectId } from "../../applier/inventory.ts";
import { createAttempts } from "./attempts.ts";
import { areServed } from "./definitions.ts";
import { createHookObjects } from "./hook-objects.ts";
import { createHookRunner } from "./hook-runner.ts";
import { hooksFor } from "./hooks.ts";
import { planOf } from "./plans.ts";
import { identityOf, type Release } from "./release.ts";
import { createReleaseMaker, fulfils, toWanted, type Wanted } from "./releases.ts";
import { openState } from "./state.ts";

/** On the release's namespace: the way out of a delete hook that can't succeed. */
const SKIP_ANNOTATION = `${GROUP}/skip-delete-hooks`;
/** For what no watch of the addon's tells: discovery, and that annotation. */
const RECHECK_MS = { definitions: 250, removal: 5000 };
const WAITING: Health = { state: "Progressing", reason: "Waiting", message: "The release has yet to be applied" };

const eventOf = (when: "pre" | "post", { isUpgrade }: Release) =>
  `${when}-${isUpgrade ? "upgrade" : "install"}` as const;

export const addonType: AddonType<HelmSpec> = (context) => {
  const { name, kube, store, applier, replan } = context;
  const state = openState(store, name);
  const hooks = createHookRunner(context, state);
  const makeRelease = createReleaseMaker(context);
  const attempts = createAttempts<Release>(context);
  /** The applier does less work for a plan that it has seen. */
  let latest: { key: string; plan: Plan } | undefined;
  let lastWanted: Wanted | undefined;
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
    release.provisional ||
    !isDeepStrictEqual(release.definitions, (state.release("running") ?? release).definitions) ||
    hooksFor(eventOf("pre", release), release.hooks).length + displacedBy(release).length > 0;

  async function prepare(pending: Release, wanted: Wanted, { failures }: SyncResult): Promise<Health> {
    // This plan stays in force while a newer input is rendered or fails, but it must go no further.
    const isPending = state.read().pending === pending.id && lastWanted && fulfils(pending, lastWanted);
    const definitions = pending.definitions.map((definition) => describeObject(identityOf(definition, "")));
    if (!isPending || failures.some(({ object }) => definitions.includes(object))) return WAITING;
    if (!(await areServed(applier.discovery, pending.definitions))) {
      replanIn(RECHECK_MS.definitions);
      return { ...WAITING, message: "The chart's CRDs are not served yet" };
    }
    if (pending.provisional) await makePending(wanted, { again: true });
    else {
      const options = { adopt: wanted.adopt, obsolete: displacedBy(pending) };
      const obstacle = await hooks.advance("beforeApply", eventOf("pre", pending), pending, options);
      if (obstacle) return obstacle;
      await promote(pending);
    }
    replan();
    return WAITING;
  }

  function planFor(wanted: Wanted, running: Release | undefined, pending: Release | undefined): Plan {
    if (pending)
      return { ...planOf(running, pending, wanted), afterSync: (result) => prepare(pending, wanted, result) };
    if (!running) throw new Error("The release has gone from the agent's state");
    return {
      ...planOf(running, running, wanted),
      async afterSync({ failures, waiting }) {
        if (failures.length + waiting.length > 0) return undefined;
        const options = { adopt: wanted.adopt, obsolete: running.superseded };
        return hooks.advance("afterApply", eventAfter(running), running, options);
      },
    };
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
      if (state.read().removal) await state.update({ removal: undefined });
      if (fulfils(state.release("running"), wanted)) {
        attempts.cancel();
        if (state.read().pending) {
          hooks.letGo();
          await state.update({ pending: undefined, beforeApply: undefined });
        }
      } else {
        if (!fulfils(state.release("pending"), wanted)) await makePending(wanted);
        const pending = state.release("pending");
        if (pending && !needsPreparing(pending)) await promote(pending);
      }
      const key = JSON.stringify([state.read().running, state.read().pending, wanted.adopt]);
      if (latest?.key !== key)
        latest = { key, plan: planFor(wanted, state.release("running"), state.release("pending")) };
      return latest.plan;
    },

    async preview(input) {
      const wanted = toWanted(name, input);
      const running = state.release("running");
      const release =
        [running, state.release("pending")].find((known) => fulfils(known, wanted)) ??
        (await createReleaseMaker(context)(wanted, running, context.signal));
      // The client of a preview only pretends to delete.
      const hookObjects = createHookObjects(context, state);
      for (const object of release === running ? [] : release.superseded)
        await hookObjects.remove(object, wanted.adopt);
      return planOf(release, release, wanted);
    },

    async cleanUp() {
      attempts.cancel();
      if (state.read().removal?.event !== "post-delete") await runDeleteHooks("pre-delete");
    },

    async afterRemoval() {
      await runDeleteHooks("post-delete");
      const obstacle = await hooks.removeAll();
      if (obstacle) throw new PlanError("Removing", obstacle.message, obstacle.state);
      await state.remove();
    },
  };
};
