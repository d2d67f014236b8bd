// A rollout's stored form, and how edits and the operator's requests change it. All of it is pure.
import type { RolloutStatus } from "../../shared/api/rollout-status.ts";
import type { RolloutState } from "./planner.ts";

export interface RevisionEntry {
  /** Random, so that a pin from an earlier history means nothing in this one. */
  id: string;
  number: number;
  /** Its ControllerRevision. Another takes its place when a new cluster needs one more Secret or chart. */
  stored: string;
  createdAt: string;
  change: string;
  outcome: RolloutStatus["revisions"][number]["outcome"];
  /** The Addon's latest generation with this content, or 0 if that was before a restore. */
  generation: number;
  /** The digests of its charts, whose archives must stay. */
  charts: string[];
}

export interface Rollout {
  cluster?: undefined;
  /** The Addon, by name and not by UID, which a restore changes. */
  rolloutOf: string;
  /** The version of the Addon that `state.target` was taken from. */
  seen: { uid: string; generation: number };
  /** In the hashes of Secrets, so that a ControllerRevision is no way to guess a password. */
  salt: string;
  /** The last one that was acted on, and why it was refused, if it was. */
  request: string;
  refusal: string;
  revisions: RevisionEntry[];
  state: RolloutState;
}

export const REVISION_NOT_STORED = "RevisionNotStored";

const KEPT_REVISIONS = 10;

export function entryOf(rollout: Rollout | undefined, id: string | undefined): RevisionEntry | undefined {
  return rollout?.revisions.find((entry) => entry.id === id);
}

/** Starts over towards another revision. Clusters that are updating keep their places, and a pause stays. */
export function retarget(state: Pick<RolloutState, "stable" | "paused" | "updating">, target: string): RolloutState {
  const { stable, paused, updating } = state;
  const phase = target === stable ? "RollingBack" : "Progressing";
  return { target, stable, paused, updating, phase, wave: 0, failed: [], excused: [], failures: [] };
}

/** Takes a new state, and notes what that makes of each revision. */
export function withState(rollout: Rollout, state: RolloutState): Rollout {
  const isReturning = state.phase === "RollingBack" || state.phase === "Settled";
  function outcomeOf({ id, outcome }: RevisionEntry): RevisionEntry["outcome"] {
    if (id === state.stable) return "Succeeded";
    if (id === state.target) return isReturning ? "RolledBack" : "Pending";
    return outcome === "Pending" ? "Superseded" : outcome;
  }
  return { ...rollout, state, revisions: rollout.revisions.map((entry) => ({ ...entry, outcome: outcomeOf(entry) })) };
}

export function withoutOldRevisions(rollout: Rollout, pinned: Set<string | undefined>): Rollout {
  const { revisions, state } = rollout;
  const isKept = ({ id }: RevisionEntry, index: number) =>
    index >= revisions.length - KEPT_REVISIONS || id === state.stable || id === state.target || pinned.has(id);
  return { ...rollout, revisions: revisions.filter(isKept) };
}

/** Acts once on each value of the annotation: `pause`, `resume`, `undo` or `undo=N`, and after an `@` anything. */
export function obey(rollout: Rollout, request: string): Rollout {
  if (request === rollout.request) return rollout;
  const outcome = request === "" ? rollout.state : outcomeOfRequest(rollout, request.split("@")[0] ?? "");
  if (typeof outcome === "string") return { ...rollout, request, refusal: outcome };
  return withState({ ...rollout, request, refusal: "" }, outcome);
}

/** The next state, or the reason to refuse. */
function outcomeOfRequest(rollout: Rollout, verb: string): RolloutState | string {
  if (verb === "pause") return { ...rollout.state, paused: true };
  if (verb === "resume") return resume(rollout.state);
  const undoing = /^undo(?:=(\d{1,9}))?$/.exec(verb);
  if (!undoing) return "The request must be pause, resume, undo or undo=REVISION";
  return undo(rollout, undoing[1] === undefined ? undefined : Number(undoing[1]));
}

function resume(state: RolloutState): RolloutState {
  const { phase, paused, target, stable, failed, excused } = state;
  if (phase === "Halted")
    return {
      ...state,
      phase: "Progressing",
      paused: false,
      failed: [],
      excused: [...excused, ...failed],
      failures: [],
    };
  if (paused) return { ...state, paused: false };
  return phase === "Progressing" || target === stable ? state : retarget(state, target);
}

function undo(rollout: Rollout, number: number | undefined): RolloutState | string {
  const { state, revisions } = rollout;
  const stable = entryOf(rollout, state.stable);
  const isGoodAndEarlier = (entry: RevisionEntry) =>
    entry.outcome === "Succeeded" && entry.number < (stable?.number ?? 0);
  const lastGood = state.phase === "Settled" ? revisions.findLast(isGoodAndEarlier) : stable;
  const goal = number === undefined ? lastGood : revisions.find((entry) => entry.number === number);
  if (!goal) return number === undefined ? "There is no earlier good revision" : `There is no revision ${number}`;
  if (goal.id === state.target && goal !== stable)
    return `Revision ${goal.number} is the spec's own; resume rolls it out`;
  // Failures that were tolerated are not why it goes back.
  const failures = state.phase === "Progressing" || state.target === state.stable ? [] : state.failures;
  return { ...state, stable: goal.id, phase: "RollingBack", soakingSince: undefined, failures };
}
