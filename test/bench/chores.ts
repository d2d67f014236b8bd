// npm run bench -- chores --agents N: what an operator does to a whole fleet, other than changing an Addon.
import { statSync } from "node:fs";
import pMap from "p-map";
import pRetry from "p-retry";
import { createDownloader } from "../../agent/addon-types/helm/download.ts";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { encodeSecretData, secrets } from "../../shared/kube/resources.ts";
import { CONFIRM_REMOVAL_ANNOTATION, SECRETS_NAMESPACE } from "../../shared/names.ts";
import { largeChartFiles, LOGIN, packChart, startRepository } from "../support/charts.ts";
import { addon, manifestsAddon } from "../support/objects.ts";
import { configMapsOf } from "./comparison/objects.ts";
import { patiently, show, startCrowd } from "./fleet/crowd.ts";
import { millisecondsOf, quantile, rounded } from "./support/figures.ts";
import { readSettings } from "./support/settings.ts";

const { agents: count } = readSettings({ agents: 1000 });

await using cleanup = new AsyncDisposableStack();
const { fleet, agents, join, step, untilStored } = await startCrowd(cleanup);
const { kube } = fleet.hub;
const repository = cleanup.adopt(await startRepository(fleet.dir), (running) => void running.stop());
const confirmed = { metadata: { annotations: { [CONFIRM_REMOVAL_ANNOTATION]: "true" } } };

const onEachCluster = (work) => pMap(agents, ({ cluster }) => work({ name: cluster }), { concurrency: 32 });
const holders = (name) => agents.filter((agent) => agent.addons.has(name)).length;
const plain = (name, spec?) => manifestsAddon(name, configMapsOf({ name, value: "first" }, "default"), spec);

let downloadsFailed = 0;
/** A chart is fetched by the agent's own downloader, and reported once it has all arrived. */
function onDesired({ addon: name, payload }, agent) {
  const { chart } = JSON.parse(Buffer.from(payload).toString());
  if (!chart) return undefined;
  const download = createDownloader({ name, hub: agent });
  return pRetry(() => download(chart, new AbortController().signal), {
    onFailedAttempt: () => {
      downloadsFailed++;
    },
  });
}

async function command(...words) {
  const times = [];
  while (times.length < 5) times.push(await millisecondsOf(() => fleet.spokewise(...words)));
  show(`spokewise ${words.join(" ")}, p50`, quantile(times, 0.5) / 1000, "s");
}

await step(`${count} clusters join at once`, () => join(count, { onDesired }));
await kube.create(addons, plain("everywhere"));
await untilStored("everywhere");
await command("--version");
await command("status");
await command("status", "cluster-0");

await kube.create(addons, plain("labelled", { clusterSelector: { matchLabels: { tier: "new" } } }));
await step("Every cluster is relabelled, and gains an addon", async () => {
  await onEachCluster((cluster) => kube.patch(spokeClusters, cluster, { metadata: { labels: { tier: "new" } } }));
  await untilStored("labelled");
});

const archive = await packChart(fleet.dir, "large", "1.0.0", largeChartFiles());
const chart = { ...(await repository.publish(archive)), secretRef: { name: "login" } };
await kube.create(secrets, {
  metadata: { name: "login", namespace: SECRETS_NAMESPACE },
  data: encodeSecretData(LOGIN),
});
await step(`A chart of ${rounded(statSync(archive).size / 2 ** 20)} MiB reaches every agent`, async () => {
  await kube.create(addons, addon("large", { helm: { chart } }));
  await untilStored("large");
});
show("… with downloads that had to go on after a failure", downloadsFailed, "");

await step("An Addon of 1 MiB reaches every agent", async () => {
  const objects = configMapsOf({ name: "heavy", count: 900, value: "first" }, "default");
  await kube.create(addons, manifestsAddon("heavy", objects));
  await untilStored("heavy");
});

await step("An Addon is deleted from every cluster", async () => {
  await kube.patch(addons, { name: "labelled" }, confirmed);
  await kube.delete(addons, { name: "labelled" });
  await patiently("the Addon to go", async () => !(await kube.get(addons, { name: "labelled" })));
});
if (holders("labelled") > 0) throw new Error(`${holders("labelled")} agents still hold the deleted addon`);

await step("Every cluster is unenrolled, with three addons each", async () => {
  await onEachCluster((cluster) => kube.patch(spokeClusters, cluster, confirmed));
  await onEachCluster((cluster) => kube.delete(spokeClusters, cluster));
  await patiently("the clusters to go", async () => {
    const { value: page } = await kube.pages(spokeClusters, { metadataOnly: true }, 1).next();
    return page.items.length === 0;
  });
});
if (holders("everywhere") > 0) throw new Error(`${holders("everywhere")} unenrolled agents still hold an addon`);
