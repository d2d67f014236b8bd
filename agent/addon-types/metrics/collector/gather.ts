import pMap from "p-map";
import type { CollectorConfig, RecordingRule, Selection } from "../collector-contract.ts";
import type { Batcher } from "./batcher.ts";
import { MAX_AGE_MS } from "./delivery.ts";
import { labelsOf, NAME_LABEL } from "./labels.ts";
import { countDropped } from "./own-metrics.ts";
import { sourceProblem, SourceError, type SourceClient } from "./source.ts";
import type { Problem } from "./problem.ts";
import { createRelabeler } from "./relabel.ts";
import type { SeriesSink } from "./series.ts";

/** Queries at the source at one time. */
export const RULE_CONCURRENCY = 2;

/** Reads series and the results of rules into batches. What fails costs only its own series. */
export async function gather(
  { selectors, recordingRules }: Pick<Selection, "selectors" | "recordingRules">,
  config: CollectorConfig,
  source: SourceClient,
  batcher: Batcher,
): Promise<Problem[]> {
  const sink = createSink(config, batcher);

  async function federate(share: string[]): Promise<Problem[]> {
    try {
      await source.federate(share, sink);
      return [];
    } catch (error) {
      // Prometheus refuses the whole request for one bad selector, so the good ones are found by halving.
      const unparsable = error instanceof SourceError && error.kind === 400 && /pars(e|ing)/.test(error.message);
      if (!unparsable) return [sourceProblem(`Can't read ${new URL(config.source.url).origin}`, error)];
      if (share.length === 1) return [sourceProblem(`The source refuses the selector ${share.join()}`, error)];
      const middle = share.length >> 1;
      return [...(await federate(share.slice(0, middle))), ...(await federate(share.slice(middle)))];
    }
  }

  async function record({ record, expr }: RecordingRule): Promise<Problem[]> {
    try {
      for (const { labels, sample } of await source.query(expr)) {
        if (sample) sink.add(labelsOf({ ...labels, [NAME_LABEL]: record }), sample.value, sample.timestampMs);
        else sink.drop("unsupported");
      }
      return [];
    } catch (error) {
      return [sourceProblem(`The recording rule ${record} failed`, error)];
    }
  }

  batcher.beginCycle();
  const shares = Map.groupBy(selectors, (_, index) => index % config.workers).values();
  const [federated, recorded] = await Promise.all([
    Promise.all(shares.map(federate)),
    pMap(recordingRules, record, { concurrency: RULE_CONCURRENCY }),
  ]);
  batcher.flush();
  return [...federated, ...recorded].flat();
}

function createSink({ cluster, renames }: CollectorConfig, batcher: Batcher): SeriesSink {
  const relabel = createRelabeler(cluster, renames);
  let now = Date.now();
  return {
    drop: countDropped,
    add(labels, value, timestampMs) {
      if (timestampMs === undefined) return countDropped("no_timestamp");
      if (timestampMs < now - MAX_AGE_MS) return countDropped("too_old");
      // A sample may be newer than the start of the cycle without being in the future.
      if (timestampMs > now) now = Date.now();
      const dropped = batcher.add(relabel(labels), value, Math.min(timestampMs, now));
      if (dropped) countDropped(dropped);
    },
  };
}
