import { Health as WireHealth, type Failure, type ForeignField, type Report } from "../../proto/service.ts";
import { CONFIRMATION_NEEDED } from "../../shared/agent-records.ts";
import type { AddonPayload } from "../../shared/api/addon.ts";
import { errorMessage, truncate } from "../../shared/errors.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import type { Verdict } from "../applier/check.ts";
import type { SyncResult } from "../applier/object-set.ts";
import { worst, type Health } from "../applier/health.ts";
import type { Leftovers } from "../applier/removal.ts";
import { PlanError, type Plan } from "./addon-type.ts";

/** How one pass over an addon ended. */
export interface Outcome {
  /** Why the addon is not as asked, if it isn't. */
  unapplied?: Health;
  health?: Health;
  objectCount?: number;
  failures?: Failure[];
  details?: Record<string, unknown>;
  foreignFields?: ForeignField[];
  /** What is worth saying even when all is well. */
  notes?: string[];
  /** It waits for an operator, but the obstacle may also pass by itself. */
  mayPass?: boolean;
  /** Look again then, by Date.now(). */
  againAt?: number;
}

const HEALTHY: Health = { state: "Available", reason: "Healthy", message: "Every object is healthy" };
const APPLIED = { wholly: "Every object is as the Addon asks", mostly: "Every object is applied" };
const WIRE_HEALTH = {
  Available: WireHealth.HEALTH_AVAILABLE,
  Progressing: WireHealth.HEALTH_PROGRESSING,
  Degraded: WireHealth.HEALTH_DEGRADED,
};

function summarize(state: Health["state"], reason: string, [first, ...others]: Failure[]): Health | undefined {
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return first && { state, reason, message: `${first.object}: ${first.message}${more}` };
}

const unconfirmed = (question: string): Health => ({
  state: "Progressing",
  reason: CONFIRMATION_NEEDED,
  message: question,
});

const failed = ({ failures, onlyConflicts }: Pick<SyncResult, "failures" | "onlyConflicts">) =>
  summarize("Degraded", onlyConflicts ? "Conflict" : "UpdateFailed", failures);

export function describeForeignField({ object, field, manager, yielded }: ForeignField): string {
  return `${object}: ${field} ${yielded ? `is left to ${manager}, which keeps changing it` : `was added by ${manager}`}`;
}

export const describeIdleRule = (index: number) => `objectRules[${index}] is for none of the objects`;

export function syncOutcome(plan: Plan, result: SyncResult): Outcome {
  const { failures, waiting, question, objectCount, foreignFields, againAt } = result;
  const [first, ...others] = foreignFields.map(describeForeignField);
  const foreign = first ? [others.length > 0 ? `${first} (and ${others.length} more)` : first] : [];
  return {
    unapplied: question ? unconfirmed(question) : (failed(result) ?? summarize("Progressing", "Waiting", waiting)),
    health: worst(plan.health, result.ailment),
    objectCount,
    failures,
    details: plan.details,
    foreignFields,
    notes: [...foreign, ...result.idleRules.map(describeIdleRule)],
    mayPass: question !== undefined,
    againAt,
  };
}

export function refusalOutcome(verdict: Extract<Verdict, { kind: "refused" | "unconfirmed" }>): Outcome {
  if (verdict.kind === "unconfirmed") return { unapplied: unconfirmed(verdict.question), mayPass: verdict.mayPass };
  const refusal = failed(verdict);
  return {
    unapplied: refusal && { ...refusal, message: `${refusal.message}. Nothing was changed` },
    failures: verdict.failures,
  };
}

export function removalOutcome({ failures, waiting }: Leftovers): Outcome {
  return {
    unapplied: summarize("Degraded", "RemovalFailed", failures) ?? summarize("Progressing", "Removing", waiting),
    failures,
  };
}

export function errorOutcome(error: unknown): Outcome {
  const { state, reason } =
    error instanceof PlanError ? error : ({ state: "Degraded", reason: "UpdateFailed" } as const);
  return { unapplied: { state, reason, message: errorMessage(error) } };
}

/** Every secret value that an addon handles, as sent and as decoded. An API server or a webhook may quote any of them. */
export function secretValues(
  payloadSecrets: AddonPayload["secrets"],
  objects: Manifest[],
  parts: string[] = [],
): string[] {
  const valuesOf = (map: unknown) => Object.values(map ?? {}).map(String);
  const own = objects.filter(({ kind }) => kind === "Secret");
  const encoded = [...Object.values(payloadSecrets), ...own.map(({ data }) => data)].flatMap(valuesOf);
  const plain = [
    ...parts,
    ...encoded.map((value) => Buffer.from(value, "base64").toString()),
    ...own.flatMap(({ stringData }) => valuesOf(stringData)),
  ];
  const forms = [...encoded, ...plain.flatMap((value) => [value.trim(), Buffer.from(value).toString("base64")])];
  // Hiding every "1" or "on" would garble the message and protect nothing.
  return forms.filter((value) => value.length >= 4).sort((one, other) => other.length - one.length);
}

/** An outcome for the hub: bounded, and with no secret in it. */
export function toReport(outcome: Outcome, secrets: () => string[]): Omit<Report, "addon" | "revision"> {
  const { unapplied, failures = [], objectCount = 0, details, foreignFields = [], notes = [] } = outcome;
  const health = worst(unapplied, outcome.health) ?? HEALTHY;
  const hidden = health.state === "Available" && notes.length === 0 ? [] : secrets();
  const clean = (message: string) =>
    truncate(
      hidden.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), message),
      STATUS_LIMITS.messageLength,
    );
  return {
    applied: !unapplied,
    appliedReason: unapplied?.reason ?? "Applied",
    appliedMessage: clean(
      unapplied?.message ?? [APPLIED[foreignFields.length > 0 ? "mostly" : "wholly"], ...notes].join(". "),
    ),
    health: WIRE_HEALTH[health.state],
    healthReason: health.reason,
    healthMessage: clean(health.message),
    objectCount,
    failureCount: failures.length,
    failures: failures
      .slice(0, STATUS_LIMITS.failures)
      .map(({ object, message }) => ({ object, message: clean(message) })),
    foreignFields: foreignFields
      .slice(0, STATUS_LIMITS.foreignFields)
      .map((each) => ({ ...each, field: clean(each.field) })),
    details: details ? JSON.stringify(details) : "",
  };
}
