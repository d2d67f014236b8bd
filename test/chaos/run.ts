import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { freePort } from "../../deploy/sandbox/free-port.ts";
import { createCheck } from "../model/check.ts";
import { correctMistakes } from "../model/hub-writes.ts";
import { ALL_EDITS, begin, createScene, step, withHistory } from "../model/operator.ts";
import { seededRandom } from "../model/random.ts";
import { startFaultProxy } from "../support/fault-proxy.ts";
import { startFleet } from "../support/fleet.ts";
import { PLACEMENT_EDITS } from "./edits.ts";
import { faultsOf } from "./faults.ts";
import { createStagedAddon } from "./rollouts.ts";

/** The fleet is checked after each round. */
const ROUND_MS = 30_000;
/** A round goes on until it has had these, so that a slow machine meets the seed's first edits too. */
const MIN_EDITS_A_ROUND = 40;
const FAULTS_AT_ONCE = 3;

export const total = (group: Record<string, number>) => Object.values(group).reduce((sum, count) => sum + count, 0);

async function startFleetBehindLinks(cleanup) {
  const links = await Promise.all(
    [0, 1].map(async () => cleanup.adopt(await startFaultProxy(await freePort()), (proxy) => proxy.close())),
  );
  const hubValues = {
    addresses: links.map(({ address }) => address),
    certificateLifetime: "6s",
    leaseDuration: "3s",
    removalDeadline: "2s",
  };
  const ports = links.map(({ targetPort }) => targetPort);
  const fleet = await startFleet({ spokes: 2, ports, hubValues, handoverWait: "500ms" });
  return { fleet: cleanup.adopt(fleet, (running) => running.stop()), links };
}

/** Edits among faults while `hasTime` says so. */
async function playRound({ scene, edits, faults, random, counts }, hasTime) {
  const count = (group, kind) => (counts[group][kind] = (counts[group][kind] ?? 0) + 1);
  const busy = new Set();
  let made = 0;
  let hasFailed = false;
  const isRunning = () => !hasFailed && (hasTime() || made < MIN_EDITS_A_ROUND);

  async function keepEditing() {
    while (isRunning()) {
      count("edits", await step(scene, edits));
      made++;
      await sleep(200);
    }
  }

  async function keepBreaking() {
    while (isRunning()) {
      const kind = random.deal(faults);
      const [, choose, strike] = faults[kind];
      const victim = choose();
      if (!busy.has(victim)) {
        busy.add(victim);
        await strike(victim).finally(() => busy.delete(victim));
        count("faults", kind);
      }
      await sleep(random.below(400));
    }
  }

  const lanes = [keepEditing(), ...Array.from({ length: FAULTS_AT_ONCE }, keepBreaking)];
  await Promise.all(lanes).catch(async (error) => {
    // A fault that is under way would start its program again after the fleet has been stopped.
    hasFailed = true;
    await Promise.allSettled(lanes);
    throw error;
  });
}

/**
 * Edits a fleet while breaking it, for `durationMs` or until `faultLimit` faults, and throws unless it then comes to what
 * was asked. Returns how often each thing happened.
 */
export async function runChaos({ seed, durationMs, faultLimit = Infinity, onRound = (_counts) => {} }) {
  await using cleanup = new AsyncDisposableStack();
  const { fleet, links } = await startFleetBehindLinks(cleanup);
  const { signal } = cleanup.adopt(new AbortController(), (ending) => ending.abort());
  const scene = createScene(fleet, { seed, underFaults: true });
  const staged = createStagedAddon(scene, signal);
  const check = await createCheck(scene, staged.outcome);
  const random = seededRandom(`faults ${seed}`);
  const edits = { ...ALL_EDITS, ...PLACEMENT_EDITS, ...staged.edits };
  const counts = { edits: {}, faults: {}, keptUids: 0 };
  const run = { scene, edits, faults: faultsOf(fleet, links, random), random, counts };
  const needsFaults = () => total(counts.faults) < faultLimit;

  try {
    await Promise.all([begin(scene), staged.begin()]);
    await check();
    for (let remainingMs = durationMs; remainingMs > 0 && needsFaults(); remainingMs -= ROUND_MS) {
      const end = performance.now() + Math.min(remainingMs, ROUND_MS);
      await playRound(run, () => performance.now() < end && needsFaults());
      // Which version runs behind a refused one depends on which the spoke has skipped.
      scene.steps.push({ kind: "check", notes: [] });
      await correctMistakes(scene);
      counts.keptUids += await check();
      onRound(counts);
    }
  } catch (error) {
    throw withHistory(scene, error);
  }
  const crashed = await Promise.all(
    fleet.programs.map(({ exited, log }) => Promise.race([exited.then((code) => code === 1 && log), sleep(0, false)])),
  );
  assert.deepEqual(crashed.filter(Boolean), [], "programs failed");
  return counts;
}
