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
  type Report,
  type Revision,
} from "../../proto/service.ts";
import { createOutbox } from "../../shared/outbox.ts";
import type { Order } from "../desired/orders.ts";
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
  removing: Map<string, { order: string; uids: string[] } | undefined>;
  /** Orders that the agent has carried out, by addon, until that is stored. */
  removed: Map<string, string>;
  reports: Map<string, Report>;
  orderFor(addon: string): Order | undefined;
  /** Sends whatever the agent lacks of this addon, as soon as the stream can take it. */
  push(addon: string): void;
  welcome(): void;
  ask(preview: Preview): void;
  end(refusal: Refusal): void;
}

interface SessionOptions extends Pick<Session, "caller" | "hello" | "orderFor" | "end"> {
  call: SyncCall;
  greeting(): { ca: string; addresses: string[] };
}

const pushes = new Counter({
  name: "spokewise_hub_pushes_total",
  help: "Orders sent to agents.",
  labelNames: ["kind"],
});

/** The outbox key of the Welcome. No addon has this name. */
const WELCOME = "";
const NO_PAYLOAD = Buffer.alloc(0);

export function createSession({ call, caller, hello, orderFor, end, greeting }: SessionOptions): Session {
  /** By outbox key. */
  const questions = new Map<string, Preview>();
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
    orderFor,
    push,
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
    return key === WELCOME ? composeWelcome() : composeOrder(key);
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

  function composeOrder(addon: string): HubMessage | undefined {
    const { standing, held, removing, removed, reports } = session;
    const order = standing.kind === "trusted" ? orderFor(addon) : undefined;
    if (standing.kind !== "trusted" || !order || order.kind === "problem") return undefined;
    const cursor = { epoch: standing.epoch, versions: order.versions };

    if (order.kind === "remove") {
      const { remove } = order;
      if (removing.get(addon)?.order === remove.order || removed.get(addon) === remove.order) return undefined;
      removing.set(addon, remove);
      pushes.inc({ kind: "remove" });
      return { remove, cursor };
    }

    const { revision, cluster } = order;
    // An agent that is removing the addon may have dropped its payload by the time that this arrives.
    const had = removing.has(addon) ? undefined : held.get(addon);
    if (had && sameContent(had, revision) && had.uid === revision.uid && had.generation <= revision.generation)
      return undefined;
    held.set(addon, revision);
    removing.delete(addon);
    removed.delete(addon);
    reports.delete(addon);
    const payload = had?.payloadHash === revision.payloadHash ? NO_PAYLOAD : order.payload;
    pushes.inc({ kind: payload === NO_PAYLOAD ? "inputs" : "payload" });
    return {
      desired: { addon, revision, payload, cluster, confirmed: false, wasInstalled: false, orphanedUids: [] },
      cursor,
    };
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
