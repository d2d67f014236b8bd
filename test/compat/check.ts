// Takes one entry through its steps, on both clusters at once.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { errorMessage } from "../../shared/errors.ts";
import { findCondition } from "../../shared/kube/conditions.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import type { Observation } from "./by-design.ts";
import type { Clusters } from "./clusters.ts";
import { comparable, findDifferences, type Comparison, type Pair } from "./differences.ts";
import { waysOut } from "./egress.ts";
import type { Entry } from "./entries.ts";
import { findGenerated, NOTHING_GENERATED } from "./generated.ts";
import { findLeftovers } from "./leftovers.ts";
import { plainly } from "./plain.ts";
import { render } from "./render.ts";
import { throughSpokewise } from "./through-spokewise.ts";
import { toolsFor } from "./tools.ts";
import { firstVersion, nextVersion, type Version } from "./versions.ts";

export type Step = "install" | "upgrade" | "idle" | "removal";

export interface Result {
  name: string;
  /** The chart's. */
  version?: string;
  objects?: number;
  /** How many objects the upgrade added, changed or removed. */
  changed?: number;
  /** The plain tool's own upgrade failed, and passed with --force-conflicts. */
  forced?: { tool: string; error: string };
  /** A step that was not reached is missing. With a `failure`, the clusters were not compared. */
  steps: Partial<Record<Step, { observations: Observation[]; failure?: string }>>;
}

export interface CheckOptions {
  idleMs: number;
  /** Called as a step begins. */
  onStep?(name: string, step: Step, clusters: Clusters): unknown;
}

/** Ends a step. `summary` goes into the table. */
class StepFailure extends Error {
  summary: string;
  lines: string[];
  constructor(summary: string, lines: string[]) {
    super(summary);
    this.summary = summary;
    this.lines = lines;
  }
}

const toolOf = ({ charts }: Entry) => (charts.length > 0 ? "Helm" : "kubectl");
/** Without the command line, which is all temporary paths. */
const lastWords = (error: unknown) =>
  errorMessage(error)
    .replace(/^`.*` failed \(\w+\):\n/, "")
    .replaceAll(/^level=WARN .*/gm, "")
    .replaceAll(/\s+/g, " ")
    .trim();
const failedBy = (who: string) => (error: unknown) => {
  throw new StepFailure(`${who} failed`, [`${who}: ${lastWords(error)}`]);
};

function openBench(clusters: Clusters) {
  const dir = mkdtempSync(join(clusters.fleet.dir, "entry-"));
  const [spokeTools, tools] = [toolsFor(clusters.spoke.cluster, dir), toolsFor(clusters.plain.cluster, dir)];
  const spokewise = throughSpokewise(clusters.fleet, tools.newFolder);
  /** Every object that has been sent to the clusters, newest first. */
  const wanted: Manifest[] = [];
  const forced: string[] = [];
  return { clusters, spokeTools, tools, spokewise, plain: plainly(tools), wanted, forced };
}
type Bench = ReturnType<typeof openBench>;

async function onBoth({ clusters }: Bench, entry: Entry, work: Record<keyof Pair, Promise<unknown>>) {
  const outcomes = await Promise.allSettled([
    work.spoke.catch(failedBy("Spokewise")).finally(clusters.spoke.settle),
    work.plain.catch(failedBy(toolOf(entry))).finally(clusters.plain.settle),
  ]);
  const failures = outcomes.flatMap(({ reason }) => reason ?? []);
  if (failures.length === 1) throw failures[0];
  if (failures.length === 2)
    throw new StepFailure(
      "Both failed",
      failures.flatMap((each) => each.lines ?? each.message),
    );
}

/** A conflict with a controller over a field is noted, and then overruled, so that there is something to compare. */
async function applyPlainly({ clusters, plain, forced }: Bench, version: Version): Promise<void> {
  try {
    await plain.apply(version);
  } catch (error) {
    if (!version.isUpgrade || !/Apply failed with \d+ conflict/.test(errorMessage(error))) throw error;
    // Its hooks will run again.
    await clusters.plain.look();
    await plain.apply(version, "--force-conflicts");
    forced.push(lastWords(error));
  }
}

/** Refuses a version that would have an API server dial out. A chart may render otherwise on each cluster. */
async function apply(bench: Bench, version: Version): Promise<void> {
  const [onPlain, onSpoke] = await Promise.all([
    render(bench.tools, version, "--dry-run=server").catch(failedBy(toolOf(version.entry))),
    // The agent then can't render it either, and says so itself.
    render(bench.spokeTools, version, "--dry-run=server").catch(() => []),
  ]);
  const ways = waysOut([...onPlain, ...onSpoke, ...bench.wanted]);
  if (ways.length > 0) throw new StepFailure("Refused", ways);
  bench.wanted.unshift(...onPlain, ...onSpoke);
  await onBoth(bench, version.entry, { spoke: bench.spokewise.apply(version), plain: applyPlainly(bench, version) });
}

async function look({ clusters }: Bench): Promise<{ objects: Pair; runs: Pair }> {
  const [spoke, plain] = await Promise.all([clusters.spoke.look(), clusters.plain.look()]);
  return { objects: { spoke: spoke.objects, plain: plain.objects }, runs: { spoke: spoke.runs, plain: plain.runs } };
}

function countChanges(before: Pair, after: Pair): number {
  const [old, now] = [before, after].map(({ plain }) => comparable(plain, NOTHING_GENERATED));
  return [...new Set([...old.keys(), ...now.keys()])].filter((key) => !isDeepStrictEqual(old.get(key), now.get(key)))
    .length;
}

/** What the agent and the hub write while nothing changes, and what a fight that has ended leaves in the status. */
async function idle(
  { clusters, spokewise }: Bench,
  name: string,
  pass: () => Promise<unknown>,
): Promise<Observation[]> {
  const audits = [clusters.spoke.audit, clusters.hubAudit];
  const starts = audits.map((audit) => audit.writes().length);
  await pass();
  const writes = audits
    .flatMap((audit, index) => audit.writes().slice(starts[index]))
    .filter(({ user }) => user.startsWith("system:serviceaccount:spokewise-"));
  const status = await spokewise.statusOf(name);
  const applied = findCondition({ status }, "Applied");
  return [
    ...[...Map.groupBy(writes, ({ what }) => what)].map(([what, all]) => `${all.length} × ${what}`),
    ...(status?.foreignFields ?? []).map(
      ({ object, field, manager, state }) => `${object}: ${field} (${state}, ${manager})`,
    ),
    ...(applied?.status === "True" ? [] : [`Not applied: ${applied?.reason}: ${applied?.message}`]),
  ].map((text) => ({ text }));
}

/** `chain` is the entry, after those that it needs. */
export async function checkEntry(
  clusters: Clusters,
  chain: Entry[],
  { idleMs, onStep }: CheckOptions,
): Promise<Result> {
  const entry = chain.at(-1);
  const { name } = entry;
  const bench = openBench(clusters);
  const { tools, wanted } = bench;
  const result: Result = { name, steps: {} };
  let version: Version, previous: Pair;
  let generated = NOTHING_GENERATED;

  async function step(id: Step, work: () => Promise<Observation[]>): Promise<boolean> {
    result.steps[id] = await work().then(
      (observations) => ({ observations }),
      (error) => ({
        failure: error.summary ?? "Not run",
        observations: (error.lines ?? [lastWords(error)]).map((text) => ({ text })),
      }),
    );
    return !result.steps[id].failure;
  }

  /** Looks for generated values only if there is something to explain, since that takes a second or two. */
  async function compare(find: (comparison: Comparison) => Observation[] = findDifferences): Promise<Observation[]> {
    const { objects, runs } = await look(bench);
    const common = () => ({ wanted, generated, tool: toolOf(entry) });
    const observe = () => [
      ...find({ ...common(), now: objects, before: previous }),
      ...findDifferences({ ...common(), now: runs }),
    ];
    if (observe().some(({ byDesign }) => !byDesign)) {
      const { gitVersion } = await clusters.plain.cluster.kube.call({ method: "GET", path: "/version" });
      const more = await findGenerated(tools, version, gitVersion);
      generated = { fields: generated.fields.union(more.fields), names: [...generated.names, ...more.names] };
    }
    const observations = observe();
    previous = objects;
    return observations;
  }

  const isInstalled = await step("install", async () => {
    await onStep?.(name, "install", clusters);
    for (const need of chain.slice(0, -1)) await apply(bench, await firstVersion(tools, need));
    version = await firstVersion(tools, entry);
    result.version = version.chart?.version;
    const { objects: before } = await look(bench);
    await apply(bench, version);
    const observations = await compare();
    result.objects = countChanges(before, previous);
    return observations;
  });
  if (!isInstalled) return result;

  const isUpgraded = await step("upgrade", async () => {
    await onStep?.(name, "upgrade", clusters);
    const before = previous;
    version = await nextVersion(tools, version);
    await apply(bench, version);
    const observations = await compare();
    result.changed = countChanges(before, previous);
    if (bench.forced[0]) result.forced = { tool: toolOf(entry), error: bench.forced[0] };
    return result.changed > 0 ? observations : [...observations, { text: "The upgrade changes no object" }];
  });
  await step("idle", () => idle(bench, name, () => Promise.all([onStep?.(name, "idle", clusters), sleep(idleMs)])));
  await step("removal", async () => {
    await onStep?.(name, "removal", clusters);
    // The hooks of a failed upgrade are not the removal's.
    if (!isUpgraded) await look(bench);
    await onBoth(bench, entry, { spoke: bench.spokewise.remove(version), plain: bench.plain.remove(version) });
    return compare((comparison) => findLeftovers(name, comparison));
  });
  return result;
}
