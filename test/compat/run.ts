import { checkEntry, type CheckOptions, type Result } from "./check.ts";
import { startClusters, type Clusters } from "./clusters.ts";
import { readEntries, withNeeds, type Entry } from "./entries.ts";
import { throughSpokewise } from "./through-spokewise.ts";

export interface CompatOptions extends CheckOptions {
  folder: string;
  /** Entries' names. Default: all. */
  only?: string[];
  onResult?(result: Result): void;
}

/** A webhook or an APIService that stayed, with no backend, would fail the next entry. */
async function reset({ fleet, spoke, plain }: Clusters, chain: Entry[]): Promise<void> {
  const spokewise = throughSpokewise(fleet, () => fleet.dir);
  for (const entry of chain.toReversed()) await spokewise.remove({ entry });
  await Promise.all([spoke.reset(), plain.reset()]);
}

export async function runCompat({ folder, only, onResult, ...options }: CompatOptions): Promise<Result[]> {
  const entries = readEntries(folder);
  const chains = (only ?? entries.map(({ name }) => name)).map((name) => withNeeds(entries, name));
  const results: Result[] = [];
  let clusters: Clusters | undefined;
  try {
    for (const chain of chains) {
      clusters ??= await startClusters();
      const result = await checkEntry(clusters, chain, options);
      results.push(result);
      onResult?.(result);
      if (chain === chains.at(-1)) break;
      await reset(clusters, chain).catch(async (error) => {
        console.error(`Starting new clusters after ${result.name}: ${error.message}`);
        await clusters.stop();
        clusters = undefined;
      });
    }
  } finally {
    await clusters?.stop();
  }
  return results;
}
