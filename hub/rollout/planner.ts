// One step of a rollout, as a pure function of its stored state, the clusters and the time.
import type { ClusterFailure } from "../../shared/api/rollout-status.ts";
import { truncate } from "../../shared/errors.ts";
import { timestamp } from "../../shared/kube/objects.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { share, type Policy } from "./policy.ts";

/** Revisions are named by their IDs, clusters by their names. */
export interface RolloutState {
  /** What the spec asks for. */
  target: string;
  /** What the fleet last settled on. */
  stable?: string;
  /** Halted is Progressing after too many failures. Once Settled, every cluster is to have `stable`. */
  phase: "Progressing" | "Halted" | "RollingBack" | "Settled";
  /** By the operator. It stops no rollback. */
  paused: boolean;
  wave: number;
  soakingSince?: number;
  /** Those that count against maxConcurrent. This is stored before any of them is pinned, which fences off other leaders. */
  updating: string[];
  /** Where the target has failed. A cluster stays here even if it recovers, or a crash loop would count only now and then. */
  failed: string[];
  /** Failures that the operator has resumed past. */
  excused: string[];
  /** The first few causes. */
  failures: ClusterFailure[];
}

/** A cluster that the Addon selects. */
export interface Member {
  name: string;
  wave: number;
  /** The revision that it is sent. */
  pinned?: string;
  /** Blocked: connected, but held or waiting for a dependency. */
  presence: "Ready" | "Blocked" | "Away";
  awaySince?: number;
  /** Its agent waits for an operator to confirm the pinned revision. So does the rollout, with no deadline. */
  unconfirmed?: boolean;
  /** From when it has had a fair chance: it was pinned, confirmed, connected and watched by this leader. */
  since: number;
  /** Of the pinned revision, once the cluster has reported on that. */
  health?: {
    state: "Available" | "Progressing" | "Degraded";
    unavailableSince: number;
    degradedSince: number;
    reason: string;
    message: string;
  };
}

export interface Situation {
  policy: Policy;
  /** In the order in which to take them. */
  members: Member[];
  /** Revisions that were rolled back. Clusters leave them without waiting for their wave. */
  abandoned: string[];
  now: number;
}

export interface Step {
  state: RolloutState;
  /** To be written after `state`. The urgent ones come first. */
  pins: { cluster: string; revision: string }[];
  /** What the step waits for, in words. */
  awaiting?: string;
  /** When time alone changes the answer. */
  wakeAt: number;
}

/** Longer than an agent takes to find another replica, so that a hub's restart lets no wave pass over its clusters. */
const RETURN_MS = 15_000;
/** Their names are stored in one Secret. */
const MAX_UPDATING = 2000;

const isAvailable = ({ health }: Member) => health?.state === "Available";

/** Nothing is happening on it, and nothing will until something outside the rollout changes. */
const isSkipped = ({ presence, health }: Member) => presence === "Away" || (presence === "Blocked" && !health);

/** The target can't reach it, or can't be judged on it, for now. */
export function isOutOfReach(member: Member, target: string): boolean {
  return isSkipped(member) || (member.presence === "Blocked" && member.pinned !== target);
}

function named(members: Member[]): string {
  const more = members.length > 3 ? ` and ${members.length - 3} more` : "";
  return (
    members
      .slice(0, 3)
      .map(({ name }) => name)
      .join(", ") + more
  );
}

function waitingFor(members: Member[]): string {
  const unconfirmed = members.filter((member) => member.unconfirmed);
  return unconfirmed.length > 0
    ? `waiting for a confirmation of what it deletes on ${named(unconfirmed)}`
    : `waiting for ${named(members)}`;
}

/** The questions whose answers depend on the time. It notes the earliest moment at which one would differ. */
function createClock({ policy, now }: Situation) {
  const clock = {
    wakeAt: Infinity,
    hasPassed(moment: number): boolean {
      if (moment > now) clock.wakeAt = Math.min(clock.wakeAt, moment);
      return moment <= now;
    },
    isOverdue: ({ since, health }: Member) =>
      clock.hasPassed(Math.max(since, health?.unavailableSince ?? 0) + policy.deadlineMs),
    /** Ready, or away so briefly that it is probably on its way back. */
    isExpected: ({ presence, awaySince = now }: Member) =>
      presence === "Away" ? !clock.hasPassed(awaySince + Math.min(RETURN_MS, policy.deadlineMs)) : presence === "Ready",
    failureOf(member: Member): ClusterFailure | undefined {
      const { name: cluster, since, health } = member;
      if (isSkipped(member) || isAvailable(member) || member.unconfirmed) return undefined;
      const message = truncate(health?.message ?? "it has not reported on the revision", 300);
      if (health?.state === "Degraded" && clock.hasPassed(Math.max(since, health.degradedSince) + policy.graceMs))
        return { cluster, reason: health.reason, message };
      return clock.isOverdue(member) ? { cluster, reason: "ProgressDeadlineExceeded", message } : undefined;
    },
  };
  return clock;
}

type Clock = ReturnType<typeof createClock>;

export function plan(stored: RolloutState, situation: Situation): Step {
  const clock = createClock(situation);
  const wave = Math.min(stored.wave, situation.policy.waves.length - 1);
  const judged = countFailures({ ...stored, wave }, situation, clock);
  const { updating, pins, outstanding } = move(judged, situation, clock);
  const moved = { ...judged, updating };
  const returned: RolloutState = { ...moved, phase: "Settled" };

  let next: Pick<Step, "state" | "awaiting"> = { state: moved };
  if (moved.phase === "Progressing" && !moved.paused) next = advance(moved, outstanding, situation, clock);
  else if (moved.phase === "RollingBack")
    next = outstanding.length > 0 ? { state: moved, awaiting: waitingFor(outstanding) } : { state: returned };
  return { ...next, pins, wakeAt: clock.wakeAt };
}

function countFailures(state: RolloutState, { policy, members }: Situation, clock: Clock): RolloutState {
  if (state.phase !== "Progressing" && state.phase !== "Halted") return state;
  const known = new Set([...state.failed, ...state.excused]);
  const fresh = members
    .filter(({ name, pinned }) => pinned === state.target && !known.has(name))
    .flatMap((member) => clock.failureOf(member) ?? []);
  const failed = [...state.failed, ...fresh.map(({ cluster }) => cluster)];
  const failures = [...state.failures, ...fresh].slice(0, STATUS_LIMITS.failures);
  if (failed.length <= share(policy.maxFailures, members.length)) return { ...state, failed, failures };
  const phase = policy.onFailure === "Rollback" && state.stable ? "RollingBack" : "Halted";
  return { ...state, failed, failures, phase, soakingSince: undefined };
}

/** Decides who changes revision now. `outstanding` are those that are updating, or are yet to and can be expected to. */
function move(state: RolloutState, { policy, members, abandoned }: Situation, clock: Clock) {
  const { phase, target, stable } = state;
  const isReturning = phase === "RollingBack" || phase === "Settled";
  const wasUpdating = new Set(phase === "Settled" ? [] : state.updating);
  const givenUp = new Set([...state.failed, ...state.excused]);

  function goalOf({ wave, pinned }: Member): string | undefined {
    if (isReturning) return stable;
    if (phase === "Progressing" && !state.paused && wave <= state.wave) return target;
    return pinned === undefined || abandoned.includes(pinned) ? stable : pinned;
  }

  /** One that drops off in the middle may be restarting, so it keeps its place until the deadline. */
  function isStillUpdating(member: Member): boolean {
    if (member.presence === "Away") return !clock.isOverdue(member);
    if (member.pinned === target && !isReturning && givenUp.has(member.name)) return false;
    return !isAvailable(member) && !isSkipped(member) && !clock.failureOf(member);
  }

  const updating: string[] = [];
  const outstanding: Member[] = [];
  const [paced, unpaced]: [Step["pins"], Step["pins"]] = [[], []];
  const byWave = Map.groupBy(members, ({ wave }) => wave);

  policy.waves.forEach(({ maxConcurrent }, index) => {
    const own = byWave.get(index) ?? [];
    const holders: Member[] = [];
    const queue: Member[] = [];
    for (const member of own) {
      const goal = goalOf(member);
      const holds = wasUpdating.has(member.name);
      if (goal === undefined || goal === member.pinned) {
        const isAsking = member.unconfirmed && phase !== "Settled" && goal === (isReturning ? stable : target);
        if (isAsking || (holds && goal !== undefined && isStillUpdating(member))) holders.push(member);
      } else if (goal === stable && (phase === "Settled" || !member.pinned || !clock.isExpected(member))) {
        unpaced.push({ cluster: member.name, revision: goal });
      } else if (clock.isExpected(member)) {
        (holds ? holders : queue).push(member);
      }
    }

    const limit = Math.min(Math.max(share(maxConcurrent, own.length), 1), MAX_UPDATING);
    // Those that ail come first: they have least to lose.
    const rank = (member: Member) => Number(isAvailable(member));
    const ready = queue.filter(({ presence }) => presence === "Ready").sort((one, other) => rank(one) - rank(other));
    for (const member of [...holders, ...ready.slice(0, Math.max(limit - holders.length, 0))]) {
      const goal = goalOf(member);
      updating.push(member.name);
      if (goal !== undefined && goal !== member.pinned) paced.push({ cluster: member.name, revision: goal });
    }
    if (isReturning || index <= state.wave) outstanding.push(...holders, ...queue);
  });
  return { updating, pins: [...paced, ...unpaced], outstanding };
}

function advance(
  state: RolloutState,
  outstanding: Member[],
  { policy, members, now }: Situation,
  clock: Clock,
): Pick<Step, "state" | "awaiting"> {
  const { minSucceeded = 0, soakMs = 0 } = policy.waves[state.wave] ?? {};
  const own = members.filter(({ wave }) => wave === state.wave);
  const pinned = own.filter((member) => member.pinned === state.target);
  const givenUp = new Set([...state.failed, ...state.excused]);
  const ailing = pinned.filter((member) => !isAvailable(member) && !isSkipped(member) && !givenUp.has(member.name));
  const succeeded = pinned.filter(isAvailable).length;

  // A pod that moves or a link that blinks delays the wave's end, but only worse than that starts its soak again.
  const isSpoilt =
    ailing.some(({ health }) => health?.state === "Degraded") || outstanding.some(({ wave }) => wave === state.wave);
  const waiting = { ...state, soakingSince: isSpoilt ? undefined : state.soakingSince };
  const awaited = [...new Set([...outstanding, ...ailing])];
  if (awaited.length > 0) return { state: waiting, awaiting: waitingFor(awaited) };
  if (succeeded < minSucceeded) {
    const skipped = own.filter((member) => isOutOfReach(member, state.target));
    const cause = skipped.length > 0 ? `; offline, held or waiting for a dependency: ${named(skipped)}` : "";
    const awaiting = `minSucceeded is ${minSucceeded}, and ${succeeded} of its ${own.length} clusters are healthy${cause}`;
    return { state: waiting, awaiting };
  }

  const soakingSince = state.soakingSince ?? now;
  if (succeeded > 0 && !clock.hasPassed(soakingSince + soakMs)) {
    const end = new Date(Math.min(soakingSince + soakMs, Date.UTC(9999, 0)));
    return { state: { ...state, soakingSince }, awaiting: `soaking until ${timestamp(end)}` };
  }
  const passed = { ...state, soakingSince: undefined };
  const isLast = state.wave === policy.waves.length - 1;
  return {
    state: isLast ? { ...passed, phase: "Settled", stable: state.target } : { ...passed, wave: state.wave + 1 },
  };
}
