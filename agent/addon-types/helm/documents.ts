import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { digest } from "../../../shared/hash.ts";
import type { HelmWorkspace } from "../../../shared/helm.ts";
import { depthFlaw } from "../../../shared/json.ts";
import type { Manifest } from "../../../shared/kube/objects.ts";
import { shieldLongIntegers } from "./long-integers.ts";

export interface YamlFile {
  path: string;
  text: string;
}

const CONVERTER = {
  "Chart.yaml": "{ apiVersion: v2, name: converter, version: 1.0.0 }",
  // Helm prints notes as they are. It would take longer to split and parse a manifest than to do the work.
  "templates/NOTES.txt": '{{ range splitList " " .Values.yaml }}- {{ b64dec . | fromYaml | toJson }}\n{{ end }}',
};

/**
 * The objects in each file. Helm does the parsing: YAML libraries differ on scalars such as `12:30`, `e5` or `0o17`,
 * and a chart is written for Helm's. It also keeps megabytes of YAML off the agent's one thread.
 */
export async function parseFiles(helm: HelmWorkspace, files: YamlFile[]): Promise<Manifest[][]> {
  const documents = files.map(({ text }) =>
    text
      .replace(/^\uFEFF/, "")
      .split(/^---(?=\s|$)/m)
      .map(shieldLongIntegers),
  );
  await mkdir(join(helm.dir, "converter", "templates"), { recursive: true });
  for (const [name, content] of Object.entries(CONVERTER)) await helm.write(join("converter", name), content);
  const encoded = documents.flat().map(({ yaml }) => Buffer.from(yaml).toString("base64"));
  await helm.write("documents", encoded.join(" "));
  // Unlike `template`, this prints the notes. It reaches for no cluster.
  const { output, error } = await helm.run(
    "install",
    "json",
    "./converter",
    "--dry-run=client",
    "--set-file=yaml=documents",
  );
  if (error) throw new Error(error);
  const parsed = output
    .split("\n")
    .filter((line) => line.startsWith("- "))
    .map((line): unknown => JSON.parse(line.slice(2)));
  return files.map(({ path }, index) =>
    (documents[index] ?? []).flatMap(({ restore }) => {
      const document = parsed.shift();
      const flaw = depthFlaw(document, path);
      if (flaw) throw new Error(flaw);
      return objectsIn(restore(document), path);
    }),
  );
}

interface Document {
  Error?: string;
  apiVersion?: string;
  kind?: string;
  metadata?: { name?: unknown; generateName?: string };
  items?: unknown[] | null;
}

function objectsIn(document: unknown, path: string): Manifest[] {
  if (Object.keys(document ?? {}).length === 0) return [];
  const { Error: flaw, apiVersion, kind, metadata, items } = document as Document;
  if (flaw && !kind) throw new Error(`${path}: ${flaw}`);
  if (kind?.endsWith("List") && items !== undefined) return (items ?? []).flatMap((item) => objectsIn(item, path));
  // An apply can't have the server make up a name.
  const name = metadata?.name ?? (metadata?.generateName && metadata.generateName + digest(path).slice(0, 5));
  if (!apiVersion || !kind || typeof name !== "string")
    throw new Error(`${path}: an object needs an apiVersion, a kind and a metadata.name`);
  return [{ ...(document as Manifest), metadata: { ...metadata, name } }];
}
