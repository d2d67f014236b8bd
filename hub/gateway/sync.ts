import type { AgentMessage, Hello } from "../../proto/service.ts";
import { LONGEST_TIMER_MS } from "../../shared/duration.ts";
import { DNS_LABEL } from "../../shared/names.ts";
import { STATUS_LIMITS } from "../../shared/status-limits.ts";
import type { Authority } from "../authority/authority.ts";
import type { HubContext } from "../context.ts";
import { isInFlight } from "../desired/in-flight.ts";
import { orderFor } from "../desired/orders.ts";
import type { Previews } from "../rollout/previews.ts";
import { sessionElsewhere } from "../status/cluster.ts";
import { checkCaller, type Caller } from "./caller.ts";
import { Refusal, toStatus } from "./refusal.ts";
import { createSession, hear, type Session, type SyncCall } from "./session.ts";
import type { Switchboard } from "./switchboard.ts";
import { createWarnings } from "./warnings.ts";

const HELLO_DEADLINE_MS = 15_000;
const RETURN_GRACE_MS = 5000;

/** Serves one agent's stream from its Hello to its end. */
export function createSync(context: HubContext, authority: Authority, switchboard: Switchboard, previews: Previews) {
  const { fleet, payloads, log, settings } = context;
  const warn = createWarnings(context);

  /** The agent that is there stays: a copy of it must not be able to push it out. */
  function checkUnique({ cluster }: Caller, hello: Hello): void {
    const enrolledAs = fleet.record("identity", cluster)?.value.clusterId;
    if (enrolledAs && enrolledAs !== hello.clusterId) {
      const message = `The credentials of ${cluster} were presented by a cluster other than the one that enrolled. If it is meant to take over, use "spokewise enroll --replace"; if not, they were copied`;
      throw warn(cluster, new Refusal("ClonedIdentity", message));
    }
    const present =
      switchboard.get(cluster)?.hello.instance ?? sessionElsewhere(context, fleet.clusters.get(cluster))?.instance;
    if (present !== undefined && present !== hello.instance) {
      const message = `A second agent connected as ${cluster} while the first has a stream. After a crash this ends within 30 s; if it goes on, the cluster was cloned`;
      throw warn(cluster, new Refusal("DuplicateAgent", message));
    }
  }

  return (call: SyncCall, caller: Caller): void => {
    let session: Session | undefined;
    let open = true;
    let deadline = setTimeout(() => end(new Refusal("InvalidRequest", "No Hello came")), HELLO_DEADLINE_MS);

    function close(reason: string, message: string, graceMs = 0): boolean {
      if (!open) return false;
      open = false;
      clearTimeout(deadline);
      if (session) switchboard.remove(session, { reason, message, notBefore: performance.now() + graceMs });
      return true;
    }

    function end(error: unknown): void {
      const { reason, message } =
        error instanceof Refusal ? error : { reason: "Disconnected", message: "The stream failed" };
      if (close(reason, message)) call.emit("error", toStatus(error, log));
    }

    function begin(hello: Hello): Session {
      checkHello(hello);
      checkCaller(fleet, authority, caller);
      checkUnique(caller, hello);
      clearTimeout(deadline);
      const expire = () => end(new Refusal("CertificateExpired", "The agent's certificate has expired"));
      deadline = setTimeout(expire, Math.min(caller.expiresAt - Date.now(), LONGEST_TIMER_MS));
      return createSession({
        call,
        caller,
        hello,
        end,
        orderFor: (addon) => orderFor(fleet, payloads, addon, caller, session?.held.get(addon)),
        isInFlight: (addon) => isInFlight(fleet, payloads, addon, caller.cluster, session?.held.has(addon) ?? false),
        greeting: () => ({ ca: authority.current().ca, addresses: settings.addresses }),
      });
    }

    call.on("data", (message: AgentMessage) => {
      try {
        if (!open) return;
        if (session && message.reconnecting) {
          close("Disconnected", "The agent closed its stream and has not come back", RETURN_GRACE_MS);
          call.end();
        } else if (session && message.hold) {
          session.hold = message.hold;
          switchboard.heardOfCluster(session);
        } else if (session && message.previewed) {
          previews.answered(session, message.previewed);
        } else if (session) {
          const addon = hear(session, message);
          if (addon !== undefined) switchboard.heard(session, addon);
        } else if (message.hello) {
          session = begin(message.hello);
          switchboard.add(session);
        } else {
          throw new Refusal("InvalidRequest", "The first message must be a Hello");
        }
      } catch (error) {
        end(error);
      }
    });
    call.on("end", () => close("Disconnected", "The agent's stream has ended") && call.end());
    call.on("cancelled", () => close("Disconnected", "The agent's stream has ended"));
  };
}

function checkHello({ addons, removing, instance }: Hello): void {
  const names = [...Object.keys(addons), ...removing];
  if (new Set(names).size > STATUS_LIMITS.addonsPerCluster) {
    throw new Refusal("InvalidRequest", `A cluster can hold ${STATUS_LIMITS.addonsPerCluster} addons at most`);
  }
  if (
    !names.every((name) => DNS_LABEL.test(name)) ||
    !DNS_LABEL.test(instance) ||
    !Object.values(addons).every(Boolean)
  ) {
    throw new Refusal("InvalidRequest", "The Hello has a malformed addon or instance");
  }
}
