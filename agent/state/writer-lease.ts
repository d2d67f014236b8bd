// One agent writes to a spoke: the one that the Lease names. Renewing it on a timer would be an idle spoke's only write,
// so the holder renews it only when another agent asks whether it is still there.
import type { KubeClient } from "../../shared/kube/client.ts";
import { heldBy } from "../../shared/kube/leader-election.ts";
import { startOnDemand } from "../../shared/kube/on-demand-informer.ts";
import { leases, type Lease } from "../../shared/kube/resources.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import type { Logger } from "../../shared/log.ts";
import { GROUP } from "../../shared/names.ts";
import { aborted } from "../../shared/wait.ts";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";

const NAME = "spokewise-agent";
const ASKED_ANNOTATION = `${GROUP}/asked-by`;
const ANSWER_SECONDS = 3;
const ASK_EVERY_MS = 5000;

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

/** Resolves once this agent may write, or `signal` aborts, with the way to hand the Lease back. */
export async function acquireLease(options: Options): Promise<() => Promise<void>> {
  const { kube, log, signal, namespace, identity } = options;
  const { informer, ready, end } = startOnDemand<Lease, Lease>({
    kube,
    log,
    signal,
    namespace,
    resource: leases,
    fieldSelector: `metadata.name=${NAME}`,
  });
  const won = Promise.withResolvers<void>();
  /** Counts holders. It tells a successor from a predecessor whom a restore of etcd has brought back. */
  let term: number | undefined;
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

  async function reconcile(): Promise<Outcome> {
    const [lease] = informer.list();
    const { holderIdentity: holder, leaseTransitions = 0 } = lease?.spec ?? {};
    const isMine = holder === identity;
    if (lease && holder && !isMine) {
      if (term !== undefined && leaseTransitions > term) return options.onLost();
      const wait = term === undefined && (await ask(lease));
      if (wait) return wait;
    }
    const next = isMine ? leaseTransitions : Math.max(leaseTransitions, term ?? 0) + 1;
    if (!isMine || lease?.metadata.annotations?.[ASKED_ANNOTATION])
      await write(lease, { ...heldBy(identity, ANSWER_SECONDS), leaseTransitions: next });
    term = next;
    won.resolve();
  }

  // An `agent` addon changes the image and not the chart, which may then be one that grants no Lease.
  if (
    await ready().then(
      () => false,
      (error: unknown) => isApiError(error, 403),
    )
  ) {
    log.warn('the agent may not use a Lease, so nothing stops a second one; run "spokewise enroll" again');
    end();
    return async () => {};
  }
  const queue = createWorkQueue({ name: "lease", log, signal, maxBackoffMs: 1000, reconcile });
  void informer.synced.then(() => {
    informer.onChange(() => queue.add(NAME));
    queue.add(NAME);
  });
  await Promise.race([won.promise, aborted(signal)]);

  return async () => {
    const [lease] = informer.list();
    if (lease?.spec?.holderIdentity !== identity) return;
    await write(lease, { holderIdentity: "" }).catch((err: unknown) =>
      log.warn({ err }, "could not release the Lease"),
    );
  };
}
