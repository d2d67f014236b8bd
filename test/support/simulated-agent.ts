// An agent with the real link, a real certificate and a connection of its own. Only its storage and applier are memory.
import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import { createLink } from "../../agent/link/link.ts";
import { advanceCursor, NO_CURSOR } from "../../agent/state/cursor.ts";
import { Health } from "../../proto/service.ts";
import { createLogger } from "../../shared/log.ts";
import { until } from "./objects.ts";

const log = createLogger("simulated", "silent");
const NO_CREDENTIALS = { identityKey: "", tokenId: "", ca: "", addresses: "", certificate: "", key: "", renewAt: "" };
const HEALTHY = {
  applied: true,
  appliedReason: "Applied",
  appliedMessage: "ok",
  health: Health.HEALTH_AVAILABLE,
  healthReason: "Healthy",
  healthMessage: "ok",
  objectCount: 1,
  failureCount: 0,
  failures: [],
  foreignFields: [],
  details: "",
};

/**
 * `report`, or what it returns for an addon and its payload, overrides what the agent says. `onDesired` sees each push, and may return
 * a promise to delay the report. `previewed` adds to its answer to a diff, and may be a function of the question. Call `stop` when done.
 */
export function simulateAgent(
  cluster,
  { token, credentials = NO_CREDENTIALS, clusterId = `id-of-${cluster}`, report = {}, onDesired, previewed = {} } = {},
) {
  const changes = new EventEmitter();
  const stopping = new AbortController();
  const orders = new Map();
  const questions = new Map();
  let cursor = NO_CURSOR;
  let announce;

  const agent = {
    cluster,
    credentials: { ...credentials },
    /** By name: the revision, the payload's bytes, and whether it is confirmed. */
    addons: new Map(),
    state: undefined,
    payloadsReceived: 0,
    /** If set to a list, it gets every message of the hub. */
    heard: undefined,
    /** While set, it reports this instead of carrying out a removal. */
    removalObstacle: undefined,
    /** Reports on this addon again. */
    tell: (addon) => announce(addon),
    untilConnected: () => untilState("connected"),
    /** Resolves with the message. */
    untilRefused: async (reason) => (await untilState(reason)).message,
    async stop() {
      stopping.abort();
      await running;
    },
  };

  const untilState = (wanted) =>
    until(`${cluster} to be ${wanted}`, () => {
      if ([agent.state?.kind, agent.state?.reason].includes(wanted)) return agent.state;
      throw new Error(JSON.stringify(agent.state));
    });

  const vault = {
    read: () => agent.credentials,
    joinToken: () => token,
    async write(changed) {
      agent.credentials = { ...agent.credentials, ...changed };
      changes.emit("change");
    },
    onChange(handler) {
      changes.on("change", handler);
      return () => changes.off("change", handler);
    },
  };

  const keeper = {
    begin(onNews) {
      announce = onNews;
      orders.clear();
      return {
        cursor,
        removing: [],
        addons: Object.fromEntries([...agent.addons].map(([name, { revision }]) => [name, revision])),
      };
    },
    news(addon) {
      if (questions.has(addon)) {
        const answer = typeof previewed === "function" ? previewed(questions.get(addon)) : previewed;
        questions.delete(addon);
        return { previewed: { id: addon, diff: "simulated\n", errors: [], ...answer } };
      }
      if (orders.has(addon)) return { removed: { addon, order: orders.get(addon) } };
      return {
        report: {
          addon,
          revision: agent.addons.get(addon).revision,
          ...HEALTHY,
          ...(typeof report === "function" ? report(addon, agent.addons.get(addon)) : report),
          ...agent.addons.get(addon).obstacle,
        },
      };
    },
    receive(message) {
      const { cursor: sent, welcome, desired, remove, preview } = message;
      agent.heard?.push(message);
      if (preview) {
        questions.set(preview.id, preview);
        announce(preview.id);
      }
      if (sent) cursor = advanceCursor(cursor, sent, welcome?.resetCursor);
      if (desired) {
        if (desired.payload.length > 0) agent.payloadsReceived++;
        agent.addons.set(desired.addon, {
          revision: desired.revision,
          confirmed: desired.confirmed,
          payload: desired.payload.length > 0 ? desired.payload : agent.addons.get(desired.addon).payload,
        });
        orders.delete(desired.addon);
        const applying = onDesired?.(desired, agent);
        if (applying instanceof Promise) void applying.then(() => announce(desired.addon));
        else announce(desired.addon);
      } else if (remove && agent.removalObstacle && agent.addons.has(remove.addon)) {
        agent.addons.get(remove.addon).obstacle = agent.removalObstacle;
        announce(remove.addon);
      } else if (remove) {
        agent.addons.delete(remove.addon);
        orders.set(remove.addon, remove.order);
        announce(remove.addon);
      }
    },
    forgetHub: () => (cursor = NO_CURSOR),
  };

  const introduction = {
    clusterId,
    instance: randomUUID(),
    agentVersion: "simulated",
    kubernetesVersion: "none",
    platform: "Kubernetes",
  };
  const link = createLink({
    cluster,
    introduction,
    vault,
    log,
    proxied: false,
    onState: (state) => (agent.state = state),
  });
  const running = link.run(keeper, stopping.signal);
  return Object.assign(agent, { issueCertificate: link.issueCertificate, connect: link.connect });
}
