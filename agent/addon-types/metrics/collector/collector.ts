import pMap from "p-map";
import type { Logger } from "../../../../shared/log.ts";
import { aborted, pause } from "../../../../shared/wait.ts";
import type { CollectorConfig, CollectorStatus, CollectRule } from "../collector-contract.ts";
import { createBatcher } from "./batcher.ts";
import { createTriggers } from "./collect-rules.ts";
import { createDelivery } from "./delivery.ts";
import { gather, RULE_CONCURRENCY } from "./gather.ts";
import type { Problem } from "./problem.ts";
import { createSourceClient, sourceProblem } from "./source.ts";
import { openSpool } from "./spool.ts";

export interface CollectorOptions {
  spoolDir: string;
  /** The service account's token. It is read for every request. */
  tokenFile: string;
  log: Logger;
  signal: AbortSignal;
  /** Called after each cycle that leaves no doubt about the status. */
  onStatus(status: CollectorStatus): void;
}

const FAILURES_TO_REPORT = 3;
const RULE_INTERVAL_MS = 30_000;

/** Forwards samples at once and then every interval, until `signal` aborts. */
export function startCollector(initial: CollectorConfig, options: CollectorOptions) {
  const { tokenFile, log, signal } = options;
  const delivery = createDelivery(openSpool(options.spoolDir), initial, signal);
  // One for each of the two kinds of cycle, which overlap.
  const batchers = { regular: createBatcher(delivery.add), triggered: createBatcher(delivery.add) };
  const triggers = createTriggers();
  let config = initial;
  let superseded = new AbortController();
  let running = run();

  async function forwardTriggered(deadline: AbortSignal): Promise<Problem[]> {
    const source = createSourceClient(config, tokenFile, deadline);
    async function evaluate(rule: CollectRule): Promise<Problem[]> {
      try {
        const found = (await source.query(rule.expr)).map(({ labels }) => labels);
        triggers.observe(rule, found, performance.now());
        return [];
      } catch (error) {
        return [sourceProblem(`The collect rule ${rule.name} failed`, error)];
      }
    }
    const problems = (await pMap(config.collectRules, evaluate, { concurrency: RULE_CONCURRENCY })).flat();
    const wanted = { selectors: triggers.selectors(), recordingRules: [] };
    return [...problems, ...(await gather(wanted, config, source, batchers.triggered))];
  }

  async function forwardRegular(deadline: AbortSignal): Promise<Problem[]> {
    const problems = await gather(config, config, createSourceClient(config, tokenFile, deadline), batchers.regular);
    await Promise.race([delivery.drain(), aborted(deadline)]);
    return [...problems, ...delivery.takeProblems()];
  }

  /** The cycles of one revision. */
  async function run(): Promise<void> {
    const { revision, intervalMs, collectRules } = config;
    const ending = AbortSignal.any([signal, superseded.signal]);
    let failures = 0;
    let ruleProblems: Problem[] = [];
    triggers.setRules(collectRules);

    async function cycle(deadline: AbortSignal): Promise<void> {
      const problems = [...(await forwardRegular(deadline)), ...ruleProblems];
      if (ending.aborted) return;
      failures = problems.length > 0 ? failures + 1 : 0;
      const status = toStatus(revision, problems);
      if (failures > 0) log.warn({ failures, cause: status.message }, "cycle failed");
      if (failures === 0 || failures >= FAILURES_TO_REPORT) options.onStatus(status);
    }

    async function ruleCycle(deadline: AbortSignal): Promise<void> {
      ruleProblems = await forwardTriggered(deadline);
    }

    await Promise.all([
      every(intervalMs, ending, cycle),
      collectRules.length > 0 && every(Math.min(RULE_INTERVAL_MS, intervalMs), ending, ruleCycle),
    ]);
  }

  return {
    configure(next: CollectorConfig): void {
      const isNewRevision = next.revision !== config.revision;
      config = next;
      delivery.configure(next);
      if (!isNewRevision) return;
      superseded.abort();
      superseded = new AbortController();
      running = running.then(run);
    },

    /** Resolves once `signal` has aborted and all that was read is in the spool or delivered. */
    stopped: () => aborted(signal).then(() => running),
  };
}

/** Runs `work` at a fixed rate. Its deadline is the start of the next run. */
async function every(intervalMs: number, signal: AbortSignal, work: (deadline: AbortSignal) => Promise<void>) {
  while (!signal.aborted) {
    const deadline = new AbortController();
    await Promise.all([work(deadline.signal), pause(intervalMs, signal).then(() => deadline.abort())]);
  }
}

function toStatus(revision: string, problems: Problem[]): CollectorStatus {
  const firstOfEach = [...Map.groupBy(problems, ({ cause }) => cause)];
  return {
    revision,
    reason: problems.length > 0 ? "ForwardFailed" : "ForwardSuccessful",
    causes: firstOfEach.map(([cause]) => cause).sort(),
    message: firstOfEach.map(([, [first]]) => first?.message).join("; "),
  };
}
