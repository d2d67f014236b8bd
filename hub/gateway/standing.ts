// An agent never goes backwards unasked. This decides whether the hub is at least as new as what the agent has seen.
import { sameContent, type Cursor } from "../../proto/service.ts";
import { addons, placementName } from "../../shared/api/resources.ts";
import type { HubContext } from "../context.ts";
import type { Payloads } from "../desired/payloads.ts";
import { EPOCH_RECORD, epochOf, overrules } from "../epoch.ts";
import { belongsOn, type Fleet } from "../fleet.ts";
import type { Session, Standing } from "./session.ts";

const WATCHED = ["addons", "clusters", "placements", "secrets", "records"] as const;

/** "checking" means that this replica's caches are behind, and will catch up. */
export async function standingOf(context: HubContext, session: Session): Promise<Standing> {
  const { fleet, payloads } = context;
  const record = fleet.record("epoch", EPOCH_RECORD);
  if (!record) return { kind: "checking" };
  const epoch = epochOf(record);
  const { standing, hello, caller } = session;
  const cursor = standing.kind === "trusted" ? { epoch: standing.epoch, versions: {} } : hello.cursor;
  if (standing.kind === "trusted" && standing.epoch === epoch) return standing;
  if (!cursor?.epoch || overrules(record, cursor.epoch)) return { kind: "trusted", epoch, resetCursor: true };

  // Once found older, the hub stays so: its versions may pass the agent's by and by, without its content doing so.
  const known = standing.kind === "suspended" || fleet.clusters.get(caller.cluster)?.status?.suspendedInEpoch === epoch;
  if (cursor.epoch === epoch && !known) {
    const age = await compareVersions(context, cursor);
    if (age === "lagging") return { kind: "checking" };
    if (age === "current" && !hasNewerGeneration(fleet, session)) return { kind: "trusted", epoch, resetCursor: false };
  }
  const differences = differencesFrom(fleet, payloads, session);
  return differences.length > 0
    ? { kind: "suspended", epoch, differences }
    : { kind: "trusted", epoch, resetCursor: true };
}

async function compareVersions(
  { kube, fleet }: HubContext,
  { versions }: Cursor,
): Promise<"current" | "lagging" | "older"> {
  const ahead = WATCHED.filter((name) => (versions[name] ?? 0) > fleet[name].version()).map(
    (name) => versions[name] ?? 0,
  );
  if (ahead.length === 0) return "current";
  // A list is answered at etcd's present revision, which all resources share.
  const { value: page } = await kube.pages(addons, { metadataOnly: true }, 1).next();
  return Math.max(...ahead) > Number(page?.metadata.resourceVersion) ? "older" : "lagging";
}

function hasNewerGeneration(fleet: Fleet, { held }: Session): boolean {
  return [...held].some(([name, { uid, generation }]) => {
    const metadata = fleet.addons.get(name)?.metadata;
    return metadata?.uid === uid && (metadata.generation ?? 0) < generation;
  });
}

/** From the Addons themselves, since a restored hub may not have placed them yet. */
function differencesFrom(fleet: Fleet, payloads: Payloads, { caller, held }: Session): string[] {
  const cluster = fleet.clusters.get(caller.cluster);
  const wanted = new Map(
    fleet.addons
      .list()
      .flatMap((addon) =>
        cluster && belongsOn(addon, cluster) ? [[addon.metadata.name, payloads.render(addon, cluster)]] : [],
      ),
  );
  return [...new Set([...wanted.keys(), ...held.keys()])].sort().flatMap((name) => {
    const rendition = wanted.get(name);
    const key = placementName(name, caller.cluster);
    if (!rendition) {
      const ordered = fleet.placements.get(key) ?? fleet.record("tombstone", key);
      return ordered
        ? `${name}: would be removed`
        : `${name}: is not placed by this hub, and would keep running as an orphan`;
    }
    if (!held.has(name)) return `${name}: would be installed`;
    if (rendition.kind === "problem") return `${name}: can't be sent (${rendition.message})`;
    return sameContent(held.get(name), rendition.revision) ? [] : `${name}: would be changed to this hub's version`;
  });
}
