import type { Allowlist, CollectGroup } from "../../../../shared/api/addon-types/metrics-allowlist.ts";
import { parseDuration } from "../../../../shared/duration.ts";
import type { Selection } from "../collector-contract.ts";
import { nameMatcher, toSelector } from "../selectors.ts";

type Choice = Pick<Allowlist, "names" | "matches">;

const isRemoval = (entry: string) => entry.startsWith("-");

/** Older lists escape every quote. Where one is not escaped, the others are meant as they stand. */
function withoutLegacyEscapes(text: string): string {
  return /(?<!\\)"/.test(text) ? text : text.replaceAll('\\"', '"');
}

/** The selectors that a list adds and removes. Throws on a malformed one. */
function changesOf({ names = [], matches = [] }: Choice, namespace?: string) {
  const all = [
    ...names.map((entry) => ({ entry, toMatchers: nameMatcher })),
    ...matches.map((entry) => ({ entry, toMatchers: withoutLegacyEscapes })),
  ];
  const [added, removed] = [new Set<string>(), new Set<string>()];
  for (const { entry, toMatchers } of all) {
    (isRemoval(entry) ? removed : added).add(toSelector(toMatchers(entry.replace(/^-/, "")), namespace));
  }
  return { added, removed };
}

/** What one list selects by itself, in one namespace if that is given. */
export function selectorsOf(list: Choice, namespace?: string): string[] {
  const { added, removed } = changesOf(list, namespace);
  return [...added.difference(removed)];
}

function appliesTo({ selector }: CollectGroup, clusterType: string): boolean {
  return (selector?.matchExpressions ?? []).every(
    ({ operator, values }) => values.includes(clusterType) === (operator === "In"),
  );
}

/** Merges lists in order. Within one list a removal beats an addition; a later list may add again. */
export function mergeAllowlists(lists: Allowlist[], clusterType: string): Selection {
  let selectors = new Set<string>();
  let groups: CollectGroup[] = [];
  for (const list of lists) {
    const { added, removed } = changesOf(list);
    selectors = selectors.union(added).difference(removed);
    const listed = list.collect_rules ?? [];
    const isKept = ({ group }: CollectGroup) =>
      !isRemoval(group) && !listed.some((other) => other.group === `-${group}`);
    groups = [...groups, ...listed].filter(isKept);
  }
  const collectRules = groups.flatMap((group) => {
    const rules = (group.rules ?? []).map((rule) => ({
      name: rule.collect,
      expr: withoutLegacyEscapes(rule.expr),
      forMs: parseDuration(rule.for ?? "0s"),
      selectors: selectorsOf(rule.dynamic_metrics),
    }));
    return appliesTo(group, clusterType) ? rules : [];
  });
  return {
    selectors: [...selectors.difference(new Set(collectRules.flatMap((rule) => rule.selectors)))],
    renames: Object.fromEntries(lists.flatMap(({ renames = {} }) => Object.entries(renames))),
    recordingRules: lists
      .flatMap(({ recording_rules = [], rules = [] }) => [...recording_rules, ...rules])
      .map(({ record, expr }) => ({ record, expr: withoutLegacyEscapes(expr) })),
    collectRules,
  };
}
