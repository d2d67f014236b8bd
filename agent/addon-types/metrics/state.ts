import type { KeyPair } from "../../../shared/pki/certificates.ts";
import type { StateStore } from "../../state/store.ts";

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

const DOCUMENT = "metrics";

export function openState(store: StateStore) {
  const read = () => (store.loaded.get(DOCUMENT) ?? {}) as MetricsState;
  return {
    read,
    /** Nothing is used before it is stored. */
    async update(change: MetricsState): Promise<void> {
      const next = { ...read(), ...change };
      await store.save(DOCUMENT, next);
      store.loaded.set(DOCUMENT, next);
    },
    async remove(): Promise<void> {
      await store.remove(DOCUMENT);
      store.loaded.delete(DOCUMENT);
    },
  };
}
