import type { IncomingMessage } from "node:http";
import { createServer } from "node:https";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "../../../../shared/log.ts";
import type { KeyPair } from "../../../../shared/pki/certificates.ts";
import { failure, type Answer, type createApi } from "./api.ts";
import { authenticate, frontProxyIn, type FrontProxy } from "./authentication.ts";

/** An HTTPS server that answers the aggregator alone, and no one until it is told whom to `trust`. */
export function createApiServer({ certificate: cert, key }: KeyPair, api: ReturnType<typeof createApi>, log: Logger) {
  let proxy = frontProxyIn({});

  async function answer(request: IncomingMessage): Promise<Answer> {
    try {
      const user = authenticate(request, proxy);
      return user ? await api(request, user) : failure(401, "Unauthorized", "Ask through the cluster's API server");
    } catch (err) {
      log.warn({ err }, "could not answer a request");
      return failure(503, "ServiceUnavailable", "The adapter could not check the request; try again");
    }
  }

  const server = createServer(
    { cert, key, ca: [], requestCert: true, rejectUnauthorized: false },
    (request, response) => {
      void answer(request).then(({ code, body }) =>
        response.writeHead(code, { "content-type": "application/json" }).end(JSON.stringify(body)),
      );
    },
  );

  function trust(next: FrontProxy): void {
    if (isDeepStrictEqual(proxy, next)) return;
    proxy = next;
    server.setSecureContext({ cert, key, ca: next.ca ?? [] });
    // They were verified against the CA before.
    server.closeAllConnections();
  }

  return { server, trust };
}
