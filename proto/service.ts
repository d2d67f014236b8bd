import type { MethodDefinition } from "@grpc/grpc-js";
import { spokewise } from "./generated/hub.js";

/** Raised only for a change that an older peer would misread. */
export const PROTOCOL_VERSION = 1;
export const PROTOCOL_HEADER = "spokewise-protocol";
export const REASON_TRAILER = "spokewise-reason";

/** The largest message that the hub takes, and the largest that it sends. */
export const MAX_UPSTREAM_BYTES = 4 * 2 ** 20;
export const MAX_DOWNSTREAM_BYTES = 16 * 2 ** 20;

/** What a certificate is good for. */
export const PURPOSES = ["agent", "metrics"] as const;
export type Purpose = (typeof PURPOSES)[number];

/**
 * A message as proto3 defines it: only nested messages can be absent.
 * Decoded defaults live on the prototype, so read a message's fields and don't spread it.
 */
type Message<Fields> = {
  [Name in Exclude<keyof Fields, "$unknowns" | "body">]-?: NonNullable<Fields[Name]>;
};
type WithNested<Fields, Nested> = Omit<Message<Fields>, keyof Nested> & Nested;

export type JoinRequest = Message<spokewise.v1.JoinRequest.$Properties>;
export type JoinResponse = Message<spokewise.v1.JoinResponse.$Properties>;
export type CertificateRequest = Message<spokewise.v1.CertificateRequest.$Properties>;
export type CertificateResponse = Message<spokewise.v1.CertificateResponse.$Properties>;
export type WriteSamplesRequest = Message<spokewise.v1.WriteSamplesRequest.$Properties>;
export type WriteSamplesResponse = Message<spokewise.v1.WriteSamplesResponse.$Properties>;
export type ChartRequest = Message<spokewise.v1.ChartRequest.$Properties>;
export type ChartResponse = Message<spokewise.v1.ChartResponse.$Properties>;
export type Cursor = Message<spokewise.v1.Cursor.$Properties>;
export type Revision = Message<spokewise.v1.Revision.$Properties>;
export type Failure = Message<spokewise.v1.Failure.$Properties>;
export type ForeignField = Message<spokewise.v1.ForeignField.$Properties>;
export type Expected = Message<spokewise.v1.Expected.$Properties>;
export type Removed = Message<spokewise.v1.Removed.$Properties>;
export type Remove = Message<spokewise.v1.Remove.$Properties>;
export type Welcome = Message<spokewise.v1.Welcome.$Properties>;
export type Hold = Message<spokewise.v1.Hold.$Properties>;
export type Preview = Message<spokewise.v1.Preview.$Properties>;
export type Previewed = Message<spokewise.v1.Previewed.$Properties>;
export type Hello = WithNested<
  spokewise.v1.Hello.$Properties,
  { cursor?: Cursor; addons: Record<string, Revision>; hold?: Hold }
>;
export type Report = WithNested<
  spokewise.v1.Report.$Properties,
  { revision?: Revision; failures: Failure[]; foreignFields: ForeignField[] }
>;
export type Desired = WithNested<spokewise.v1.Desired.$Properties, { revision?: Revision }>;
export type AgentMessage = {
  hello?: Hello;
  report?: Report;
  removed?: Removed;
  reconnecting?: boolean;
  hold?: Hold;
  previewed?: Previewed;
};
export type HubMessage = {
  welcome?: Welcome;
  desired?: Desired;
  remove?: Remove;
  preview?: Preview;
  part?: Uint8Array;
  expected?: Expected;
  cursor?: Cursor;
};

export const { Health } = spokewise.v1;

interface Codec<T> {
  encode(message: T): { finish(shared: boolean): Uint8Array };
  decode(bytes: Uint8Array): unknown;
}

function method<Request, Response>(name: string, request: Codec<Request>, response: Codec<Response>, streams = false) {
  const toBuffer = (bytes: Uint8Array) => Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return {
    path: `/spokewise.v1.Hub/${name}`,
    requestStream: streams,
    responseStream: streams,
    requestSerialize: (message) => toBuffer(request.encode(message).finish(true)),
    requestDeserialize: (bytes) => request.decode(bytes) as Request,
    responseSerialize: (message) => toBuffer(response.encode(message).finish(true)),
    responseDeserialize: (bytes) => response.decode(bytes) as Response,
  } satisfies MethodDefinition<Request, Response>;
}

const { v1 } = spokewise;

export const hubService = {
  join: method<JoinRequest, JoinResponse>("Join", v1.JoinRequest, v1.JoinResponse),
  issueCertificate: method<CertificateRequest, CertificateResponse>(
    "IssueCertificate",
    v1.CertificateRequest,
    v1.CertificateResponse,
  ),
  sync: method<AgentMessage, HubMessage>("Sync", v1.AgentMessage, v1.HubMessage, true),
  writeSamples: method<WriteSamplesRequest, WriteSamplesResponse>(
    "WriteSamples",
    v1.WriteSamplesRequest,
    v1.WriteSamplesResponse,
  ),
  fetchChart: method<ChartRequest, ChartResponse>("FetchChart", v1.ChartRequest, v1.ChartResponse),
};

/** What an identity key signs to ask for a certificate. */
export function certificateRequestBytes(
  request: Pick<CertificateRequest, "cluster" | "purpose" | "publicKey">,
): Buffer {
  return Buffer.concat([
    Buffer.from(`spokewise certificate\0${request.cluster}\0${request.purpose}\0`),
    request.publicKey,
  ]);
}

/** Whether two revisions would put the same thing on a cluster. */
export function sameContent(one: Revision | undefined, other: Revision | undefined): boolean {
  return !!one && !!other && one.payloadHash === other.payloadHash && one.clusterHash === other.clusterHash;
}
