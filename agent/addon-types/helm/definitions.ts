import type { Manifest } from "../../../shared/kube/objects.ts";
import type { Discovery } from "../../applier/discovery.ts";

interface DefinitionSpec {
  group?: string;
  names?: { kind?: string };
  versions?: { name: string; served?: boolean }[];
}

/** Whether the cluster serves the kind of each of these CRDs. */
export async function areServed(discovery: Discovery, definitions: Manifest[]): Promise<boolean> {
  for (const { spec } of definitions) {
    const { group, names, versions = [] } = (spec ?? {}) as DefinitionSpec;
    // Any version will do: a CRD that is someone else's may never have the chart's.
    const served = versions.find((version) => version.served);
    if (served && !(await discovery.findInAnyVersion(`${group}/${served.name}`, names?.kind ?? ""))) return false;
  }
  return true;
}
