// The way from the version that runs to the one that the hub asks for: plan, check, and only then apply.
import type { ObjectSet, SyncOptions, SyncResult } from "../applier/object-set.ts";
import type { Plan } from "./addon-type.ts";
import type { DesiredState, PlannedVersion, Planner } from "./planner.ts";
import { errorOutcome, refusalOutcome, syncOutcome, type Outcome } from "./report.ts";

interface Planned extends PlannedVersion {
  state: DesiredState;
  /** By performance.now(). It is 0 once a local fact has changed. */
  expiresAt: number;
}

interface Options {
  planner: Planner;
  objects: ObjectSet;
  /** As it was stored. */
  accepted: DesiredState | undefined;
  wake(): void;
  /** Other addons can now tell what this state wants, or that it is of no use to wait for that. */
  onPlanned(state: DesiredState): void;
}

/** What the check has decided: nothing if the new version runs now. */
type Decision = { refusal: Outcome } | { trial: string; next: Planned } | undefined;

const isDue = ({ expiresAt }: Planned) => expiresAt <= performance.now();

export function createVersions({ planner, objects, wake, onPlanned, ...stored }: Options) {
  /** The last state that passed its check. The cluster keeps it, repaired, while a newer one fails. */
  let { accepted } = stored;
  let running: Planned | undefined;
  let proposed: Planned | undefined;
  let checkedGoal: Plan["goal"];
  let triedState: DesiredState | undefined;
  let replans = 0;

  async function plan(state: DesiredState): Promise<Planned> {
    const before = replans;
    const version = await planner.plan(state, accepted !== undefined && accepted !== state, (fallback) => {
      running ??= { ...fallback, state, expiresAt: 0 };
    });
    const expiresAt = replans === before ? performance.now() + (version.wanted.againInMs ?? Infinity) : 0;
    return { ...version, state, expiresAt };
  }

  /** What of a plan is in the cluster already, and needs no check. */
  function asRunning(planned: Planned): Planned | undefined {
    const wanted = planned.wanted.goal ? planned.wanted.fallback : planned.wanted;
    return wanted && { ...planned, wanted };
  }

  async function decide(state: DesiredState): Promise<Decision> {
    // After a restart there is no earlier plan in memory to go on repairing from.
    if (!running && accepted && accepted !== state) running = await plan(accepted).then(asRunning, () => running);
    if (running?.state === state && !proposed && !isDue(running)) return undefined;
    const next = (proposed = proposed?.state === state && !isDue(proposed) ? proposed : await plan(state));
    const { goal, begin } = next.wanted;
    const toCheck = goal ? { ...next, wanted: goal } : next;
    await objects.propose(toCheck);
    onPlanned(state);

    if (goal ? goal !== checkedGoal : accepted !== state && objects.isInstalled()) {
      if (goal) running ??= asRunning(next);
      const mayTry = running !== undefined && !goal && !begin && triedState !== state;
      const verdict = await objects.check(toCheck, running, { mayTry });
      if (verdict.kind === "trial") return { trial: verdict.object, next };
      if (verdict.kind !== "passed") return { refusal: refusalOutcome(verdict) };
    }
    [accepted, checkedGoal] = [state, goal];
    if (begin) await objects.save();
    running = begin ? { ...next, wanted: await begin() } : next;
    proposed = undefined;
    return undefined;
  }

  function fail(state: DesiredState, error: unknown): { refusal: Outcome } {
    const refusal = errorOutcome(error);
    objects.forgo();
    proposed = undefined;
    // A chart that is still being rendered will want objects soon.
    if (refusal.unapplied?.state !== "Progressing" || running?.isDerived) onPlanned(state);
    return { refusal };
  }

  function sync(version: Planned, options: SyncOptions): Promise<SyncResult> {
    const { wanted, isDerived } = version;
    return objects.sync(version, {
      ...options,
      mayPrune: isDerived ? undefined : options.mayPrune,
      isPartial: wanted.isPartial,
    });
  }

  async function outcomeOf({ wanted }: Planned, result: SyncResult): Promise<Outcome> {
    const unfinished = await wanted.afterSync?.(result);
    const outcome = syncOutcome(wanted, result);
    return { ...outcome, unapplied: outcome.unapplied ?? unfinished };
  }

  async function converge(state: DesiredState, options: SyncOptions): Promise<Outcome> {
    const decision = await decide(state).catch((error: unknown) => fail(state, error));
    if (decision && "trial" in decision) {
      // Both states are stored meanwhile, so an agent that is killed now goes neither back nor on unchecked.
      triedState = state;
      const result = await sync(decision.next, { isTrial: true, endsProposal: true });
      // Nothing has changed then. Dry runs will say why, now and on each further try.
      if (result.failures.some(({ object }) => object === decision.trial)) return converge(state, options);
      [accepted, running, proposed] = [state, decision.next, undefined];
      // The next pass stores that, and the report need not wait for it.
      wake();
      return outcomeOf(running, result);
    }
    // Certificates are renewed, and local facts followed, however long an edit is refused.
    if (running?.isDerived && running.state !== state && isDue(running))
      running = await plan(running.state).catch(() => running);
    if (!running) return objects.save().then(() => decision?.refusal ?? {});
    const result = await sync(running, { ...options, endsProposal: !proposed && !running.wanted.goal });
    return { ...(await outcomeOf(running, result)), ...decision?.refusal };
  }

  return {
    converge,
    accepted: () => accepted,
    /** Every version that may have left a secret in an error. */
    inUse: () => [running, proposed].filter((each) => each !== undefined),
    /** When the plans have to be made again, by performance.now(), if they say. */
    expiresAt: () => Math.min(running?.expiresAt || Infinity, proposed?.expiresAt || Infinity),

    /** A local fact has changed. */
    expire(): void {
      replans++;
      for (const planned of [running, proposed]) if (planned) planned.expiresAt = 0;
    },

    /** Drops the plans. With `forGood`, the state that they came from is no longer the addon's either. */
    forget({ forGood = false } = {}): void {
      running = proposed = checkedGoal = undefined;
      if (forGood) accepted = undefined;
    },
  };
}
