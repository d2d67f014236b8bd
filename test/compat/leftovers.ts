import { AGENT_NAMESPACE } from "../../shared/names.ts";
import { explainLeftover, explainRemoval, type Observation } from "./by-design.ts";
import { comparable, type Comparison } from "./differences.ts";

/** What only one of the clusters holds after the removal of `addon`. */
export function findLeftovers(addon: string, { now, generated, tool }: Comparison): Observation[] {
  const [spoke, plain] = [comparable(now.spoke, generated), comparable(now.plain, generated)];
  const records = [...now.spoke].filter(
    ([, { metadata }]) => metadata.namespace === AGENT_NAMESPACE && metadata.name.split(".").includes(addon),
  );
  return [
    ...[...spoke, ...records]
      .filter(([key]) => !plain.has(key))
      .map(([key, object]) => ({ text: `${key}: left only by Spokewise`, byDesign: explainLeftover(object) })),
    ...[...plain]
      .filter(([key]) => !spoke.has(key))
      .map(([key, object]) => ({ text: `${key}: left only by ${tool}`, byDesign: explainRemoval(object) })),
  ];
}
