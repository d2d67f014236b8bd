import { backoffMs } from "../../../shared/backoff.ts";
import { METRICS_NAMESPACE } from "../../../shared/names.ts";
import type { AddonContext } from "../../addons/addon-type.ts";
import type { MetricsState, State } from "./state.ts";

export type LocalPki = NonNullable<MetricsState["localPki"]>;

/** The name in the certificate of the own Prometheus, which the collectors also serve their metrics under. */
export const LOCAL_SERVER_NAME = `prometheus.${METRICS_NAMESPACE}.svc`;

const LOCAL_LIFETIME_MS = 10 * 365 * 24 * 3_600_000;
/** A certificate that the hub refuses is replaced no more often. */
const MIN_AGE_MS = 60_000;
const RETRY = { firstMs: 500, maxMs: 15_000 };

export async function ensureLocalPki(state: State): Promise<LocalPki> {
  const stored = state.read().localPki;
  if (stored && stored.renewAt > Date.now()) return stored;
  // Large, and needed once in years.
  const { createAuthority, createIssuer, issueKeyPair } = await import("../../../shared/pki/certificates.ts");
  const authority = await createAuthority("spokewise-metrics", LOCAL_LIFETIME_MS);
  const issue = await createIssuer(authority);
  const pair = (CN: string, usage: "server" | "client", hosts?: string[]) =>
    issueKeyPair(issue, { subject: { CN }, usages: [usage], hosts, lifetimeMs: LOCAL_LIFETIME_MS });
  const localPki = {
    ca: authority.certificate,
    server: await pair("prometheus", "server", [LOCAL_SERVER_NAME]),
    client: await pair("metrics-collector", "client"),
    renewAt: Date.now() + LOCAL_LIFETIME_MS / 2,
  };
  await state.update({ localPki });
  return localPki;
}

/** Keeps the collectors' certificate for the hub fresh. Asking goes on beside the plan, so a silent hub holds up nothing. */
export function createHubCertificateKeeper({ hub, log, replan }: AddonContext, state: State) {
  let issued: MetricsState["hubCertificate"];
  let asking: Promise<void> | undefined;
  let failures = 0;
  let retryAt = 0;

  async function ask(): Promise<void> {
    try {
      const { ca } = hub.endpoint();
      const { certificate, key, renewInMs } = await hub.issueCertificate("metrics");
      issued = { certificate, key, ca, issuedAt: Date.now(), renewAt: Date.now() + renewInMs };
      failures = 0;
    } catch (err) {
      log[failures++ === 0 ? "warn" : "debug"]({ err }, "could not obtain the collector's certificate");
      retryAt = Date.now() + backoffMs(failures, RETRY.firstMs, RETRY.maxMs);
    }
    asking = undefined;
    replan();
  }

  function dueAt(refused: boolean): number {
    const stored = state.read().hubCertificate;
    if (stored?.ca !== hub.endpoint().ca) return retryAt;
    return Math.max(retryAt, Math.min(stored.renewAt, refused ? stored.issuedAt + MIN_AGE_MS : Infinity));
  }

  /** `refused` says that the hub turned the present one down. `checkInMs` is when to call again. */
  return async (refused: boolean) => {
    if (!issued && !asking && dueAt(refused) <= Date.now()) {
      asking = ask();
      // The hub has just sent the addon, so the wait is short and spares the collector a start without one.
      if (!state.read().hubCertificate && failures === 0) await asking;
    }
    const fresh = issued;
    if (fresh) await state.update({ hubCertificate: fresh });
    if (issued === fresh) issued = undefined;
    const { certificate, key } = state.read().hubCertificate ?? {};
    return { certificate, key, checkInMs: asking ? undefined : Math.max(0, dueAt(refused) - Date.now()) };
  };
}
