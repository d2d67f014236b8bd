// What a folder of charts and bundles holds.
import { existsSync, globSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, extname, join } from "node:path";

export interface Entry {
  /** Of the Addon and the release. */
  name: string;
  /** Archives or unpacked charts. A second one is the upgrade. A bundle has none. */
  charts: string[];
  manifests: string[];
  values?: string;
  upgradeValues?: string;
  namespace: string;
  /** Entries to install first. */
  needs: string[];
}

const MANIFEST = /\.(ya?ml|json)$/;
const isChartFolder = (path: string) => existsSync(join(path, "Chart.yaml"));
const isChart = (path: string) => path.endsWith(".tgz") || isChartFolder(path);
const toName = (text: string) => (text.toLowerCase().match(/[a-z0-9]+/g) ?? ["addon"]).join("-");

/** In the order of their versions, where names have one. */
function pathsIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => !name.startsWith("."));
  return names.sort(new Intl.Collator("en", { numeric: true }).compare).map((name) => join(folder, name));
}

function nameOf(path: string): string {
  if (statSync(path).isDirectory()) return toName(basename(path));
  return toName(basename(path, extname(path)).replace(/-v?\d+\.\d+.*/, ""));
}

function readEntry(name: string, paths: string[]): Entry {
  const entry = { name, charts: [], manifests: [], namespace: name, needs: [] };
  if (paths.every((path) => path.endsWith(".tgz"))) return { ...entry, charts: paths };
  if (paths.length > 1) throw new Error(`${paths.join(" and ")} would both be named ${name}. Rename one`);
  const [path] = paths;
  if (!statSync(path).isDirectory()) return { ...entry, manifests: [path] };

  const read = (file: string) => (existsSync(join(path, file)) ? readFileSync(join(path, file), "utf8") : undefined);
  const charts = isChartFolder(path) ? [path] : pathsIn(path).filter(isChart);
  const files = charts.length > 0 ? [] : globSync("**/*", { cwd: path }).filter((file) => MANIFEST.test(file));
  return {
    name,
    charts,
    manifests: files.sort().map((file) => join(path, file)),
    values: isChartFolder(path) ? undefined : read("values.yaml"),
    upgradeValues: read("upgrade-values.yaml"),
    namespace: read("namespace")?.trim() || name,
    needs: read("needs")?.match(/[^\s,]+/g) ?? [],
  };
}

export function readEntries(folder: string): Entry[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new Error(`${folder} is not a folder`);
  if (isChartFolder(folder)) throw new Error(`${folder} is a chart. Name the folder that holds it`);
  const paths = pathsIn(folder).filter((path) => isChart(path) || MANIFEST.test(path) || statSync(path).isDirectory());
  const entries = [...Map.groupBy(paths, nameOf)]
    .map(([name, group]) => readEntry(name, group))
    .filter(({ charts, manifests }) => charts.length + manifests.length > 0);
  if (entries.length === 0) throw new Error(`${folder} holds no chart and no manifest`);
  const crowded = entries.find(({ charts }) => charts.length > 2);
  if (crowded) throw new Error(`${crowded.name} has more than two charts. Keep one to install and one to upgrade to`);
  return entries;
}

/** The entry, after all that it needs, in the order of installation. */
export function withNeeds(entries: Entry[], name: string, neededBy: string[] = []): Entry[] {
  if (neededBy.includes(name)) throw new Error(`Entries need each other: ${[...neededBy, name].join(", ")}`);
  const entry = entries.find((each) => each.name === name);
  if (!entry) {
    const asker = neededBy.length > 0 ? `, which ${neededBy.at(-1)} needs` : "";
    throw new Error(`There is no entry ${name}${asker}. There are: ${entries.map((each) => each.name).join(", ")}`);
  }
  return [...new Set([...entry.needs.flatMap((need) => withNeeds(entries, need, [...neededBy, name])), entry])];
}
