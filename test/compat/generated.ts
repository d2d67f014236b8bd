// What differs by nature between two installs: what a chart makes up, and what an API server hands out.
import { setTimeout as sleep } from "node:timers/promises";
import type { Manifest } from "../../shared/kube/objects.ts";
import { differingPaths, fieldName, valueAt, type Path } from "./fields.ts";
import { render } from "./render.ts";
import type { Tools } from "./tools.ts";
import type { Version } from "./versions.ts";

export interface Generated {
  /** By `fieldId`. */
  fields: Set<string>;
  /** The lasting part of each name that has a random end. */
  names: { kind: string; prefix: string; length: number }[];
}

export const NOTHING_GENERATED: Generated = { fields: new Set(), names: [] };

/** Without the namespace, which a chart may leave to Helm. */
export const fieldId = ({ kind, metadata }: Manifest, path: Path) => `${kind} ${metadata.name} ${fieldName(path)}`;

/** The same name in every install. */
export function lastingName(
  { kind, metadata: { name, generateName } }: Manifest,
  { names }: Pick<Generated, "names">,
): string {
  const random = names.find(
    (each) => each.kind === kind && each.length === name?.length && name.startsWith(each.prefix),
  );
  const prefix = generateName ?? random?.prefix;
  return prefix === undefined ? name : `${prefix}*`;
}

/** Renders twice, with no cluster, so that `lookup` finds no earlier password. */
export async function findGenerated(tools: Tools, version: Version, kubernetesVersion: string): Promise<Generated> {
  if ("objects" in version) return NOTHING_GENERATED;
  // A chart that can't do without a cluster has all its differences reported.
  const once = () => render(tools, version, `--kube-version=${kubernetesVersion}`).catch(() => []);
  // A second apart, for charts that print the time.
  const [first, second] = await Promise.all([once(), sleep(1100).then(once)]);
  const pairs = first.length === second.length ? first.map((object, index) => [object, second[index]]) : [];

  const names = pairs
    .filter(([one, other]) => one.metadata.name !== other.metadata.name)
    .map(
      ([
        {
          kind,
          metadata: { name },
        },
        other,
      ]) => {
        const shared = name.slice(
          0,
          name.split("").findIndex((letter, index) => letter !== other.metadata.name[index]),
        );
        return { kind, prefix: shared.replace(/[^-.]*$/, ""), length: name.length };
      },
    );
  const fields = pairs.flatMap(([one, other]) => {
    const named = { ...one, metadata: { name: lastingName(one, { names }) } };
    const stored = ([top, ...rest]: Path) => [top === "stringData" ? "data" : top, ...rest];
    return differingPaths(one, other).map((path) => fieldId(named, stored(path)));
  });
  return { fields: new Set(fields), names };
}

/** Whether the cluster chose this field's value. `wanted` is what was sent to it. */
export function isAllocated(object: Manifest, path: Path, wanted: Manifest[]): boolean {
  const field = fieldName(path);
  if (/^metadata\.(uid|ownerReferences\[\d+\]\.uid)$/.test(field)) return true;
  if (object.type === "kubernetes.io/service-account-token") return /^data\b|service-account\.uid/.test(field);
  if (object.kind !== "Service" || !/^spec\.(clusterIP|healthCheckNodePort|ports\[\d+\]\.nodePort)/.test(field))
    return false;
  const sent = wanted.find(({ kind, metadata }) => kind === "Service" && metadata.name === object.metadata.name);
  return !valueAt(sent, field.startsWith("spec.clusterIP") ? ["spec", "clusterIP"] : path);
}
