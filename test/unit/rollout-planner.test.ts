import assert from "node:assert/strict";
import { test } from "node:test";
import * as fc from "fast-check";
import { plan } from "../../hub/rollout/planner.ts";
import { policyOf, share } from "../../hub/rollout/policy.ts";
import { obey, retarget, withState } from "../../hub/rollout/record.ts";
import { judge } from "../../hub/rollout/removal-guard.ts";
import { rolloutSpec } from "../../shared/api/rollout.ts";

const MINUTE = 60_000;
const wave = (settings) => ({ clusterSelector: { matchLabels: { some: "label" } }, ...settings });
const isBad = (revision) => revision.startsWith("bad");

/** A fleet that has settled on the revision "good-0", and a leader for it. `waves` has each cluster's. */
function createWorld(spec, waves) {
  const policy = policyOf(rolloutSpec.parse(spec));
  const healthOf = (state, at) => ({ state, unavailableSince: at, degradedSince: at, reason: state, message: state });
  const state = { ...retarget({ stable: "good-0", paused: false, updating: [] }, "good-0"), phase: "Settled" };
  const world = {
    policy,
    now: 0,
    rollout: { request: "", revisions: [{ id: "good-0", number: 1, outcome: "Succeeded" }], state },
    members: waves.map((index, number) => ({
      name: `c${number}`,
      wave: Math.min(index, policy.waves.length - 1),
      pinned: "good-0",
      presence: "Ready",
      since: 0,
      health: healthOf("Available", 0),
    })),
    pins: () => world.members.map(({ pinned }) => pinned),
    edit(kind) {
      const { revisions } = world.rollout;
      const entry = { id: `${kind}-${revisions.length}`, number: revisions.length + 1 };
      const next = retarget(world.rollout.state, entry.id);
      world.rollout = withState({ ...world.rollout, revisions: [...revisions, entry] }, next);
    },
    ask: (verb) => (world.rollout = obey(world.rollout, `${verb}@${world.rollout.request.length}${world.now++}`)),
    report(member) {
      if (member.presence !== "Ready" || member.health) return;
      member.health = healthOf(isBad(member.pinned) ? "Degraded" : "Available", world.now);
    },
    become(member, presence) {
      if (member.presence !== presence)
        Object.assign(member, { presence, awaySince: world.now, since: world.now, health: undefined });
    },
    /** A leader that is killed writes only the first few pins. Returns those that were written. */
    step(written = Infinity) {
      const { members, now, rollout } = world;
      const abandoned = rollout.revisions.filter(({ outcome }) => outcome === "RolledBack").map(({ id }) => id);
      const input = [rollout.state, { policy, members, abandoned, now }];
      const before = JSON.stringify(input);
      const result = plan(...input);
      assert.equal(JSON.stringify(input), before, "the planner changed its input");
      assert.ok(result.wakeAt > now);
      world.rollout = withState(rollout, result.state);
      return result.pins.slice(0, written).map(({ cluster, revision }) => {
        const member = members.find(({ name }) => name === cluster);
        return Object.assign(member, { pinned: revision, since: now, health: undefined });
      });
    },
    /** Everyone who can answers promptly. */
    run(rounds, strideMs = 11_000) {
      for (let round = 0; round < rounds; round++) {
        world.step();
        world.members.forEach(world.report);
        world.now += strideMs;
      }
    },
  };
  return world;
}

const specs = fc.record({
  waves: fc.array(
    fc.record({ maxConcurrent: fc.constantFrom(1, 2, "34%", "100%"), soak: fc.constantFrom("0s", "20s") }).map(wave),
    { minLength: 1, maxLength: 3 },
  ),
  maxFailures: fc.constantFrom(0, 0, 1, "25%"),
  onFailure: fc.constantFrom("Rollback", "Rollback", "Pause"),
});
const cluster = fc.nat(14);
const weighted = (weight, ...parts) => ({ weight, arbitrary: fc.tuple(fc.constant(parts[0]), ...parts.slice(1)) });
const events = fc.oneof(
  weighted(30, "step", fc.constantFrom(Infinity, Infinity, 0, 1)),
  weighted(20, "report", cluster),
  weighted(8, "reports"),
  weighted(12, "wait", fc.constantFrom(1000, 11_000, 21_000, 11 * MINUTE)),
  weighted(2, "edit", fc.constantFrom("good", "bad")),
  weighted(4, "become", cluster, fc.constantFrom("Ready", "Ready", "Away", "Blocked")),
  weighted(2, "ask", fc.constantFrom("pause", "resume", "resume", "undo")),
);

test("whatever happens, waves go in order and within their limits, and the fleet ends on one good revision", async () => {
  const seen = new Set();
  function check(spec, others, first, happenings) {
    const world = createWorld(spec, [0, 1, 2, ...others]);
    const { policy, members } = world;
    /** By the model's own account: pinned while it could act, and undisturbed and silent since. */
    const updating = new Set();

    function step(written) {
      const before = world.rollout.state;
      const own = structuredClone(members.filter((member) => member.wave === before.wave));
      const pinned = world.step(written);
      const { state } = world.rollout;
      seen.add(`${before.phase} to ${state.phase}`);
      for (const member of pinned) {
        if (member.presence === "Ready" && before.phase !== "Settled") updating.add(member);
        if (member.pinned === before.stable) continue;
        assert.deepEqual([member.pinned, before.phase, before.paused], [before.target, "Progressing", false]);
        assert.ok(member.wave <= before.wave, "a cluster got the revision before its wave");
      }
      for (const member of updating)
        if (member.health || member.presence !== "Ready" || world.now >= member.since + policy.deadlineMs)
          updating.delete(member);
      policy.waves.forEach(({ maxConcurrent }, index) => {
        const limit = Math.max(1, share(maxConcurrent, members.filter((member) => member.wave === index).length));
        assert.ok(
          [...updating].filter((member) => member.wave === index).length <= limit,
          "maxConcurrent was exceeded",
        );
      });

      assert.ok([0, 1].includes(state.wave - before.wave), "a wave was skipped or repeated");
      if (state.wave === before.wave && state.stable === before.stable) return;
      const healthy = own.filter((member) => member.pinned === before.target && member.health?.state === "Available");
      assert.ok(healthy.length >= policy.waves[before.wave].minSucceeded, "a wave passed without health");
      assert.ok(own.every((member) => member.presence !== "Ready" || member.pinned === before.target));
      assert.ok(!isBad(state.stable));
    }

    world.edit(first);
    const pick = (number) => members[number % members.length];
    const actions = {
      step,
      report: (number) => world.report(pick(number)),
      reports: () => members.forEach(world.report),
      wait: (ms) => (world.now += ms),
      edit: world.edit,
      become(number, presence) {
        updating.delete(pick(number));
        world.become(pick(number), presence);
      },
      ask: world.ask,
    };
    for (const [kind, ...details] of happenings) actions[kind](...details);

    for (const member of members) world.become(member, "Ready");
    world.edit("good");
    if (world.rollout.state.paused) world.ask("resume");
    world.run(2 * members.length + 20);
    const { phase, target, stable } = world.rollout.state;
    assert.deepEqual([phase, stable, new Set(world.pins())], ["Settled", target, new Set([target])]);
  }

  const happenings = fc.array(events, { minLength: 60, maxLength: 200 });
  const property = fc.property(
    specs,
    fc.array(fc.nat(3), { maxLength: 12 }),
    fc.constantFrom("good", "bad"),
    happenings,
    check,
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
  for (const change of [
    "Progressing to Settled",
    "Progressing to Halted",
    "Progressing to RollingBack",
    "RollingBack to Settled",
  ])
    assert.ok(seen.has(change), `no run went from ${change}`);
});

test("an offline cluster blocks only minSucceeded, and is pinned to what the fleet settles on", () => {
  const world = createWorld({ waves: [wave({})] }, [0, 1, 1]);
  const [canary, , offline] = world.members;
  for (const member of [canary, offline]) world.become(member, "Away");
  world.edit("good");
  world.run(100);
  assert.deepEqual(world.pins(), ["good-0", "good-0", "good-0"]);
  world.become(canary, "Ready");
  world.run(10);
  assert.deepEqual(world.pins(), ["good-1", "good-1", "good-1"]);
});

test("a cluster that drops off while it updates keeps its place until the deadline, and is no failure", () => {
  const world = createWorld({ waves: [wave({ maxConcurrent: 1 })] }, [0, 0]);
  world.edit("good");
  world.become(world.step()[0], "Away");
  world.run(9, MINUTE);
  assert.deepEqual(world.pins(), ["good-1", "good-0"]);
  world.run(6, MINUTE);
  assert.deepEqual([world.rollout.state.stable, world.rollout.state.failed], ["good-1", []]);
});

test("a pod that is ready for a moment before it crashes doesn't pass the soak", () => {
  const world = createWorld({ waves: [wave({})] }, [0, 1]);
  world.edit("bad");
  const [canary] = world.step();
  for (const [ms, state] of [
    [1000, "Available"],
    [3000, "Degraded"],
    [11_000, "Available"],
    [12_000, "Degraded"],
    [22_000],
  ]) {
    world.now = ms;
    if (state) canary.health = { state, unavailableSince: ms, degradedSince: ms, reason: state, message: state };
    world.step();
    assert.equal(world.rollout.state.wave, 0);
  }
  assert.deepEqual(world.pins(), ["good-0", "good-0"]);
});

test("a cluster that never answers fails at the deadline", () => {
  const world = createWorld({ progressDeadline: "2m" }, [0]);
  world.edit("good");
  world.step();
  world.now = 2 * MINUTE - 1;
  assert.deepEqual(world.step(), []);
  world.now++;
  world.step();
  assert.deepEqual([world.pins(), world.rollout.state.failures[0].reason], [["good-0"], "ProgressDeadlineExceeded"]);
});

test("a cluster that waits for a confirmation holds its wave up, even while away, and never fails", () => {
  const world = createWorld({ waves: [wave({ maxConcurrent: 2 })] }, [0, 0, 1]);
  world.edit("good");
  const [asking] = world.step();
  asking.unconfirmed = true;
  asking.health = { state: "Progressing", unavailableSince: 0, degradedSince: 0, reason: "", message: "" };
  for (const presence of ["Ready", "Away"]) {
    world.become(asking, presence);
    world.run(5, 20 * MINUTE);
    assert.deepEqual([world.rollout.state.phase, world.pins()], ["Progressing", ["good-1", "good-1", "good-0"]]);
  }
  asking.unconfirmed = false;
  world.run(8);
  assert.equal(world.rollout.state.stable, "good-1");
});

test("the guard lets five or a third go, counts for ten minutes, and waits until it is told", () => {
  const names = (from, to) => Array.from({ length: to - from }, (_, index) => `c${from + index}`);
  const leave = (stored, from, to, total, now, confirmed = false) =>
    judge(stored, { unwanted: names(from, to), wanted: names(to, total) }, confirmed, now).next;
  const none = { batches: [], waiting: false };
  const cases = [
    [5, 5],
    [6, 6],
    [6, 18],
    [6, 17],
    [33, 100],
    [34, 100],
  ];
  assert.deepEqual(
    cases.map(([leaving, total]) => leave(none, 0, leaving, total, 0).waiting),
    [false, true, false, true, false, true],
  );
  const five = leave(none, 0, 5, 12, 0);
  assert.equal(leave(five, 5, 6, 12, 11 * MINUTE).waiting, false);
  const sixth = leave(five, 5, 6, 12, 9 * MINUTE);
  assert.deepEqual([sixth.waiting, leave(sixth, 5, 6, 12, 60 * MINUTE).waiting], [true, true]);
  const confirmed = leave(sixth, 5, 6, 12, 9 * MINUTE, true);
  assert.deepEqual([confirmed.waiting, leave(confirmed, 6, 7, 12, 9 * MINUTE).waiting], [false, false]);
  // Clusters that have got the addon back are guarded again.
  assert.equal(leave(leave(confirmed, 0, 0, 12, 9 * MINUTE), 0, 6, 12, 9 * MINUTE).waiting, true);
});
