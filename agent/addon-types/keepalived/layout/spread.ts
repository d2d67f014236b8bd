export interface Spreadable {
  service: string;
  /** As it was. */
  preferredNode?: string;
}

/**
 * A preferred node for each instance. No node gets two more than another, neither in all nor of one Service, and an
 * instance keeps its node unless that calls for a move.
 */
export function spread(instances: Spreadable[], nodes: string[]): (string | undefined)[] {
  if (nodes.length === 0) return instances.map(({ preferredNode }) => preferredNode);
  const shares = new Map(nodes.toSorted().map((node) => [node, [] as Spreadable[]]));
  const countOf = (share: Spreadable[], service?: string) =>
    service === undefined ? share.length : share.filter((instance) => instance.service === service).length;

  /** The shares with the fewest and the most of a Service, or of all. */
  function extremes(service?: string) {
    const ranked = [...shares.values()].sort(
      (one, other) => countOf(one, service) - countOf(other, service) || one.length - other.length,
    );
    return { least: ranked[0] ?? [], most: ranked.at(-1) ?? [] };
  }

  function level(service?: string): void {
    for (;;) {
      const { least, most } = extremes(service);
      if (countOf(most, service) - countOf(least, service) < 2) return;
      // Moving one of a Service of which the giver has more can't make that Service less even.
      const movable = most.findLastIndex(
        (instance) =>
          instance.service === (service ?? instance.service) &&
          countOf(most, instance.service) > countOf(least, instance.service),
      );
      least.push(...most.splice(movable, 1));
    }
  }

  for (const instance of instances) shares.get(instance.preferredNode ?? "")?.push(instance);
  for (const instance of instances)
    if (!shares.has(instance.preferredNode ?? "")) extremes(instance.service).least.push(instance);
  for (const service of new Set(instances.map((instance) => instance.service))) level(service);
  level();
  const placed = new Map([...shares].flatMap(([node, share]) => share.map((instance) => [instance, node])));
  return instances.map((instance) => placed.get(instance));
}
