import { randomBytes } from "node:crypto";
import type { Addon } from "../../shared/api/addon.ts";
import { addons } from "../../shared/api/resources.ts";
import type { RolloutStatus } from "../../shared/api/rollout-status.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import { startInformer } from "../../shared/kube/informer.ts";
import { createLogger } from "../../shared/log.ts";
import { CONFIRM_REMOVAL_ANNOTATION, ROLLOUT_ANNOTATION } from "../../shared/names.ts";
import type { Target } from "./target.ts";

/** How long the hub may take to act on a request. It covers a change of leader. */
const ANSWER_MS = 60_000;

export async function readAddon({ kube, context }: Target, name: string): Promise<Addon> {
  const addon = await kube.get(addons, { name });
  if (!addon) throw new Error(`The context ${context} has no Addon ${name}. "spokewise status" lists them`);
  return addon;
}

function requireRollout({ metadata, spec }: Addon): void {
  if (metadata.deletionTimestamp) throw new Error(`The Addon ${metadata.name} is being deleted`);
  if (!spec.rollout)
    throw new Error(`The Addon ${metadata.name} has no spec.rollout, so it changes at once and has no revisions`);
}

/** Calls `look` with each version of the Addon until that returns something. No `timeoutMs` means for ever. */
export async function followAddon<T>(
  { kube }: Target,
  name: string,
  timeoutMs: number,
  look: (addon: Addon | undefined) => T | undefined,
): Promise<T> {
  const ending = new AbortController();
  const log = createLogger("spokewise", "warn", process.stderr);
  const watched = startInformer({
    kube,
    log,
    signal: ending.signal,
    resource: addons,
    fieldSelector: `metadata.name=${name}`,
  });
  const { promise, resolve, reject } = Promise.withResolvers<T>();
  const giveUp = () => reject(new Error(`Waited ${timeoutMs / 1000} s in vain for the Addon ${name}`));
  const timer = timeoutMs > 0 ? setTimeout(giveUp, Math.min(timeoutMs, 2 ** 31 - 1)) : undefined;
  const check = () =>
    void Promise.try(look, watched.get(name)).then((result) => result === undefined || resolve(result), reject);
  void watched.synced.then(() => {
    watched.onChange(check);
    check();
  });
  return promise.finally(() => {
    clearTimeout(timer);
    ending.abort();
  });
}

/** The rollout's status, once it is about the Addon's present generation. */
export function currentRollout(addon: Addon | undefined): RolloutStatus | undefined {
  if (!addon) throw new Error("The Addon has been deleted");
  requireRollout(addon);
  if (addon.status?.observedGeneration !== addon.metadata.generation) return undefined;
  if (!addon.status?.rollout) throw new Error(findCondition(addon, "RolledOut")?.message);
  return addon.status.rollout;
}

export const awaitRollout = (hub: Target, name: string) => followAddon(hub, name, ANSWER_MS, currentRollout);

function annotate({ kube }: Target, name: string, key: string, value: string): Promise<Addon> {
  return kube.patch(addons, { name }, { metadata: { annotations: { [key]: value } } });
}

/** Asks the hub to pause, resume or undo, and returns the status once it has. */
export async function request(hub: Target, name: string, verb: string): Promise<RolloutStatus> {
  // A request from before the first revision would be taken for an old one.
  await awaitRollout(hub, name);
  const value = `${verb}@${randomBytes(4).toString("hex")}`;
  await annotate(hub, name, ROLLOUT_ANNOTATION, value);
  const status = await followAddon(hub, name, ANSWER_MS, (addon) => {
    const rollout = currentRollout(addon);
    return rollout?.request === value ? rollout : undefined;
  });
  if (status.refusal) throw new Error(status.refusal);
  return status;
}

export async function confirmRemoval(hub: Target, name: string): Promise<void> {
  // A new value, since one that was there before an edit's question doesn't answer it.
  await annotate(hub, name, CONFIRM_REMOVAL_ANNOTATION, `true@${randomBytes(4).toString("hex")}`);
  await followAddon(hub, name, ANSWER_MS, (addon) => (addon?.status?.pendingRemoval ? undefined : true));
}
