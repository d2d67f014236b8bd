// https://helm.sh/docs/topics/charts_hooks/
import type { Manifest } from "../../../shared/kube/objects.ts";
import { groupKind } from "../../applier/inventory.ts";
import { KEEP_ANNOTATION } from "../../applier/marks.ts";
import { inTiers } from "../../applier/ordering.ts";

export type HookEvent = `${"pre" | "post"}-${"install" | "upgrade" | "delete"}`;

const HOOK = "helm.sh/hook";
/** A Job that Kubernetes deletes before the agent has seen it finish would be run again. */
const MIN_SECONDS_AFTER_FINISHED = 30;

const listIn = ({ metadata }: Manifest, annotation: string) =>
  String(metadata.annotations?.[annotation] ?? "")
    .split(",")
    .map((word) => word.trim().toLowerCase());

export const isHook = ({ metadata }: Manifest) => metadata.annotations?.[HOOK] !== undefined;

/** Tests and rollback hooks never run. */
export const runsHooks = (hooks: Manifest[]) =>
  hooks.some((hook) => listIn(hook, HOOK).some((event) => /^(pre|post)-(install|upgrade|delete)$/.test(event)));

export const runsToCompletion = (hook: Manifest) => ["Job.batch", "Pod"].includes(groupKind(hook));

export const isDeletedWhen = (hook: Manifest, outcome: "succeeded" | "failed") =>
  listIn(hook, "helm.sh/hook-delete-policy").includes(`hook-${outcome}`);

/** In Helm's order: by weight, then by name, then with what is needed before what needs it. */
export function hooksFor(event: HookEvent, hooks: Manifest[]): Manifest[] {
  const ranked = hooks
    .filter((hook) => listIn(hook, HOOK).includes(event))
    .map((hook) => {
      const weight = Number(/^[+-]?\d+$/.exec(hook.metadata.annotations?.["helm.sh/hook-weight"] ?? "") ?? 0);
      return { apiVersion: hook.apiVersion, kind: hook.kind, name: hook.metadata.name, weight, hook };
    });
  return inTiers(ranked)
    .flat()
    .sort((one, other) => one.weight - other.weight || Number(one.name > other.name) - Number(one.name < other.name))
    .map(({ hook }) => repeatable(hook));
}

function repeatable(hook: Manifest): Manifest {
  if (!runsToCompletion(hook)) return hook;
  const { [KEEP_ANNOTATION]: _, ...annotations } = hook.metadata.annotations ?? {};
  const spec = hook.spec as { ttlSecondsAfterFinished?: number | null } | undefined;
  const fleeting = (spec?.ttlSecondsAfterFinished ?? Infinity) < MIN_SECONDS_AFTER_FINISHED;
  return {
    ...hook,
    metadata: { ...hook.metadata, annotations },
    spec: fleeting ? { ...spec, ttlSecondsAfterFinished: MIN_SECONDS_AFTER_FINISHED } : spec,
  };
}
