import { AGENT_NAMESPACE } from "../../shared/names.ts";
import { explainLeftover, explainRemoval, type Observation } from "./by-design.ts";
import { comparable, type Comparison, type Pair } from "./differences.ts";

/** What only one of the clusters holds after the removal of `addon`. */
export function findLeftovers(addon: string, { now, before, generated, tool }: Comparison): Observation[] {
  const spoke = comparable(now.spoke, generated);
  // Helm doesn't wait for what it deletes to go. The agent must.
  const plain = new Map([...comparable(now.plain, generated)].filter(([, { metadata }]) => !metadata.beingDeleted));
  const records = [...now.spoke].filter(
    ([, { metadata }]) => metadata.namespace === AGENT_NAMESPACE && metadata.name.split(".").includes(addon),
  );
  // Kubernetes' controller may write an aggregated role back, bare, as its parts go. That is down to timing.
  const isWrittenBack = (key: string, side: keyof Pair) =>
    before?.[side].get(key)?.aggregationRule !== undefined && !now[side].get(key)?.aggregationRule;

  const ours = [...spoke, ...records].flatMap(([key, object]) => {
    if (isWrittenBack(key, "spoke")) return [{ text: `${key}: written back after Spokewise deleted it` }];
    return plain.has(key) ? [] : [{ text: `${key}: left only by Spokewise`, byDesign: explainLeftover(object) }];
  });
  const theirs = [...plain]
    .filter(([key]) => !spoke.has(key))
    .map(([key, object]) => ({
      text: `${key}: left only by ${tool}`,
      byDesign: explainRemoval(object, isWrittenBack(key, "plain")),
    }));
  return [...ours, ...theirs];
}
