// The scripts of package.json: `node task.js NAME [ARGUMENT...]`.
import { availableParallelism } from "node:os";
import path from "node:path";
import { writeAppFolder } from "../bundle-app.js";
import { ensureBundles } from "../bundle.js";
import { ensureDependencies } from "./dependencies.js";
import { exitWith, handOver } from "./hand-over.js";
import { packageRoot } from "./package-root.js";
import { progress } from "./progress.js";
import { pathWith } from "./search-path.js";
import { clusterTools, planTests } from "./test-plan.js";
import { ensureTools } from "./tools.js";

/** @typedef {import("./run.js").Command} Command */

/** @type {Record<string, (args: string[]) => Promise<number>>} */
const tasks = {
  build,
  test,
  lint: () => runInTurn([["oxlint"], ["oxfmt", "--check"], ["tsc"], ["tsc", "--project", "hub/cli/dashboard/page"]]),
  format: (args) => runInTurn([["oxfmt", ...args]]),
  generate: () =>
    runInTurn([
      ["node", "proto/generate.ts"],
      ["node", "deploy/generate-crds.ts"],
      ["node", "deploy/generate-values-schemas.ts"],
      ["node", "hub/cli/reference/generate.ts"],
    ]),
  bench: (args) => runOnClusters(["node", "test/bench/main.ts", ...args]),
  chaos: (args) => runOnClusters(["node", "test/chaos/main.ts", ...args]),
  compat: (args) => runOnClusters(["node", "test/compat/main.ts", ...args]),
};

await exitWith(async () => {
  const [name = "", ...args] = process.argv.slice(2);
  const task = tasks[name];
  if (!task) throw new Error(`No task "${name}". Choose one of ${Object.keys(tasks).join(", ")}.`);
  // npm builds while it installs from Git, which must need no more than the Node.js that runs npm.
  const { node } = task === build ? { node: process.execPath } : await ensureTools(["node"]);
  await ensureDependencies(node);
  return task(args);
});

/** @param {string[]} args Optionally, a folder to fill with the image's /app. */
async function build([appFolder]) {
  await ensureBundles();
  if (appFolder) await writeAppFolder(appFolder);
  return 0;
}

/** @param {string[]} args Test files or folders, and flags for Node's test runner in the form `--flag=value`. */
async function test(args) {
  const flags = args.filter((arg) => arg.startsWith("-"));
  const targets = args.filter((arg) => !arg.startsWith("-")).map((target) => path.resolve(target));
  const plan = planTests(packageRoot, targets);
  const isRoot = process.platform === "linux" && process.getuid?.() === 0;
  const leftOut = plan.filter(({ needsRoot }) => needsRoot && !isRoot);
  for (const { folder } of leftOut) {
    if (process.env.CI === "true") throw new Error(`${folder} needs root on Linux, and CI may not leave it out.`);
    progress(`leaving out ${folder}, which needs root on Linux`);
  }

  // The suites with clusters run side by side, since each spends much of its time waiting.
  for (const startsClusters of [false, true]) {
    const suites = plan.filter((suite) => suite.startsClusters === startsClusters && !leftOut.includes(suite));
    if (startsClusters && suites.length > 0) await ensureBundles();
    const concurrency = `--test-concurrency=${startsClusters ? 1 : availableParallelism()}`;
    const exitCodes = await Promise.all(
      suites.map(({ files, tools }) => runInTurn([["node", "--test", concurrency, ...flags, ...files]], tools)),
    );
    const failure = exitCodes.find((exitCode) => exitCode !== 0);
    if (failure) return failure;
  }
  return 0;
}

/** @param {Command} command */
async function runOnClusters(command) {
  await ensureBundles();
  return runInTurn([command], clusterTools);
}

/**
 * Runs commands until one fails, with Node 24, the npm packages' programs and `tools` on PATH.
 * @param {Command[]} commands
 * @param {import("./catalog.js").ToolName[]} [tools]
 */
async function runInTurn(commands, tools = []) {
  const programs = Object.values(await ensureTools(["node", ...tools]));
  const PATH = [path.join(packageRoot, "node_modules", ".bin"), pathWith(programs)].join(path.delimiter);
  for (const command of commands) {
    const exitCode = await handOver(command, { cwd: packageRoot, env: { PATH } });
    if (exitCode !== 0) return exitCode;
  }
  return 0;
}
