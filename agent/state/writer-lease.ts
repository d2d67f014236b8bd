// One agent writes to a spoke: the one that the Lease names. Renewing it on a timer would be an idle spoke's only write,
// so the holder renews it only when another agent asks whether it is still there. Before it writes, it makes sure that
// no question is waiting, since it may have been frozen or cut off.
import pRetry from "p-retry";
import { clientOver, type KubeClient } from "../../shared/kube/client.ts";
import { heldBy } from "../../shared/kube/leader-election.ts";
import { startOnDemand } from "../../shared/kube/on-demand-informer.ts";
import { leases, type Lease } from "../../shared/kube/resources.ts";
import { ApiError, isApiError, type Call } from "../../shared/kube/transport.ts";
import type { Logger } from "../../shared/log.ts";
import { GROUP } from "../../shared/names.ts";
import { aborted } from "../../shared/wait.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";

const NAME = "spokewise-agent";
const ASKED_ANNOTATION = `${GROUP}/asked-by`;
const ANSWER_SECONDS = 3;
const ASK_EVERY_MS = 5000;
/** No one can take the Lease sooner than ANSWER_SECONDS after it was seen with no question on it. */
const SURE_FOR_MS = 2000;

interface Options {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  namespace: string;
  /** The pod's name, so that a restarted container has the Lease at once. */
  identity: string;
  /** Another agent has the Lease, and this one will wait. */
  onStandby(): void;
  /** Another agent has taken the Lease from this one. */
  onLost(): void;
}

export function createWriterLease(options: Options) {
  const { kube, log, signal, namespace, identity } = options;
  const selection = { namespace, fieldSelector: `metadata.name=${NAME}` };
  const { informer, ready, end } = startOnDemand<Lease, Lease>({ kube, log, signal, resource: leases, ...selection });
  const won = Promise.withResolvers<void>();
  /** Counts holders. It tells a successor from a predecessor whom a restore of etcd has brought back. */
  let term: number | undefined;
  let sureUntil = 0;
  let confirming: Promise<void> | undefined;
  let question: { version?: string; at: number } | undefined;

  async function write(lease: Lease | undefined, spec: Lease["spec"], askedBy: string | null = null) {
    const { resourceVersion } = lease?.metadata ?? {};
    const patch = { metadata: { resourceVersion, annotations: { [ASKED_ANNOTATION]: askedBy } }, spec };
    const metadata = { name: NAME, namespace };
    const stored = await (lease ? kube.patch(leases, metadata, patch) : kube.create(leases, { metadata, spec }));
    informer.observe(stored);
    return stored;
  }

  /** Resolves with how long to wait, or with nothing if the holder has failed to answer. */
  async function ask(lease: Lease): Promise<Outcome> {
    if (!question) {
      log.warn({ holder: lease.spec?.holderIdentity }, "another agent has the Lease; standing by");
      options.onStandby();
    }
    const elapsedMs = performance.now() - (question?.at ?? -Infinity);
    if (question?.version === lease.metadata.resourceVersion)
      return elapsedMs < ANSWER_SECONDS * 1000 ? { againInMs: ANSWER_SECONDS * 1000 - elapsedMs } : undefined;
    if (elapsedMs < ASK_EVERY_MS) return { againInMs: ASK_EVERY_MS - elapsedMs };
    const isAsked = lease.metadata.annotations?.[ASKED_ANNOTATION];
    const { resourceVersion } = (isAsked ? lease : await write(lease, undefined, identity)).metadata;
    question = { version: resourceVersion, at: performance.now() };
    return { againInMs: ANSWER_SECONDS * 1000 };
  }

  async function settle(lease: Lease | undefined): Promise<Outcome> {
    const { holderIdentity: holder, leaseTransitions = 0 } = lease?.spec ?? {};
    const isMine = holder === identity;
    if (lease && holder && !isMine) {
      if (term !== undefined && leaseTransitions > term) return options.onLost();
      const wait = term === undefined && (await ask(lease));
      if (wait) return wait;
    }
    const next = isMine ? leaseTransitions : Math.max(leaseTransitions, term ?? 0) + 1;
    if (!isMine || lease?.metadata.annotations?.[ASKED_ANNOTATION]) {
      const before = performance.now();
      await write(lease, { ...heldBy(identity, ANSWER_SECONDS), leaseTransitions: next });
      sureUntil = before + SURE_FOR_MS;
    }
    term = next;
    won.resolve();
  }

  async function confirm(): Promise<void> {
    const before = performance.now();
    const look = async () => settle((await kube.list(leases, selection))[0]);
    await pRetry(look, { retries: 3, minTimeout: 5, shouldRetry: ({ error }) => isApiError(error, 409) }).catch(
      // What refuses this agent the Lease refuses it to any other, and must not stop the repairs.
      (error: unknown) =>
        error instanceof ApiError && error.code < 500 && error.code !== 409 ? undefined : Promise.reject(error),
    );
    sureUntil = before + SURE_FOR_MS;
  }

  return {
    /** Resolves once this agent may write, or `signal` aborts. */
    async acquire(): Promise<void> {
      // An `agent` addon changes the image and not the chart, which may then be one that grants no Lease.
      if (isApiError(await ready().catch((error: unknown) => error), 403)) {
        log.warn('the agent may not use a Lease, so nothing stops a second one; run "spokewise enroll" again');
        sureUntil = Infinity;
        return end();
      }
      const queue = createWorkQueue({
        name: "lease",
        log,
        signal,
        maxBackoffMs: 1000,
        reconcile: () => settle(informer.list()[0]),
      });
      void informer.synced.then(() => {
        informer.onChange(() => queue.add(NAME));
        queue.add(NAME);
      });
      await Promise.race([won.promise, aborted(signal)]);
    },

    /** A client that writes only while this agent is sure to have the Lease. */
    guard: (client: KubeClient): KubeClient =>
      clientOver(client.server, client.open, async <T>(request: Call) => {
        if (request.method !== "GET" && performance.now() > sureUntil)
          await (confirming ??= confirm().finally(() => (confirming = undefined)));
        return client.call<T>(request);
      }),

    async release(): Promise<void> {
      const [lease] = informer.list();
      if (lease?.spec?.holderIdentity !== identity) return;
      await write(lease, { holderIdentity: "" }).catch((err: unknown) =>
        log.warn({ err }, "could not release the Lease"),
      );
    },
  };
}
