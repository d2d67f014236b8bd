import type { Purpose } from "../../proto/service.ts";
import type { AddonPayload, DeletionPolicy } from "../../shared/api/addon.ts";
import type { HubClient } from "../../shared/hub-client/connect.ts";
import type { KubeClient } from "../../shared/kube/client.ts";
import type { Logger } from "../../shared/log.ts";
import type { ClusterInputs } from "../../shared/substitution.ts";
import type { Applier } from "../applier/applier.ts";
import type { SyncResult } from "../applier/object-set.ts";
import type { Health } from "../applier/health.ts";
import type { Objects } from "../applier/targets.ts";
import type { StateStore } from "../state/documents.ts";

/** An addon type is a function from a spec and local facts to objects. It must not write except through the applier. */
export interface AddonType<Spec = never> {
  /** A cluster runs one addon of this type. Any other is a Conflict until that one leaves, and then succeeds it. */
  oneToACluster?: boolean;
  /** No one lists its objects, so they come and go with no confirmation, no wait for heirs and no regard to Orphan. */
  derivesObjects?: boolean;
  /** Called once in an agent's life. What the type's addons share lives in here. */
  setUp(agent: AgentServices): StartAddon<Spec>;
}

/** Called once for each addon, also after a restart of the agent in the middle of a removal. */
export type StartAddon<Spec> = (context: AddonContext) => AddonRuntime<Spec>;

export type TypeLoaders = Record<string, () => Promise<{ addonType: AddonType }>>;

export interface AddonRuntime<Spec> {
  /**
   * Called when the input changes and after `replan()`; never for drift, which the applier repairs from the last plan.
   * If it throws, the cluster keeps what it has, the hub shows the error, and it is called again after a backoff.
   */
  plan(input: AddonInput<Spec>): Plan | Promise<Plan>;
  /**
   * The objects that planning this input would end with, for `spokewise diff`. Default: `plan`. Either is called on a
   * runtime of its own, whose client, applier and store only pretend to write.
   */
  preview?(input: AddonInput<Spec>): Promise<Plan>;
  /**
   * Undoes what the applier can't, before the objects go. It is called until it doesn't throw, but not under Orphan,
   * nor when another addon carries the work on. `input` is the last one that was applied, if any was.
   */
  cleanUp?(policy: DeletionPolicy, input: AddonInput<Spec> | undefined): Promise<void>;
  /** Called after the objects have gone, but for Namespaces, CRDs and volumes. Also when `cleanUp` was passed over. */
  afterRemoval?(): Promise<void>;
}

export interface AddonInput<Spec> extends Pick<AddonPayload, "secrets" | "chart" | "adopt" | "deletionPolicy"> {
  /** With this cluster's values put in. */
  spec: Spec;
  cluster: ClusterInputs;
  /** It is an edit that may yet be refused. A type that changes things as it plans leaves that to the plan's `begin`. */
  isProposal: boolean;
}

export interface Plan extends Objects {
  /** What the type knows beyond its objects' health. The worse of the two is reported; on a tie, this one. */
  health?: Health;
  /** Shown in the ClusterAddon as status.details. At most 32 KiB of JSON. */
  details?: Record<string, unknown>;
  /** Parts of Secrets that may turn up in any object. They are hidden like the Secrets' whole values. */
  confidential?: string[];
  /** Plan again after this long. */
  againInMs?: number;
  /** Called once the plan has passed its check, and gives the one to apply in its place. */
  begin?(): Promise<Plan>;
  /** For a type that works in steps: the objects that it will end with. These are checked, even for a first install. */
  goal?: Objects;
  /** With a goal: what runs already, and is kept in repair if the goal is refused. */
  fallback?: Plan;
  /** It is a step on the way, so nothing that it lacks is pruned. */
  isPartial?: boolean;
  /**
   * For a type that works in steps. Called after each time that this plan is applied, and says why the addon is not
   * as asked yet, if it isn't. It calls `replan()` to go on to the next step.
   */
  afterSync?(result: SyncResult): Promise<Health | undefined>;
}

export interface AddonContext extends AgentServices {
  name: string;
  /** Aborts when the addon is gone or the agent stops. Give it to informers and timers. */
  signal: AbortSignal;
  /** A local fact has changed. */
  replan(): void;
  /** The agent had lost its state, and has found this addon's objects in the cluster. */
  wasRecovered(): boolean;
  /** Of another addon on this cluster. */
  presenceOf(addon: string): Presence;
}

export type Presence = "staying" | "leaving" | "absent";

export interface AgentServices {
  /** For reading. */
  kube: KubeClient;
  log: Logger;
  applier: Applier;
  /** Documents that outlive the agent. */
  store: StateStore;
  /**
   * The agent's own image, which holds every program that addons run, and how to pull it. Read it in each plan: during
   * an upgrade it is the earlier image, until the new agent has passed its trial.
   */
  image: { name: string; pullSecret?: string };
  hub: HubAccess;
}

/** For addons whose pods talk to the hub themselves. When `endpoint()` changes, every addon is planned again. */
export interface HubAccess {
  endpoint(): { addresses: string[]; ca: string };
  /** Certifies a new key. Throws while the hub can't be reached. `renewInMs` is early and jittered. */
  issueCertificate(purpose: Purpose): Promise<{ certificate: string; key: string; renewInMs: number }>;
  /** A connection of its own, as the agent. Close it after use. */
  connect(): HubClient;
  /** The proxy through which the agent reaches the hub. The URL may hold a password. */
  proxy?: { url: string; noProxy: string };
}

/** A failure whose reason is shown in the ClusterAddon's conditions. While Progressing, only `replan()` brings a retry. */
export class PlanError extends Error {
  readonly reason: string;
  readonly state: Health["state"];
  /** What the type knows to run already. It is kept in repair if there is no earlier plan to go on with. */
  fallback?: Plan;

  constructor(reason: string, message: string, state: Health["state"] = "Degraded") {
    super(message);
    this.reason = reason;
    this.state = state;
  }
}
