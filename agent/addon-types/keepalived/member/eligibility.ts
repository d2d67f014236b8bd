// Whether this node may hold the addresses of each Service with `externalTrafficPolicy: Local`.
import { rmSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { digest } from "../../../../shared/hash.ts";
import type { Logger } from "../../../../shared/log.ts";
import type { LocalTraffic } from "../member-contract.ts";
import { replaceFile } from "./files.ts";

const PROBE_MS = 1000;
/** How many probes in a row must agree before the verdict changes. */
const STREAK = 3;

interface Options {
  dir: string;
  node: string;
  hostIP: string;
  log: Logger;
}

function probe(host: string, port: number): Promise<boolean> {
  return new Promise((resolve) => {
    get({ host, port, path: "/healthz", agent: false, signal: AbortSignal.timeout(PROBE_MS) }, (response) => {
      resolve(response.resume().statusCode === 200);
    }).on("error", () => resolve(false));
  });
}

/** keepalived watches the file, so a change takes no reload. kube-proxy's answer alone can be out of date. */
function track(file: string, first: LocalTraffic, { node, hostIP, log }: Options) {
  let traffic = first;
  let healthy: boolean | undefined;
  let [dissent, written, ended] = [0, "", false];

  function publish(): void {
    const eligible = healthy === true && traffic.nodes.includes(node);
    const verdict = eligible ? "0" : "1";
    if (ended || verdict === written) return;
    log.info({ service: traffic.service, eligible }, "eligibility changed");
    replaceFile(file, (written = verdict));
  }

  async function check(): Promise<void> {
    const passed = traffic.healthPort ? await probe(hostIP, traffic.healthPort) : true;
    dissent = passed === healthy ? 0 : dissent + 1;
    if (healthy === undefined || dissent >= STREAK) [healthy, dissent] = [passed, 0];
    publish();
  }

  const timer = setInterval(() => void check(), PROBE_MS);
  return {
    known: check(),
    update(next: LocalTraffic): void {
      traffic = next;
      publish();
    },
    end(): void {
      ended = true;
      clearInterval(timer);
      rmSync(file, { force: true });
    },
  };
}

export function createEligibility(options: Options) {
  const trackers = new Map<string, ReturnType<typeof track>>();
  const fileOf = (service: string) => join(options.dir, `local-${digest(service)}`);
  return {
    fileOf,
    /** Resolves once each Service's file is right. */
    async follow(all: LocalTraffic[]): Promise<void> {
      for (const traffic of all) {
        const tracker = trackers.get(traffic.service);
        if (tracker) tracker.update(traffic);
        else trackers.set(traffic.service, track(fileOf(traffic.service), traffic, options));
      }
      await Promise.all([...trackers.values()].map(({ known }) => known));
    },
    /** keepalived takes a missing file for "eligible", so call this only after it has let go of the others. */
    keepOnly(all: LocalTraffic[]): void {
      for (const [service, tracker] of trackers) {
        if (all.some((traffic) => traffic.service === service)) continue;
        tracker.end();
        trackers.delete(service);
      }
    },
  };
}
