import { randomBytes } from "node:crypto";
import { Counter } from "@prometheus-io/client";
import type { ServerDuplexStream } from "@grpc/grpc-js";
import { inParts } from "../../proto/parts.ts";
import {
  sameContent,
  type AgentMessage,
  type Hello,
  type Hold,
  type HubMessage,
  type Preview,
  type Remove,
  type Report,
  type Revision,
} from "../../proto/service.ts";
import { createOutbox } from "../../shared/outbox.ts";
import type { Order } from "../desired/orders.ts";
import type { Problem } from "../desired/renderer.ts";
import type { Caller } from "./caller.ts";
import type { Refusal } from "./refusal.ts";

export type SyncCall = ServerDuplexStream<AgentMessage, HubMessage>;

/** Whether the hub may tell this agent what to do. */
export type Standing =
  | { kind: "checking" }
  | { kind: "suspended"; epoch: string; differences: string[] }
  | { kind: "trusted"; epoch: string; resetCursor: boolean };

/** One agent's stream, and what the hub knows the agent to hold. */
export interface Session {
  id: string;
  caller: Caller;
  hello: Hello;
  /** The spoke's clock minus the hub's. */
  clockSkewMs: number;
  standing: Standing;
  hold?: Hold;
  /** This session has been stored in the SpokeCluster's status. */
  claimed: boolean;
  /** From the Hello, and then from what was sent. */
  held: Map<string, Revision>;
  /** Addons whose removal has begun, with the order if it was sent on this stream. */
  removing: Map<string, Remove | undefined>;
  /** Orders that the agent has carried out, by addon, until that is stored. */
  removed: Map<string, string>;
  reports: Map<string, Report>;
  /** Addons whose desired state the agent is told to expect. */
  expected: Set<string>;
  orderFor(addon: string): Order | undefined;
  /** Tells the agent which of these addons are in flight, ahead of whatever is pushed next. */
  foretell(addons: string[]): void;
  /** Sends whatever the agent lacks of this addon, as soon as the stream can take it. */
  push(addon: string): void;
  welcome(): void;
  ask(preview: Preview): void;
  end(refusal: Refusal): void;
}

interface SessionOptions extends Pick<Session, "caller" | "hello" | "orderFor" | "end"> {
  call: SyncCall;
  isInFlight(addon: string): boolean;
  greeting(): { ca: string; addresses: string[] };
}

const pushes = new Counter({
  name: "spokewise_hub_pushes_total",
  help: "Orders sent to agents.",
  labelNames: ["kind"],
});

/** The outbox keys of the Welcome and of Expected. No addon has these names. */
const WELCOME = "";
const EXPECTED = "hub.expected";
const NO_PAYLOAD = Buffer.alloc(0);

export function createSession(options: SessionOptions): Session {
  const { call, caller, hello, orderFor, isInFlight, end, greeting } = options;
  /** By outbox key. */
  const questions = new Map<string, Preview>();
  /** Addons whose last Desired on this stream was confirmed. */
  const sentConfirmed = new Set<string>();
  let sentExpected = "";
  const push = createOutbox(call, compose, inParts);
  const session: Session = {
    id: randomBytes(6).toString("hex"),
    caller,
    hello,
    clockSkewMs: hello.timeMs - Date.now(),
    standing: { kind: "checking" },
    hold: hello.hold,
    claimed: false,
    held: new Map(Object.entries(hello.addons)),
    removing: new Map(hello.removing.map((addon) => [addon, undefined])),
    removed: new Map(),
    reports: new Map(),
    expected: new Set(),
    orderFor,
    push,
    foretell(addons) {
      if (session.standing.kind !== "trusted") return;
      for (const addon of addons) if (isInFlight(addon)) session.expected.add(addon);
      push(EXPECTED);
    },
    welcome: () => push(WELCOME),
    ask(preview) {
      questions.set(`preview/${preview.id}`, preview);
      push(`preview/${preview.id}`);
    },
    end,
  };

  function compose(key: string): HubMessage | undefined {
    const preview = questions.get(key);
    if (questions.delete(key)) return { preview };
    if (key === WELCOME) return composeWelcome();
    if (key === EXPECTED) return composeExpected();
    const { standing } = session;
    if (standing.kind !== "trusted") return undefined;
    const order = orderFor(key);
    // This spares a plain edit a second look. Under a rollout, a newer revision may be on its way.
    const isFinal = order?.kind === "desired" && !order.pinned;
    setExpected(key, !isFinal && isInFlight(key));
    return order && order.kind !== "problem" ? composeOrder(key, order, standing.epoch) : undefined;
  }

  function setExpected(addon: string, isExpected: boolean): void {
    if (session.expected.has(addon) === isExpected) return;
    session.expected[isExpected ? "add" : "delete"](addon);
    // After the order that is being composed, which may be what the agent was waiting for.
    queueMicrotask(() => push(EXPECTED));
  }

  function composeExpected(): HubMessage | undefined {
    const addons = [...session.expected].sort();
    if (addons.join() === sentExpected) return undefined;
    sentExpected = addons.join();
    return { expected: { addons } };
  }

  function composeWelcome(): HubMessage {
    const { standing } = session;
    if (standing.kind !== "trusted") return { welcome: { ...greeting(), resetCursor: false } };
    session.standing = { ...standing, resetCursor: false };
    return {
      welcome: { ...greeting(), resetCursor: standing.resetCursor },
      cursor: { epoch: standing.epoch, versions: {} },
    };
  }

  function composeOrder(addon: string, order: Exclude<Order, Problem>, epoch: string): HubMessage | undefined {
    const { held, removing, removed, reports } = session;
    const cursor = { epoch, versions: order.versions };

    if (order.kind === "remove") {
      const { remove } = order;
      const sent = removing.get(addon);
      const turnsToOrphan = remove.deletionPolicy === "Orphan" && sent?.deletionPolicy !== "Orphan";
      if ((sent?.order === remove.order && !turnsToOrphan) || removed.get(addon) === remove.order) return undefined;
      removing.set(addon, remove);
      pushes.inc({ kind: "remove" });
      return { remove, cursor };
    }

    const { revision, cluster, confirmed, wasInstalled, orphanedUids } = order;
    // An agent that is removing the addon may have dropped its payload by the time that this arrives.
    const had = removing.has(addon) ? undefined : held.get(addon);
    const isHeld = had?.uid === revision.uid && sameContent(had, revision) && had.generation <= revision.generation;
    if (isHeld && (!confirmed || sentConfirmed.has(addon))) return undefined;
    sentConfirmed[confirmed ? "add" : "delete"](addon);
    held.set(addon, revision);
    removing.delete(addon);
    removed.delete(addon);
    reports.delete(addon);
    const payload = had?.payloadHash === revision.payloadHash ? NO_PAYLOAD : order.payload;
    pushes.inc({ kind: payload === NO_PAYLOAD ? "inputs" : "payload" });
    return { desired: { addon, revision, payload, cluster, confirmed, wasInstalled, orphanedUids }, cursor };
  }

  return session;
}

/** Takes in what an agent says after its Hello, and returns the addon that it is news of. */
export function hear(session: Session, { report, removed }: AgentMessage): string | undefined {
  // Only what the agent holds is remembered, so a spoke can't grow the hub's memory with made-up names.
  if (report && session.held.has(report.addon)) {
    session.reports.set(report.addon, report);
    return report.addon;
  }
  const ordered = removed && session.removing.get(removed.addon);
  if (!removed || ordered?.order !== removed.order) return undefined;
  const { addon } = removed;
  if (ordered.uids.includes(session.held.get(addon)?.uid ?? "")) session.held.delete(addon);
  session.removing.delete(addon);
  session.reports.delete(addon);
  session.removed.set(addon, removed.order);
  return addon;
}
