// The two versions of an entry: the one to install, and the one to upgrade to.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse, stringify } from "yaml";
import { run } from "../../deploy/launcher/run.js";
import type { Manifest } from "../../shared/kube/objects.ts";
import type { Entry } from "./entries.ts";
import type { Tools } from "./tools.ts";

export interface Chart {
  archive: string;
  name: string;
  version: string;
  /** Files, of which later ones win. */
  values: string[];
}

export type Version = { entry: Entry; isUpgrade: boolean } & ({ chart: Chart } | { objects: Manifest[] });

const UPGRADED = { "compat.example/upgraded": "true" };
/** Not Jobs, whose template kubectl can't change. */
const ROLLING_KINDS = ["Deployment", "DaemonSet", "StatefulSet", "CronJob"];

const onlyPathIn = (folder: string) => join(folder, readdirSync(folder)[0]);
const raise = (version: string | number) =>
  `${version}`.replace(/\d+(?=[-+]|$)/, (number) => String(Number(number) + 1));

async function readChart(tools: Tools, source: string, values: string[]): Promise<Chart> {
  let archive = source;
  if (!source.endsWith(".tgz")) {
    const folder = tools.newFolder();
    await tools.helm("package", source, `--destination=${folder}`);
    archive = onlyPathIn(folder);
  }
  const { name, version } = parse(await tools.helm("show", "chart", archive), { schema: "failsafe" });
  return { archive, name, version, values };
}

/** Most charts put their versions into labels and image tags. For those that don't, it gains a ConfigMap. */
async function raiseChart(tools: Tools, chart: Chart): Promise<Chart> {
  const unpacked = tools.newFolder();
  await run(["tar", "-xzf", chart.archive, "-C", unpacked]);
  const folder = onlyPathIn(unpacked);
  const metadata = parse(readFileSync(join(folder, "Chart.yaml"), "utf8"));
  const version = raise(chart.version);
  const appVersion = metadata.appVersion && raise(metadata.appVersion);
  writeFileSync(join(folder, "Chart.yaml"), stringify({ ...metadata, version, appVersion }));
  mkdirSync(join(folder, "templates"), { recursive: true });
  const added = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "compat-upgraded" } };
  writeFileSync(join(folder, "templates", "compat-upgraded.yaml"), stringify(added));
  const archive = join(tools.newFolder(), "chart.tgz");
  await run(["tar", "-czf", archive, "-C", unpacked, ...readdirSync(unpacked)]);
  return { ...chart, archive, version };
}

function markUpgraded(original: Manifest): Manifest {
  const object = structuredClone(original);
  object.metadata.labels = { ...object.metadata.labels, ...UPGRADED };
  const template = ROLLING_KINDS.includes(object.kind) && (object.spec?.jobTemplate ?? object).spec?.template;
  if (template)
    template.metadata = { ...template.metadata, annotations: { ...template.metadata?.annotations, ...UPGRADED } };
  return object;
}

function valuesFile(tools: Tools, text: string | undefined): string[] {
  if (text === undefined) return [];
  const file = join(tools.newFolder(), "values.yaml");
  writeFileSync(file, text);
  return [file];
}

export async function firstVersion(tools: Tools, entry: Entry): Promise<Version> {
  const [source] = entry.charts;
  if (source)
    return { entry, isUpgrade: false, chart: await readChart(tools, source, valuesFile(tools, entry.values)) };
  const objects = await tools.parse(entry.manifests.map((file) => readFileSync(file, "utf8")));
  return { entry, isUpgrade: false, objects };
}

export async function nextVersion(tools: Tools, first: Version): Promise<Version> {
  const next = { entry: first.entry, isUpgrade: true };
  if ("objects" in first) return { ...next, objects: first.objects.map(markUpgraded) };
  const { charts, upgradeValues } = first.entry;
  const values = [...first.chart.values, ...valuesFile(tools, upgradeValues)];
  if (charts[1]) return { ...next, chart: await readChart(tools, charts[1], values) };
  return { ...next, chart: upgradeValues ? { ...first.chart, values } : await raiseChart(tools, first.chart) };
}

/** What `helm install`, `upgrade` and `template` all take. */
export const helmArguments = ({ name, namespace }: Entry, { archive, values }: Chart) => [
  name,
  archive,
  `--namespace=${namespace}`,
  ...values.map((file) => `--values=${file}`),
];
