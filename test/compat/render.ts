import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Manifest } from "../../shared/kube/objects.ts";
import type { Tools } from "./tools.ts";
import { helmArguments, type Version } from "./versions.ts";

/** CRDs are most of what there is to parse, and matter here only for their conversion webhooks. */
const isPlainDefinition = (text: string) =>
  /^kind: CustomResourceDefinition$/m.test(text) && !text.includes("clientConfig");

/** A version's objects and hooks. With `--dry-run=server`, as they would be on the cluster now. */
export async function render(tools: Tools, version: Version, flag: string): Promise<Manifest[]> {
  if ("objects" in version) return version.objects;
  // With a folder for its output, Helm doesn't demand that the cluster serves the chart's own kinds yet.
  const folder = tools.newFolder();
  const flags = [flag, "--include-crds", "--skip-tests", `--is-upgrade=${version.isUpgrade}`, `--output-dir=${folder}`];
  await tools.helm("template", ...helmArguments(version.entry, version.chart), ...flags);
  const documents = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name))
    .sort()
    .flatMap((path) => readFileSync(path, "utf8").split(/^---(?=\s|$)/m));
  return tools.parse(documents.filter((text) => !isPlainDefinition(text)));
}
