import type { KeyPair } from "../../../shared/pki/certificates.ts";
import type { DocumentKind, StateStore } from "../../state/documents.ts";

/** A monitoring ConfigMap as it was before alert forwarding. */
export interface Original {
  existed: boolean;
  /** Missing if the key was. */
  text?: string;
}

/** What the addon must still know after a restart of the agent. */
export interface MetricsState {
  /** The collectors' way to the hub. `ca` is the one that the agent trusted at the time. */
  hubCertificate?: KeyPair & { ca: string; issuedAt: number; renewAt: number };
  /** For TLS between the addon's own pods. The CA's key is not kept. */
  localPki?: { ca: string; server: KeyPair; client: KeyPair; renewAt: number };
  /** By the ConfigMap's name. An entry is there from before the first edit until after the revert. */
  originals?: Record<string, Original | undefined>;
}

export type State = ReturnType<typeof openState>;

/** There is one, with an empty key, which passes from a metrics addon to its successor. */
const STATES: DocumentKind<MetricsState> = { prefix: "metrics", version: 1 };

export function openState(store: StateStore) {
  const documents = store.open(STATES);
  const read = () => documents.get("") ?? {};
  return {
    read,
    update: (change: MetricsState) => documents.save("", { ...read(), ...change }),
    remove: () => documents.remove(""),
  };
}
