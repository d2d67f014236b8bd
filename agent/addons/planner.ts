import type { Revision } from "../../proto/service.ts";
import type { AddonPayload, DeletionPolicy } from "../../shared/api/addon.ts";
import { errorMessage } from "../../shared/errors.ts";
import { substitute, type ClusterInputs } from "../../shared/substitution.ts";
import type { Version } from "../applier/object-set.ts";
import { PlanError, type AddonContext, type AddonInput, type AddonRuntime, type Plan } from "./addon-type.ts";
import type { LoadedType, TypeRegistry } from "./type-registry.ts";

/** An addon's desired state, as the hub sent it. */
export interface DesiredState {
  revision: Revision;
  payload: AddonPayload;
  cluster: ClusterInputs;
  /** An operator has agreed to the deletions for which this state would otherwise wait. */
  confirmed?: boolean;
}

type Input = Omit<DesiredState, "revision">;

/** A plan, with the terms on which the applier is to carry it out. */
export interface PlannedVersion extends Version {
  wanted: Plan;
  /** Its objects follow from the spec and local facts, and no one has listed them. */
  isDerived: boolean;
}

function withValues<T>(data: T, cluster: ClusterInputs): T {
  try {
    return substitute(data, cluster);
  } catch (error) {
    throw new PlanError("MissingValue", errorMessage(error));
  }
}

function toInput({ payload, cluster }: Input, isProposal = false): AddonInput<unknown> {
  const { secrets, chart, adopt, deletionPolicy } = payload;
  return { spec: withValues(payload.spec, cluster), secrets, chart, adopt, deletionPolicy, cluster, isProposal };
}

function versionOf(
  plan: Plan,
  { payload, cluster, confirmed }: Input,
  { derivesObjects = false }: LoadedType,
): PlannedVersion {
  const { adopt, deletionPolicy, objectRules } = payload;
  return {
    wanted: derivesObjects ? { ...plan, isEmpty: false } : plan,
    rules: withValues(objectRules, cluster),
    adopt,
    // A collector that is switched off has to go, whatever is to become of the addon as a whole.
    deletionPolicy: derivesObjects && deletionPolicy === "Orphan" ? "Delete" : deletionPolicy,
    confirmed,
    isDerived: derivesObjects,
  };
}

export type Planner = ReturnType<typeof createPlanner>;

/**
 * Runs one addon's type. An Addon that is made again under its name may be of another type.
 * `takeSeat` throws if the cluster's one addon of that type is another.
 */
export function createPlanner(context: AddonContext, types: TypeRegistry, takeSeat: (type: string) => void) {
  let running: { name: string; type: LoadedType; runtime: AddonRuntime<unknown>; ending: AbortController } | undefined;

  function stop(): void {
    running?.ending.abort();
    running = undefined;
  }

  async function start({ payload: { type: name }, cluster }: Input, { toPlan = true } = {}) {
    const type = await types.load(name, cluster.name);
    if (type.oneToACluster && toPlan) takeSeat(name);
    if (running?.name === name) return running;
    stop();
    const ending = new AbortController();
    const runtime = type.start({ ...context, signal: AbortSignal.any([context.signal, ending.signal]) });
    return (running = { name, type, ending, runtime });
  }

  return {
    stop,

    async plan(
      desired: DesiredState,
      isProposal: boolean,
      onFallback: (version: PlannedVersion) => void,
    ): Promise<PlannedVersion> {
      const { runtime, type } = await start(desired);
      try {
        return versionOf(await runtime.plan(toInput(desired, isProposal)), desired, type);
      } catch (error) {
        if (error instanceof PlanError && error.fallback) onFallback(versionOf(error.fallback, desired, type));
        throw error;
      }
    },

    async preview(input: Input): Promise<PlannedVersion> {
      const { runtime, type } = await start(input);
      return versionOf(await (runtime.preview?.(toInput(input)) ?? runtime.plan(toInput(input))), input, type);
    },

    /** `planned` is the last state that was applied. A type that never got to run has nothing to undo. */
    async cleanUp(policy: DeletionPolicy, planned: DesiredState | undefined, hasSuccessor: boolean): Promise<void> {
      if (policy === "Orphan") return;
      const started = planned ? await start(planned, { toPlan: false }) : running;
      if (!hasSuccessor) await started?.runtime.cleanUp?.(policy, planned && toInput(planned));
    },

    async afterRemoval(policy: DeletionPolicy): Promise<void> {
      if (policy !== "Orphan") await running?.runtime.afterRemoval?.();
    },

    isOneToACluster: async (planned: DesiredState) =>
      (await types.load(planned.payload.type, planned.cluster.name)).oneToACluster === true,
  };
}
