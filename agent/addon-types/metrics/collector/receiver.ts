import { connectToHub, type HubClient } from "../../../../shared/hub-client/connect.ts";
import { normalizeProxyEnvironment } from "../../../../shared/hub-client/proxy-environment.ts";
import { postBlock, type WriteAnswer } from "../../../../shared/remote-write/post.ts";
import type { CollectorConfig, HubReceiver } from "../collector-contract.ts";

export interface Receiver {
  /** For messages. */
  name: string;
  /** Throws if no answer comes. */
  write(block: Buffer): Promise<WriteAnswer>;
  /** A write that is under way goes on. */
  close(): void;
}

const REQUEST_TIMEOUT_MS = 10_000;

export function openReceiver(receiver: CollectorConfig["receiver"]): Receiver {
  if ("hub" in receiver) return openHub(receiver.hub);
  const { direct } = receiver;
  return {
    name: new URL(direct.url).origin,
    write: (block) => postBlock(direct, block, REQUEST_TIMEOUT_MS),
    close() {},
  };
}

function openHub({ addresses, proxy, ...credentials }: HubReceiver): Receiver {
  let client: HubClient | undefined;
  let failures = 0;

  function connect(): HubClient {
    if (!credentials.certificate) throw new Error("the agent has not obtained a certificate for the collector yet");
    // The environment is the only place where grpc-js looks for a proxy.
    Object.assign(process.env, { https_proxy: proxy?.url ?? "", no_proxy: proxy?.noProxy ?? "" });
    normalizeProxyEnvironment(process.env);
    return connectToHub({ ...credentials, address: addresses[failures % addresses.length] ?? "" });
  }

  function close(): void {
    client?.close();
    client = undefined;
  }

  return {
    name: "the hub",
    close,
    async write(block) {
      try {
        return await (client ??= connect()).writeSamples({ block }, REQUEST_TIMEOUT_MS);
      } catch (error) {
        failures++;
        close();
        throw error;
      }
    },
  };
}
