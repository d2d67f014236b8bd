import { join } from "node:path";
import { Counter, Gauge } from "@prometheus-io/client";
import { backoffMs } from "../../../../shared/backoff.ts";
import { errorMessage, truncate } from "../../../../shared/errors.ts";
import type { Logger } from "../../../../shared/log.ts";
import { createWorkQueue, type Outcome } from "../../../../shared/work-queue.ts";
import type { GroupConfig, MemberReport } from "../member-contract.ts";
import { startDaemon, testConfig, type Daemon } from "./daemon.ts";
import { createEligibility } from "./eligibility.ts";
import { readLeftover, replaceFile } from "./files.ts";
import { openLedger } from "./ledger.ts";
import { surveyNetwork, watchAddresses } from "./network.ts";
import { render } from "./render.ts";

export type MemberState = Omit<MemberReport, "pod" | "claim" | "seen">;

export interface SupervisorOptions {
  /** Outlives the container. */
  dir: string;
  node: string;
  hostIP: string;
  log: Logger;
  signal: AbortSignal;
  onState(state: MemberState): void;
}

/** A configuration as this node runs it. */
interface Loaded {
  config: GroupConfig;
  device: string;
  text: string;
  isIdle: boolean;
}

const REPORTED_RESERVED = 32;
const STABLE_AFTER_MS = 60_000;

const heldGauge = new Gauge({
  name: "spokewise_keepalived_address_held",
  help: "Whether this node has the floating address.",
  labelNames: ["address", "vrrp_instance"],
});
const failing = new Gauge({
  name: "spokewise_keepalived_config_failing",
  help: "Whether the newest configuration is not in force.",
});
const loads = new Counter({ name: "spokewise_keepalived_loads_total", help: "Starts and reloads of keepalived." });
const crashes = new Counter({
  name: "spokewise_keepalived_crashes_total",
  help: "Times that keepalived has ended unasked.",
});

const attachmentsOf = ({ config, device }: Loaded) =>
  config.instances.flatMap(({ addresses }) => addresses.map((address) => ({ address, device })));
const localTrafficOf = ({ instances }: GroupConfig) => instances.flatMap(({ local }) => local ?? []);

function without(config: GroupConfig, isLeftOut: (address: string, routerID: number) => boolean): GroupConfig {
  const instances = config.instances.map((instance) => ({
    ...instance,
    addresses: instance.addresses.filter((address) => !isLeftOut(address, instance.routerID)),
  }));
  return { ...config, instances };
}

/** Keeps keepalived running on the last configuration that it accepts. */
export function startSupervisor(options: SupervisorOptions) {
  const { dir, node, hostIP, log, signal } = options;
  const configFile = join(dir, "group.json");
  const ledger = openLedger(dir, hostIP, log);
  const eligibility = createEligibility(options);
  let state: MemberState = { held: [], reserved: [] };
  let wanted: GroupConfig | undefined;
  let loaded: Loaded | undefined;
  let daemon: Daemon | undefined;
  let [crashesInARow, restartAt] = [0, 0];

  const queue = createWorkQueue({ name: "config", log, signal, maxBackoffMs: 5000, reconcile: converge });
  const observer = createWorkQueue({ name: "addresses", log, signal, reconcile: observe });
  const compile = (config: GroupConfig, device: string): Loaded => ({
    config,
    device,
    ...render(config, { node, device, trackFile: eligibility.fileOf }),
  });

  function update(change: Partial<MemberState>): void {
    state = { ...state, ...change };
    failing.set(Number(state.problem !== undefined));
    options.onState(state);
  }

  async function observe(): Promise<void> {
    const held = new Set((await ledger.held()).map(({ address }) => address));
    heldGauge.reset();
    for (const { name, addresses } of loaded?.config.instances ?? [])
      for (const address of addresses) heldGauge.set({ address, vrrp_instance: name }, Number(held.has(address)));
    update({ held: [...held].sort() });
  }

  function launch(text: string): Promise<void> {
    const startedAt = performance.now();
    const launched = (daemon = startDaemon(dir, text, log));
    void launched.ended.then((cause) => {
      if (daemon !== launched) return;
      daemon = undefined;
      crashes.inc();
      log.error({ cause }, "keepalived ended");
      crashesInARow = performance.now() - startedAt < STABLE_AFTER_MS ? crashesInARow + 1 : 1;
      restartAt = performance.now() + backoffMs(crashesInARow, 100, 5000);
      queue.add("");
    });
    return launched.started;
  }

  async function load(next: Loaded): Promise<void> {
    ledger.record(attachmentsOf(next));
    // Started with no instance, keepalived would never say that it is ready.
    if (daemon ? next.text !== loaded?.text : !next.isIdle) {
      await (daemon ? daemon.reload(next.text) : launch(next.text));
      loads.inc();
    }
    loaded = next;
  }

  async function apply(config: GroupConfig): Promise<void> {
    const { device, reserved, isUnusable } = await surveyNetwork(config, hostIP);
    update({ reserved: reserved.slice(0, REPORTED_RESERVED) });
    const next = compile(without(config, isUnusable), device);
    await eligibility.follow(localTrafficOf(config));
    if (next.text !== loaded?.text) await testConfig(dir, next.text);

    // In one reload, the instance that an address leaves could take it off the node after the other has put it on.
    const carriers = new Map(
      loaded?.config.instances.flatMap(({ addresses, routerID }) => addresses.map((address) => [address, routerID])),
    );
    const staying = new Set(config.instances.map(({ routerID }) => routerID));
    const isMoving = (address: string, routerID: number) =>
      carriers.get(address) !== routerID && staying.has(carriers.get(address) ?? 0);
    if (daemon) await load(compile(without(next.config, isMoving), device));
    await load(next);
    await ledger.keepOnly(attachmentsOf(next));
    eligibility.keepOnly(localTrafficOf(config));
    replaceFile(configFile, JSON.stringify(config));
    const isListed = !config.peers || Object.hasOwn(config.peers, node);
    update({ device, generation: isListed ? config.generation : undefined, problem: undefined });
  }

  async function converge(): Promise<Outcome> {
    try {
      if (!daemon) await ledger.keepOnly([]);
      if (performance.now() < restartAt) return { againInMs: restartAt - performance.now() };
      if (wanted) await apply(wanted);
    } catch (error) {
      // After a crash, the last configuration that was accepted is better than none.
      const last = !daemon && readLeftover<GroupConfig>(configFile);
      if (last) await apply(last).catch((err: unknown) => log.warn({ err }, "the last configuration fails too"));
      update({ problem: truncate(errorMessage(error), 300) });
      throw error;
    } finally {
      observer.add("");
    }
  }

  queue.add("");
  return {
    /** Settles only if the node's addresses can no longer be watched. */
    failure: watchAddresses(() => observer.add(""), signal),

    configure(config: GroupConfig): void {
      wanted = config;
      queue.add("");
    },

    /** For a restart while the API server is away: goes on with what the last container ran. */
    carryOn(): void {
      wanted ??= readLeftover<GroupConfig>(configFile);
      queue.add("");
    },

    /** Takes on what an earlier pod on this node last reported, since that may have been killed. */
    inherit({ held, device }: MemberReport): void {
      if (device) ledger.record(held.map((address) => ({ address, device })));
      queue.add("");
    },

    /** Call once `signal` has aborted. */
    async stop(): Promise<void> {
      await queue.idle();
      const stopping = daemon;
      daemon = undefined;
      await stopping?.stop();
      await ledger.keepOnly([]);
      update({ held: [] });
    },
  };
}
