import { readdir, readFile } from "node:fs/promises";
import { join, relative } from "node:path";
import type { HelmWorkspace } from "../../../shared/helm.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { PlanError } from "../../addons/addon-type.ts";
import { objectId } from "../../applier/inventory.ts";
import { parseFiles } from "./documents.ts";
import { isHook } from "./hooks.ts";
import type { Rendering } from "./release.ts";
import { toYamlSafeJson, type ValuesFile } from "./values.ts";

export interface RenderRequest {
  archive: Buffer;
  name: string;
  namespace: string;
  isUpgrade: boolean;
  values: ValuesFile[];
  /** Injected as `spokewise.cluster`. None for a chart that doesn't ask for them, since it may print all its values. */
  facts?: object;
  /** The way to the cluster, for its capabilities and for `lookup`. Without one, Helm makes do with its defaults. */
  kubeconfig?: object;
}

const IN_CRDS_FOLDER = /^[^/]+(\/charts\/[^/]+)*\/crds\//;

export async function render(helm: HelmWorkspace, request: RenderRequest): Promise<Rendering> {
  const { archive, name, namespace, isUpgrade, values, facts, kubeconfig } = request;
  const valuesFlag = async ({ name: file, text }: ValuesFile) => `--values=${await helm.write(file, text)}`;
  const folder = join(helm.dir, "rendered");
  const command = [
    "template",
    "--include-crds",
    // Output to a folder also spares the check that the cluster serves each kind, which the chart's CRDs may bring.
    `--output-dir=${folder}`,
    `--namespace=${namespace}`,
    `--is-upgrade=${isUpgrade}`,
    ...(kubeconfig
      ? ["--dry-run=server", `--kubeconfig=${await helm.write("kubeconfig", JSON.stringify(kubeconfig))}`]
      : []),
    ...(await Promise.all(values.map(valuesFlag))),
  ];
  const operands = ["--", name, await helm.write("chart.tgz", archive)];
  const factsFile = facts && { name: "facts", text: toYamlSafeJson({ spokewise: { cluster: facts } }) };
  const injection = factsFile ? [await valuesFlag(factsFile)] : [];

  let { error } = await helm.run(...command, ...injection, ...operands);
  if (error && facts && /schema.*spokewise/.test(error)) ({ error } = await helm.run(...command, ...operands));
  if (error) {
    const message = error.replaceAll(`${helm.dir}/`, "").replace(/ Use --debug flag.*/, "");
    const aboutValues = /^(failed to parse values|values don't meet)/.test(message);
    throw new PlanError(aboutValues ? "ValuesInvalid" : "ChartCannotBeRendered", message);
  }

  const files = await readFolder(folder);
  const parsed = await parseFiles(helm, files);
  const from = (crds: boolean) => parsed.filter((_, index) => IN_CRDS_FOLDER.test(files[index]?.path ?? "") === crds);
  const templated = from(false).flat();
  const objects = templated.filter((object) => !isHook(object)).map((object) => withHelmMarks(object, request));
  const idOf = ({ apiVersion, kind, metadata }: Manifest) => objectId({ apiVersion, kind, ...metadata });
  const seen = new Set(objects.map(idOf));
  // Subcharts often bring the same CRDs. As in Helm, the first wins.
  const definitions = from(true)
    .flat()
    .filter((definition) => !seen.has(idOf(definition)) && seen.add(idOf(definition)));
  return { definitions, objects, hooks: templated.filter(isHook) };
}

async function readFolder(folder: string) {
  // A chart that renders nothing leaves no folder.
  const entries = await readdir(folder, { recursive: true, withFileTypes: true }).catch(
    (error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? [] : Promise.reject(error)),
  );
  const paths = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
  const files = [];
  for (const path of paths.sort()) files.push({ path: relative(folder, path), text: await readFile(path, "utf8") });
  return files;
}

/** As `helm install` sets them, so that Helm can take an orphaned release back. */
function withHelmMarks(object: Manifest, { name, namespace }: RenderRequest): Manifest {
  const labels = { ...object.metadata.labels, "app.kubernetes.io/managed-by": "Helm" };
  const release = { "meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace };
  const annotations = { ...object.metadata.annotations, ...release };
  return { ...object, metadata: { ...object.metadata, labels, annotations } };
}
