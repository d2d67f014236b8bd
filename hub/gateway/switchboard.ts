import { setImmediate as nextTurn } from "node:timers/promises";
import { Gauge } from "@prometheus-io/client";
import { createWorkQueue, type Outcome } from "../../shared/work-queue.ts";
import type { Authority } from "../authority/authority.ts";
import type { HubContext } from "../context.ts";
import { confirmedChanges } from "../desired/confirmations.ts";
import { dependentsOf } from "../desired/dependencies.ts";
import { belongsOn, specChanged, specOrLabelsChanged } from "../fleet.ts";
import { changedGrants } from "../keepalived/grants.ts";
import { checkCaller } from "./caller.ts";
import { Refusal } from "./refusal.ts";
import type { Session } from "./session.ts";
import { standingOf } from "./standing.ts";
import { startStatusWriters, type Departure } from "./status-writers.ts";

export type Switchboard = ReturnType<typeof startSwitchboard>;

const connectedAgents = new Gauge({
  name: "spokewise_hub_connected_agents",
  help: "Agents with a stream to this replica.",
});

const PUSHES_PER_TURN = 100;
const CATCH_UP_POLL_MS = 100;

/** This replica's sessions. It turns each watch event straight into pushes, with no API call in between. */
export function startSwitchboard(context: HubContext, authority: Authority) {
  const { log, signal, fleet, payloads } = context;
  const sessions = new Map<string, Session>();
  const status = startStatusWriters(context, sessions);
  const standings = createWorkQueue({ name: "standings", log, signal, concurrency: 32, reconcile: settleStanding });

  async function settleStanding(cluster: string): Promise<Outcome> {
    const session = sessions.get(cluster);
    if (!session) return;
    const before = session.standing;
    session.standing = await standingOf(context, session);
    if (session.standing.kind === "checking") return { againInMs: CATCH_UP_POLL_MS };
    if (session.standing === before) return;
    if (before.kind === "checking" || session.standing.kind === "trusted") session.welcome();
    refreshAll(session);
    status.cluster(cluster);
  }

  function refresh(session: Session, addon: string): void {
    session.push(addon);
    status.placement(addon, session.caller.cluster);
  }

  function refreshAll(session: Session): void {
    const { cluster } = session.caller;
    session.foretell(fleet.addons.list().map(({ metadata }) => metadata.name));
    for (const addon of session.expected) session.push(addon);
    for (const { spec } of fleet.placements.byIndex("cluster", cluster)) refresh(session, spec.addon);
    for (const { value } of fleet.recordsOf("tombstone", cluster)) refresh(session, value.addon);
  }

  function recheck(session: Session | undefined): void {
    try {
      if (session) checkCaller(fleet, authority, session.caller);
    } catch (error) {
      if (error instanceof Refusal) session?.end(error);
    }
  }

  function reconsider(session: Session): void {
    if (session.standing.kind === "suspended") standings.add(session.caller.cluster);
  }

  function orderChanged(addon: string, cluster: string): void {
    const session = sessions.get(cluster);
    if (!session) return;
    refresh(session, addon);
    reconsider(session);
    status.cluster(cluster);
  }

  /** A stream sends only when the event loop turns, so the first agents get the change while the rest is composed. */
  async function broadcast(addon: string): Promise<void> {
    const reached = fleet.placements.byIndex("addon", addon).flatMap(({ spec }) => sessions.get(spec.cluster) ?? []);
    for (const [index, session] of reached.entries()) {
      if (index % PUSHES_PER_TURN === PUSHES_PER_TURN - 1) await nextTurn();
      session.push(addon);
    }
    if (reached.length < sessions.size) pushToUnplaced(addon, new Set(reached));
    await nextTurn();
    for (const session of reached) status.placement(addon, session.caller.cluster);
    sessions.forEach(reconsider);
  }

  /** Without a ClusterAddon there is no order yet, but the agent is to expect one. */
  function pushToUnplaced(name: string, placed: Set<Session>): void {
    const addon = fleet.addons.get(name);
    for (const session of sessions.values()) {
      const cluster = placed.has(session) ? undefined : fleet.clusters.get(session.caller.cluster);
      if (cluster && (session.expected.has(name) || (addon && belongsOn(addon, cluster)))) session.push(name);
    }
  }

  /** A rollout's progress or failure changes no payload, but can end an expectation. */
  function pushToExpecting(addon: string): void {
    for (const session of sessions.values()) if (session.expected.has(addon)) session.push(addon);
  }

  const broadcasts = createWorkQueue({ name: "broadcasts", log, signal, reconcile: broadcast });
  payloads.onChange(broadcasts.add);
  fleet.addons.onChange((current) => current?.spec.rollout && pushToExpecting(current.metadata.name));

  fleet.placements.onChange((current, previous) => {
    const { addon = "", cluster = "" } = (current ?? previous)?.spec ?? {};
    const finalizersChanged = current?.metadata.finalizers?.length !== previous?.metadata.finalizers?.length;
    if (!current || !previous || specChanged(current, previous) || finalizersChanged) orderChanged(addon, cluster);
    else if (sessions.has(cluster)) status.placement(addon, cluster);
    const session = sessions.get(cluster);
    if (session) for (const dependent of dependentsOf(fleet, addon)) refresh(session, dependent);
  });

  fleet.clusters.onChange((current, previous) => {
    const name = (current ?? previous)?.metadata.name ?? "";
    const session = sessions.get(name);
    status.cluster(name);
    if (!session) return;
    if (!current) return recheck(session);
    if (
      !previous ||
      specOrLabelsChanged(current, previous) ||
      current.status?.session?.id !== previous.status?.session?.id
    ) {
      refreshAll(session);
      reconsider(session);
    }
  });

  fleet.records.onChange((current, previous) => {
    const { recordKind, name = "", value } = current ?? previous ?? {};
    if (recordKind === "rollout") pushToExpecting(name);
    if (recordKind === "withdrawals" && confirmedChanges(fleet, name)) broadcasts.add(name);
    if (recordKind === "identity") recheck(sessions.get(value?.cluster ?? ""));
    if (recordKind === "epoch") for (const cluster of sessions.keys()) standings.add(cluster);
    if (value && "addon" in value)
      for (const addon of [value.addon, ...(value.outlastedBy ?? [])]) orderChanged(addon, value.cluster);
    for (const { addon, cluster } of changedGrants(current, previous)) orderChanged(addon, cluster);
  });

  let { ca, trusted } = authority.current();
  authority.onChange(() => {
    const next = authority.current();
    if (next.ca !== ca) sessions.forEach((session) => session.welcome());
    if ([...trusted.keys()].some((name) => !next.trusted.has(name))) sessions.forEach(recheck);
    ({ ca, trusted } = next);
  });

  const endAll = (refusal: Refusal) => sessions.forEach((session) => session.end(refusal));
  fleet.onRewind(() => endAll(new Refusal("Unavailable", "The hub's API server has gone back in time; connect again")));

  return {
    get: (cluster: string) => sessions.get(cluster),
    endAll,
    /** The agent has said something about this addon. */
    heard: (session: Session, addon: string) => status.placement(addon, session.caller.cluster),
    heardOfCluster: (session: Session) => status.cluster(session.caller.cluster),

    add(session: Session): void {
      const { cluster } = session.caller;
      const earlier = sessions.get(cluster);
      sessions.set(cluster, session);
      earlier?.end(new Refusal("Superseded", "The agent has opened another stream"));
      connectedAgents.set(sessions.size);
      standings.add(cluster);
    },

    remove(session: Session, departure: Departure): void {
      const { cluster } = session.caller;
      if (sessions.get(cluster) !== session) return;
      sessions.delete(cluster);
      connectedAgents.set(sessions.size);
      status.departed(cluster, departure);
    },
  };
}
