import { rootCertificates } from "node:tls";
import { errorMessage } from "../../../../shared/errors.ts";
import { objectKey, type Manifest, type ObjectName } from "../../../../shared/kube/objects.ts";
import { configMaps, namespaces, type ConfigMap } from "../../../../shared/kube/resources.ts";
import { isApiError } from "../../../../shared/kube/transport.ts";
import type { AddonContext } from "../../../addons/addon-type.ts";
import type { Health } from "../../../applier/health.ts";
import type { Facts } from "../../../addons/facts.ts";
import { degraded } from "../health.ts";
import { secret } from "../objects/manifests.ts";
import { MONITORING_NAMESPACE, USER_WORKLOAD_NAMESPACE } from "../openshift.ts";
import type { Original, State } from "../state.ts";
import { createConflictDetector } from "./conflict.ts";
import {
  ALERTMANAGER_SECRET,
  hasForwarding,
  valueAt,
  withForwarding,
  withoutForwarding,
  type Forwarding,
  type Place,
} from "./monitoring-config.ts";
import { readYaml } from "./yaml-splice.ts";

interface Target extends Place {
  at: ObjectName & { namespace: string };
}

const KEY = "config.yaml";
const RETRY_MS = 15_000;

const PLATFORM: Target = {
  at: { namespace: MONITORING_NAMESPACE, name: "cluster-monitoring-config" },
  section: "prometheusK8s",
  labelled: true,
};
const USER_WORKLOAD: Target = {
  at: { namespace: USER_WORKLOAD_NAMESPACE, name: "user-workload-monitoring-config" },
  section: "prometheus",
  labelled: false,
};

/** Returns the step of a plan that brings both monitoring ConfigMaps in line: with `wanted`, or back as they were. */
export function createAlertForwarding(context: AddonContext, state: State) {
  const conflicts = createConflictDetector();
  /** What was last in place. To write that again is to correct someone. */
  const settled = new Map<Target, string>();

  async function forward(target: Target, watchedText: string, wanted: Forwarding): Promise<void> {
    const intent = JSON.stringify(wanted);
    if (withForwarding(watchedText, target, wanted) !== watchedText || !state.read().originals?.[target.at.name]) {
      // The watch may not have caught up with the last write.
      const current = await context.kube.get(configMaps, target.at);
      const text = current?.data?.[KEY] ?? "";
      const edited = withForwarding(text, target, wanted);
      if (!state.read().originals?.[target.at.name]) await noteOriginal(state, target, originalOf(current, target));
      const isHeldBack = () => settled.get(target) === intent && !conflicts.admit(performance.now());
      if (edited !== text && !isHeldBack()) await context.applier.amend(target.at, current, { [KEY]: edited });
    }
    settled.set(target, intent);
  }

  return async (facts: Facts, wanted: Forwarding | undefined, isProposal: boolean) => {
    const objects: Manifest[] = [];
    let failure: Health | undefined;
    const textOf = async ({ at }: Target) => (await facts.get(configMaps, at, ({ data }) => data?.[KEY])) ?? "";

    async function isWanted(target: Target): Promise<boolean> {
      if (!wanted || !(await facts.get(namespaces, { name: target.at.namespace }, () => true))) return false;
      return target === PLATFORM || valueAt(readYaml(await textOf(PLATFORM)), ["enableUserWorkload"]) === true;
    }

    for (const target of [PLATFORM, USER_WORKLOAD]) {
      try {
        const forwards = wanted && (await isWanted(target));
        if (isProposal) {
          if (forwards) objects.push(credentialsBeside(target, wanted));
          continue;
        }
        if (forwards) await forward(target, await textOf(target), wanted);
        else await revert(context, state, target).then(() => settled.delete(target));
      } catch (error) {
        if (isApiError(error, 409)) throw error;
        failure ??= degraded("UpdateFailed", `Can't edit ConfigMap ${objectKey(target.at)}: ${errorMessage(error)}`);
      }
      // Also when the edit failed: Prometheus won't start without a Secret that an earlier one refers to.
      if (wanted && state.read().originals?.[target.at.name]) objects.push(credentialsBeside(target, wanted));
    }

    const conflict = conflicts.conflictAt(performance.now());
    const message = `Something keeps undoing the alert forwarding in ${objectKey(PLATFORM.at)} or its user-workload twin`;
    const health = failure ?? (conflict && degraded("MonitoringConfigConflict", message));
    return { objects, health, checkInMs: failure ? RETRY_MS : conflict?.checkInMs };
  };
}

export async function revertAlertForwarding(context: AddonContext, state: State): Promise<void> {
  for (const target of [PLATFORM, USER_WORKLOAD]) {
    await revert(context, state, target).catch((error: unknown) => {
      throw new Error(`Can't revert ConfigMap ${objectKey(target.at)}: ${errorMessage(error)}`);
    });
  }
}

function credentialsBeside({ at }: Target, { alertmanager }: Forwarding): Manifest {
  // The entry always names a CA, since that is what marks it as the addon's.
  return secret(
    ALERTMANAGER_SECRET,
    { "ca.crt": rootCertificates.join("\n"), ...alertmanager.credentials },
    at.namespace,
  );
}

function originalOf(current: ConfigMap | undefined, target: Target): Original {
  const text = current?.data?.[KEY];
  const isLeftOver = text !== undefined && hasForwarding(text, target);
  return { existed: current !== undefined, text: isLeftOver ? withoutForwarding(text, target) : text };
}

function noteOriginal(state: State, { at }: Target, original: Original | undefined): Promise<void> {
  return state.update({ originals: { ...state.read().originals, [at.name]: original } });
}

/** Happens once: with the record gone, whatever an administrator writes later is left alone. */
async function revert({ kube, applier }: AddonContext, state: State, target: Target): Promise<void> {
  const original = state.read().originals?.[target.at.name];
  if (!original) return;
  const current = await kube.get(configMaps, target.at);
  const { [KEY]: text, ...otherKeys } = current?.data ?? {};
  if (text !== undefined) {
    const stripped = withoutForwarding(text, target);
    // If no one else has changed it, it gets its very bytes back, with a label that the addon overwrote.
    const isUnchanged = stripped.trimEnd() === withoutForwarding(original.text ?? "", target).trimEnd();
    const restored = isUnchanged ? original.text : stripped;
    const isOnlyOurs = !original.existed && restored === undefined && Object.keys(otherKeys).length === 0;
    if (restored !== text) await applier.amend(target.at, current, isOnlyOurs ? "delete" : { [KEY]: restored ?? null });
  }
  await noteOriginal(state, target, undefined);
}
