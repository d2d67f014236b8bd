import { promisify } from "node:util";
import { Server, type handleUnaryCall, type Metadata, type ServerUnaryCall } from "@grpc/grpc-js";
import {
  MAX_UPSTREAM_BYTES,
  PROTOCOL_HEADER,
  PROTOCOL_VERSION,
  type ChartRequest,
  type Purpose,
  type WriteSamplesRequest,
  type WriteSamplesResponse,
} from "../../proto/service.ts";
import { servedHubService } from "../../proto/served.ts";
import { KEEPALIVE } from "../../shared/hub-client/connect.ts";
import type { Authority } from "../authority/authority.ts";
import { createChartPace } from "../charts/pace.ts";
import { createFetchChart } from "../charts/serve.ts";
import type { HubContext } from "../context.ts";
import { startPreviews } from "../rollout/previews.ts";
import { callerOf, checkCaller, type Caller } from "./caller.ts";
import { createIssueCertificate } from "./issue-certificate.ts";
import { createJoin } from "./join.ts";
import { Refusal, toStatus } from "./refusal.ts";
import type { SyncCall } from "./session.ts";
import { startSwitchboard } from "./switchboard.ts";
import { createSync } from "./sync.ts";
import { gatewayCredentials } from "./tls.ts";

/** Takes a block of samples from a cluster whose certificate has been checked. */
export type Relay = (cluster: string, block: Uint8Array) => Promise<WriteSamplesResponse>;

const DRAIN_MS = 3000;

function checkProtocol(metadata: Metadata): void {
  const version = Number(metadata.get(PROTOCOL_HEADER)[0]);
  if (version === PROTOCOL_VERSION) return;
  if (!Number.isInteger(version))
    throw new Refusal("ProtocolMismatch", `The call lacks the metadata ${PROTOCOL_HEADER}`);
  const behind = version < PROTOCOL_VERSION ? "agent" : "hub";
  throw new Refusal(
    "ProtocolMismatch",
    `The agent speaks protocol ${version} and the hub ${PROTOCOL_VERSION}: upgrade the ${behind}`,
  );
}

/** Opens the hub's one port to spokes, and returns the way to close it. */
export async function startGateway(
  context: HubContext,
  authority: Authority,
  relay: Relay,
): Promise<() => Promise<void>> {
  const { log, fleet, settings } = context;
  const switchboard = startSwitchboard(context, authority);
  const previews = startPreviews(context, switchboard);
  const sync = createSync(context, authority, switchboard, previews);
  const fetchChart = createFetchChart(context, previews);
  const pace = createChartPace();

  function authenticate(call: Pick<SyncCall, "getAuthContext">, purpose: Purpose): Caller {
    const caller = callerOf(call.getAuthContext().sslPeerCertificate, purpose);
    checkCaller(fleet, authority, caller);
    return caller;
  }

  function unary<Request, Response>(
    handle: (request: Request, call: ServerUnaryCall<Request, Response>) => Promise<Response>,
  ): handleUnaryCall<Request, Response> {
    return (call, respond) => {
      Promise.try(() => checkProtocol(call.metadata))
        .then(() => handle(call.request, call))
        .then(
          (response) => respond(null, response),
          (error: unknown) => respond(toStatus(error, log)),
        );
    };
  }

  const server = new Server({
    ...KEEPALIVE,
    "grpc.max_receive_message_length": MAX_UPSTREAM_BYTES,
    "grpc.max_concurrent_streams": 32,
    // Whoever connects and calls nothing is sent away.
    "grpc.max_connection_idle_ms": 120_000,
    "grpc.enable_channelz": 0,
  });
  server.addService(servedHubService, {
    join: unary(createJoin(context)),
    issueCertificate: unary(createIssueCertificate(context, authority)),
    writeSamples: unary(({ block }: WriteSamplesRequest, call) => relay(authenticate(call, "metrics").cluster, block)),
    fetchChart: unary(async (request: ChartRequest, call) =>
      pace(call, await fetchChart(request, authenticate(call, "agent"))),
    ),
    sync(call: SyncCall) {
      try {
        checkProtocol(call.metadata);
        sync(call, authenticate(call, "agent"));
      } catch (error) {
        call.emit("error", toStatus(error, log));
      }
    },
  });
  await promisify(server.bindAsync.bind(server))(
    `${settings.listenHost}:${settings.grpcPort}`,
    gatewayCredentials(authority),
  );

  return async () => {
    const drained = new Promise<unknown>((resolve) => {
      server.tryShutdown(resolve);
      setTimeout(resolve, DRAIN_MS);
    });
    switchboard.endAll(new Refusal("ShuttingDown", "This hub replica is shutting down"));
    await drained;
  };
}
