import type { ObjectIdentity } from "../../applier/inventory.ts";
import type { DocumentKind, StateStore } from "../../state/documents.ts";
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
  /** The addon that began this release, if another did. Its name is on those objects. */
  founder?: string;
}

export type State = ReturnType<typeof openState>;

/** By addon. */
const STATES: DocumentKind<HelmState> = { prefix: "helm.", version: 1 };
/** By `ADDON.ID`. No addon's name has a dot. */
const RELEASES: DocumentKind<Release> = { prefix: "helm.", version: 1 };

export function openState(store: StateStore, addon: string) {
  const [states, releases] = [store.open(STATES), store.open(RELEASES)];
  const read = () => states.get(addon) ?? {};

  async function dropReleases(...except: (string | undefined)[]): Promise<void> {
    const own = releases.keys().filter((key) => key.startsWith(`${addon}.`));
    for (const key of own) if (!except.includes(key.slice(addon.length + 1))) await releases.remove(key);
  }

  return {
    addon,
    read,
    release: (role: "running" | "pending") => releases.get(`${addon}.${read()[role]}`),

    /** `added` is a release that the change refers to. */
    async update(change: HelmState, added?: Release): Promise<void> {
      if (added) await releases.save(`${addon}.${added.id}`, added);
      await states.save(addon, { ...read(), ...change });
      await dropReleases(read().running, read().pending);
    },

    async remove(): Promise<void> {
      await dropReleases();
      await states.remove(addon);
    },
  };
}

/** The states of the other addons, present or orphaned, that run a release of this name. */
export function othersWith(
  store: StateStore,
  addon: string,
  { name, namespace }: Pick<Release, "name" | "namespace">,
): State[] {
  const others = store
    .open(STATES)
    .keys()
    .filter((key) => key !== addon && !key.includes("."));
  return others
    .map((other) => openState(store, other))
    .filter(({ release }) => release("running")?.name === name && release("running")?.namespace === namespace);
}
