import type { ObjectIdentity } from "../../applier/inventory.ts";
import type { StateStore } from "../../state/store.ts";
import type { HookEvent } from "./hooks.ts";
import type { Release } from "./release.ts";

/** How far the hooks of one event have come. */
export interface Progress {
  event: HookEvent;
  /** Steps that are done. */
  steps: number;
  /** With this, the steps are those that tidy up after the hook that failed. */
  failure?: { hook: number; message: string; at: number };
  done?: boolean;
}

/** What the addon must still know after a restart of the agent. Releases are large, so each has its own document. */
export interface HelmState {
  /** The ID of the release whose objects are applied. */
  running?: string;
  /** That of the one which waits for its CRDs or its hooks. */
  pending?: string;
  beforeApply?: Progress;
  afterApply?: Progress;
  /** An upgrade came before the post-install hooks had succeeded, so the running release has to run them. */
  owesInstall?: boolean;
  removal?: Progress;
  /** Every object that a hook may have left. */
  hookObjects?: ObjectIdentity[];
}

export type State = ReturnType<typeof openState>;

export function openState(store: StateStore, addon: string) {
  const head = `helm.${addon}`;
  const read = () => (store.loaded.get(head) ?? {}) as HelmState;
  const release = (role: "running" | "pending") => store.loaded.get(`${head}.${read()[role]}`) as Release | undefined;

  async function put(name: string, document: unknown): Promise<void> {
    await store.save(name, document);
    store.loaded.set(name, document);
  }

  async function drop(matches: (name: string) => boolean): Promise<void> {
    for (const name of [...store.loaded.keys()].filter(matches)) {
      await store.remove(name);
      store.loaded.delete(name);
    }
  }

  return {
    read,
    release,

    /** Nothing is used before it is stored. `added` is a release that the change refers to. */
    async update(change: HelmState, added?: Release): Promise<void> {
      if (added) await put(`${head}.${added.id}`, added);
      await put(head, { ...read(), ...change });
      const inUse = [read().running, read().pending].map((id) => `${head}.${id}`);
      await drop((name) => name.startsWith(`${head}.`) && !inUse.includes(name));
    },

    async remove(): Promise<void> {
      await drop((name) => name.startsWith(`${head}.`));
      await drop((name) => name === head);
    },
  };
}
