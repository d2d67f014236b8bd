import type { KeyPair } from "../../../shared/pki/certificates.ts";
import { NAME, NAMESPACE } from "./contract.ts";

export interface ServingCertificate extends KeyPair {
  /** Its CA, whose key is not kept. */
  ca: string;
  /** Still trusted, for the pods that have yet to be replaced. */
  previousCa?: string;
  renewAt: number;
}

const LIFETIME_MS = 10 * 365 * 24 * 3_600_000;

/** The stored certificate while it is good, and else a new one. */
export async function servingCertificate(stored: ServingCertificate | undefined): Promise<ServingCertificate> {
  if (stored && stored.renewAt > Date.now()) return stored;
  // Large, and needed once in years.
  const pki = await import("../../../shared/pki/certificates.ts");
  const authority = await pki.createAuthority(NAMESPACE, LIFETIME_MS);
  const pair = await pki.issueKeyPair(await pki.createIssuer(authority), {
    subject: { CN: NAME },
    usages: ["server"],
    hosts: [`${NAME}.${NAMESPACE}.svc`],
    lifetimeMs: LIFETIME_MS,
  });
  return { ...pair, ca: authority.certificate, previousCa: stored?.ca, renewAt: Date.now() + LIFETIME_MS / 2 };
}
