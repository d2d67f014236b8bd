import { Health as WireHealth, type Failure, type Report } from "../../proto/service.ts";
import type { AddonPayload } from "../../shared/api/addon.ts";
import { errorMessage, truncate } from "../../shared/errors.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import type { SyncResult } from "../applier/applier.ts";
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
}

const HEALTHY: Health = { state: "Available", reason: "Healthy", message: "Every object is healthy" };
const WIRE_HEALTH = {
  Available: WireHealth.HEALTH_AVAILABLE,
  Progressing: WireHealth.HEALTH_PROGRESSING,
  Degraded: WireHealth.HEALTH_DEGRADED,
};

function summarize(state: Health["state"], reason: string, [first, ...others]: Failure[]): Health | undefined {
  const more = others.length > 0 ? ` (and ${others.length} more)` : "";
  return first && { state, reason, message: `${first.object}: ${first.message}${more}` };
}

export function syncOutcome(plan: Plan, result: SyncResult): Outcome {
  const { failures, waiting, onlyConflicts, objectCount } = result;
  const unapplied =
    summarize("Degraded", onlyConflicts ? "Conflict" : "UpdateFailed", failures) ??
    summarize("Progressing", "Waiting", waiting);
  return { unapplied, health: worst(plan.health, result.ailment), objectCount, failures, details: plan.details };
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
  const { unapplied, failures = [], objectCount = 0, details } = outcome;
  const health = worst(unapplied, outcome.health) ?? HEALTHY;
  const hidden = health.state === "Available" ? [] : secrets();
  const clean = (message: string) =>
    truncate(
      hidden.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), message),
      STATUS_LIMITS.messageLength,
    );
  return {
    applied: !unapplied,
    appliedReason: unapplied?.reason ?? "Applied",
    appliedMessage: clean(unapplied?.message ?? "Every object is as the Addon asks"),
    health: WIRE_HEALTH[health.state],
    healthReason: health.reason,
    healthMessage: clean(health.message),
    objectCount,
    failureCount: failures.length,
    failures: failures
      .slice(0, STATUS_LIMITS.failures)
      .map(({ object, message }) => ({ object, message: clean(message) })),
    foreignFields: [],
    details: details ? JSON.stringify(details) : "",
  };
}
