// A guard against the fat finger: withdrawing an addon from much of its fleet waits for a second word, and so does an
// edit that an agent asks about.
import type { Addon } from "../../shared/api/addon.ts";
import type { ClusterAddon } from "../../shared/api/cluster-addon.ts";
import { addons } from "../../shared/api/resources.ts";
import type { PendingRemoval } from "../../shared/api/rollout-status.ts";
import type { KubeObject } from "../../shared/kube/objects.ts";
import { CONFIRM_REMOVAL_ANNOTATION } from "../../shared/names.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import type { HubContext } from "../context.ts";
import { confirmedChanges } from "../desired/confirmations.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import { writeRecord } from "../records.ts";
import { judgeEdits, type Edits } from "./edit-guard.ts";

export interface Withdrawals extends Edits {
  cluster?: undefined;
  /** The clusters that were cleared for withdrawal lately. It is stored first, so a new leader goes on counting. */
  batches: { at: number; clusters: string[]; confirmed: boolean }[];
  /** Meanwhile no batch expires: time alone confirms nothing. */
  waiting: boolean;
}

/** An addon's ClusterAddons that have no order of removal, by the names of their clusters. */
export interface Census {
  wanted: string[];
  unwanted: string[];
}

export type RemovalGuard = ReturnType<typeof leadRemovalGuard>;

const WINDOW_MS = 10 * 60_000;
const FEW = 5;
const NONE: Withdrawals = { batches: [], waiting: false };

/** The annotation's value, or "" if it confirms nothing. */
function confirmationOn({ metadata }: KubeObject): string {
  const value = metadata.annotations?.[CONFIRM_REMOVAL_ANNOTATION] ?? "";
  return value === "false" ? "" : value;
}

const confirms = (object: KubeObject) => confirmationOn(object) !== "";
const clearedIn = ({ batches }: Withdrawals) => new Set(batches.flatMap(({ clusters }) => clusters));

/** Clears the unwanted clusters, or makes them wait. */
export function judge(stored: Withdrawals, { wanted, unwanted }: Census, confirmed: boolean, now: number) {
  const wantedAgain = new Set(wanted);
  const batches = stored.batches
    .filter(({ at }) => stored.waiting || at + WINDOW_MS > now)
    .map((batch) => ({ ...batch, clusters: batch.clusters.filter((cluster) => !wantedAgain.has(cluster)) }))
    .filter(({ clusters }) => clusters.length > 0);
  const cleared = clearedIn({ batches, waiting: false });
  const clusters = unwanted.filter((cluster) => !cleared.has(cluster));
  if (clusters.length === 0) return { next: { batches, waiting: false }, usesConfirmation: false };

  const leaving =
    clusters.length + batches.reduce((sum, batch) => sum + (batch.confirmed ? 0 : batch.clusters.length), 0);
  const isMany = leaving > FEW && leaving * 3 > leaving + wanted.length;
  if (isMany && !confirmed) return { next: { batches, waiting: true }, usesConfirmation: false };
  // A confirmation covers all that led up to it, and the count starts again.
  const all = [...batches, { at: now, clusters, confirmed: false }];
  const next = { batches: isMany ? all.map((batch) => ({ ...batch, confirmed: true })) : all, waiting: false };
  return { next, usesConfirmation: isMany };
}

function isExempt(fleet: Fleet, name: string): boolean {
  const cluster = fleet.clusters.get(name);
  return cluster?.metadata.deletionTimestamp !== undefined && confirms(cluster);
}

function censusOf(fleet: Fleet, addon: Addon): Census {
  const census: Census = { wanted: [], unwanted: [] };
  for (const { spec } of fleet.placements.byIndex("addon", addon.metadata.name)) {
    const cluster = fleet.clusters.get(spec.cluster);
    if (!cluster || spec.removal || isExempt(fleet, spec.cluster)) continue;
    census[belongsOn(addon, cluster) ? "wanted" : "unwanted"].push(spec.cluster);
  }
  return census;
}

export function howToConfirm(addon: string): string {
  return `confirm it with "spokewise rollout resume ${addon}" or the annotation ${CONFIRM_REMOVAL_ANNOTATION}=true on the Addon`;
}

/** One confirmation answers both kinds of wait, so it tells of both. */
export function pendingRemovalOf(fleet: Fleet, addon: Addon): PendingRemoval | undefined {
  const [withdrawal, edit] = [pendingWithdrawalOf(fleet, addon), pendingEditOf(fleet, addon)];
  if (!withdrawal || !edit) return withdrawal ?? edit;
  return {
    clusters: withdrawal.clusters + edit.clusters,
    sample: [...withdrawal.sample, ...edit.sample].slice(0, STATUS_LIMITS.failures),
    message: `${withdrawal.message}. ${edit.message}`,
  };
}

function pendingEditOf(fleet: Fleet, { metadata: { name, generation } }: Addon): PendingRemoval | undefined {
  const question = fleet.record("withdrawals", name)?.value.question;
  if (!question || question.generation !== generation) return undefined;
  const { clusters, sample, message, unheeded } = question;
  const where = clusters > 1 ? `${sample[0]} and ${clusters - 1} more` : sample[0];
  const how = unheeded
    ? `confirm it with "spokewise rollout resume ${name}", or give the annotation ${CONFIRM_REMOVAL_ANNOTATION} another value: it was there before, and doesn't count`
    : howToConfirm(name);
  return { clusters, sample, edit: true, message: `A change to ${name} waits on ${where}: ${message}; ${how}` };
}

function pendingWithdrawalOf(fleet: Fleet, addon: Addon): PendingRemoval | undefined {
  const { name } = addon.metadata;
  const stored = fleet.record("withdrawals", name)?.value;
  if (!stored?.waiting) return undefined;
  const cleared = clearedIn(stored);
  const waiting = censusOf(fleet, addon)
    .unwanted.filter((cluster) => !cleared.has(cluster))
    .sort();
  if (waiting.length === 0) return undefined;
  const message = `Removing ${name} from ${waiting.length} clusters waits, since so many are leaving at once; ${howToConfirm(name)}`;
  return { clusters: waiting.length, sample: waiting.slice(0, STATUS_LIMITS.failures), message };
}

/** Only the leader runs it. `onDecision` is called when `verdictOn` may have changed for an addon's ClusterAddons. */
export function leadRemovalGuard(context: HubContext, onDecision: (addon: string) => void) {
  const { kube, fleet, payloads, log, signal, recordEvent } = context;
  const clearedBy = new WeakMap<Withdrawals, Set<string>>();
  /** Addons with too many clusters to do without a record, until they have one. */
  const asked = new Set<string>();

  async function reconcile(name: string): Promise<Outcome> {
    const [addon, record] = [fleet.addons.get(name), fleet.record("withdrawals", name)];
    const stored = record?.value ?? NONE;
    const gone = { next: NONE, usesConfirmation: false };
    const withdrawals = addon ? judge(stored, censusOf(fleet, addon), confirms(addon), Date.now()) : gone;
    const edits = addon ? judgeEdits(context, addon, stored, confirmationOn(addon)) : gone;
    const { question, confirmation } = edits?.next ?? stored;
    const next: Withdrawals = { ...withdrawals.next, question, confirmation };
    // Used up first: a crash in between asks for it again, and leaves none lying about for the next mistake.
    if (withdrawals.usesConfirmation || edits?.usesConfirmation) {
      // A value that didn't count goes back. If Git put it back later, it might look like an answer.
      const left = (!withdrawals.usesConfirmation && stored.question?.unheeded) || null;
      const metadata = { annotations: { [CONFIRM_REMOVAL_ANNOTATION]: left } };
      fleet.addons.observe(await kube.patch(addons, { name }, { metadata }));
    }
    if (next.batches.length === 0 && !next.waiting && !question && !confirmation) {
      if (record) await fleet.deleteRecord(record);
    } else if (JSON.stringify(next) !== JSON.stringify(stored)) {
      fleet.records.observe(await writeRecord(kube, "withdrawals", name, next, record));
    }
    asked.delete(name);
    const isNews = (next.waiting && !stored.waiting) || (question && question.change !== stored.question?.change);
    const pending = addon && isNews ? pendingRemovalOf(fleet, addon) : undefined;
    if (addon && pending) recordEvent(addons, addon, "Warning", "RemovalWaits", pending.message);
    const oldest = next.waiting ? undefined : next.batches[0];
    return oldest && { againInMs: oldest.at + WINDOW_MS - Date.now() };
  }

  const queue = createWorkQueue({ name: "removal-guard", log, signal, reconcile });

  function wake(name: string, delayMs = 0): void {
    if (fleet.record("withdrawals", name)) queue.addAfter(name, delayMs);
  }

  /** At once, whatever the fleet's size: an answer counts only after the question has been noted. */
  function noteQuestion(placement: ClusterAddon | undefined): void {
    if (!placement?.status?.pendingRemoval) return;
    const { addon } = placement.spec;
    const isKnown = confirmedChanges(fleet, addon)?.has(placement.status.pendingRemoval.change);
    if (!isKnown && !fleet.record("withdrawals", addon)?.value.question) queue.add(addon);
  }

  const stops = [
    fleet.records.onChange((current, previous) => {
      const record = current ?? previous;
      if (record?.recordKind === "withdrawals") onDecision(record.name);
    }),
    fleet.placements.onChange(noteQuestion),
    payloads.onChange((name) => {
      wake(name);
      fleet.placements.byIndex("addon", name).forEach(noteQuestion);
    }),
  ];
  signal.addEventListener("abort", () => stops.forEach((stop) => stop()), { once: true });
  for (const { name } of fleet.recordsOf("withdrawals")) queue.add(name);
  fleet.placements.list().forEach(noteQuestion);

  return {
    wake,

    /** For a ClusterAddon that is no longer wanted. */
    verdictOn({ spec: { addon, cluster } }: ClusterAddon): "cleared" | "waiting" | "undecided" {
      const stored = fleet.record("withdrawals", addon)?.value;
      if (stored && !clearedBy.has(stored)) clearedBy.set(stored, clearedIn(stored));
      const isCleared = stored
        ? clearedBy.get(stored)?.has(cluster)
        : !asked.has(addon) && fleet.placements.byIndex("addon", addon).length <= FEW;
      if (isCleared || isExempt(fleet, cluster)) return "cleared";
      asked.add(addon);
      // Those that go together are then judged together.
      queue.addAfter(addon, 100);
      return stored?.waiting ? "waiting" : "undecided";
    },
  };
}
