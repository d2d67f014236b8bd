import { randomBytes } from "node:crypto";
import { createKubeClient } from "../shared/kube/client.ts";
import { createEventRecorder } from "../shared/kube/events.ts";
import { runElection } from "../shared/kube/leader-election.ts";
import { serviceAccountConnection } from "../shared/kube/service-account.ts";
import { HUB_NAMESPACE } from "../shared/names.ts";
import { runProgram } from "../shared/program.ts";
import { aborted } from "../shared/wait.ts";
import { startAuthority } from "./authority/authority.ts";
import type { HubContext } from "./context.ts";
import { lead } from "./controllers/leader.ts";
import { createPayloads } from "./desired/payloads.ts";
import { watchFleet } from "./fleet.ts";
import { startGateway } from "./gateway/gateway.ts";
import { exportFleetGauges, markLeader } from "./monitoring/gauges.ts";
import { recordTransitions } from "./monitoring/transitions.ts";
import { createRelay } from "./relay/relay.ts";
import { relaySettings } from "./relay/settings.ts";
import { watchStoreSecret } from "./relay/store-secret.ts";
import { joinReplicas } from "./replicas.ts";
import { startRevisionCache } from "./rollout/revision-cache.ts";
import { readSettings } from "./settings.ts";

const { env } = process;

await runProgram("hub", env, async ({ log, signal, markReady }) => {
  const settings = readSettings(env);
  const { leaseSeconds } = settings;
  // A container that restarts in its pod has lost its streams, so it is another replica.
  const self = `${settings.podName}-${randomBytes(3).toString("hex")}`;
  const kube = createKubeClient(serviceAccountConnection(env));
  const fleet = watchFleet(kube, log, signal);
  const replicas = joinReplicas({ kube, log, signal, self, leaseSeconds });
  const revisions = startRevisionCache({ kube, fleet, log, signal });
  const context: HubContext = {
    kube,
    log,
    signal,
    settings,
    fleet,
    replicas,
    revisions,
    payloads: createPayloads({ fleet, revisions }),
    recordEvent: createEventRecorder(kube, log, "spokewise-hub"),
  };
  const relay = createRelay({ ...relaySettings(env, watchStoreSecret(context, env.SPOKEWISE_STORE_SECRET)), log });
  const stopped = aborted(signal);

  // Nothing acts on a cache that is still filling.
  await Promise.race([Promise.all([fleet.synced, replicas.synced]), stopped]);
  const lease = { namespace: HUB_NAMESPACE, name: "spokewise-hub-leader" };
  const election = runElection({
    kube,
    log,
    signal,
    lease,
    identity: self,
    leaseSeconds,
    lead(term) {
      markLeader(term);
      recordTransitions({ ...context, signal: term });
      lead({ ...context, signal: term });
    },
  });

  const authority = await Promise.race([startAuthority(context), stopped]);
  const closeGateway = authority && (await startGateway(context, authority, relay));
  if (authority) exportFleetGauges(fleet, authority);
  markReady();
  log.info({ replica: self }, "serving");

  await stopped;
  await Promise.all([closeGateway?.(), election, replicas.left]);
});
