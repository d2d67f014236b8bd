import { join } from "node:path";
import type { CollectorConfig, CollectorStatus } from "../../agent/addon-types/metrics/collector-contract.ts";
import { startCollector, type CollectorOptions } from "../../agent/addon-types/metrics/collector/collector.ts";
import { createLogger } from "../../shared/log.ts";
import { waitFor } from "../../shared/wait.ts";
import { folderWith, type Scope } from "./metrics-programs.ts";

export function collectorConfig(
  sourceUrl: string,
  writeUrl: string,
  changes: Partial<CollectorConfig> = {},
): CollectorConfig {
  return {
    revision: "first",
    intervalMs: 200,
    workers: 1,
    scrapeSizeLimitBytes: 2 ** 30,
    spoolBytes: 2 ** 28,
    cluster: { name: "edge", id: "edge-id", type: "" },
    source: { url: sourceUrl },
    querySource: { url: sourceUrl },
    receiver: { direct: { url: writeUrl } },
    selectors: ['{__name__=~".+"}'],
    renames: {},
    recordingRules: [],
    collectRules: [],
    ...changes,
  };
}

/** A collector in this process. `dir` holds its spool and its token. */
export function runCollector(
  scope: Scope,
  config: CollectorConfig,
  { dir = folderWith(), onStatus }: { dir?: string } & Partial<Pick<CollectorOptions, "onStatus">> = {},
) {
  const ending = new AbortController();
  const statuses: CollectorStatus[] = [];
  const collector = startCollector(config, {
    spoolDir: join(dir, "spool"),
    tokenFile: join(dir, "token"),
    log: createLogger("collector", "silent"),
    signal: ending.signal,
    onStatus(status) {
      statuses.push(status);
      onStatus?.(status);
    },
  });
  const stop = () => {
    ending.abort();
    return collector.stopped();
  };
  scope.after(stop);
  return {
    stop,
    statuses,
    configure: collector.configure,
    /** Waits until the latest status has this reason. */
    reports: (reason: CollectorStatus["reason"]) =>
      waitFor(
        reason,
        () => {
          const latest = statuses.at(-1);
          if (latest?.reason !== reason) throw new Error(JSON.stringify(latest));
          return latest;
        },
        { timeoutMs: 20_000, intervalMs: 10 },
      ),
  };
}
