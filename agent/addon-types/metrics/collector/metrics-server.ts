import http from "node:http";
import https from "node:https";
import { isDeepStrictEqual } from "node:util";
import type { Logger } from "../../../../shared/log.ts";
import { serveMetrics } from "../../../../shared/program.ts";
import type { CollectorConfig } from "../collector-contract.ts";

type Serving = CollectorConfig["serving"];

/** Returns the way to serve the collector's own metrics, and later to change to other TLS settings. */
export function createMetricsServer(address: { port: number; host?: string }, log: Logger) {
  let current: { serving: Serving; server: http.Server } | undefined;
  const handle: http.RequestListener = (_, response) => serveMetrics(response);

  return (serving: Serving): void => {
    if (current && isDeepStrictEqual(current.serving, serving)) return;
    const server = serving
      ? https.createServer({ ...serving, requestCert: true, rejectUnauthorized: true }, handle)
      : http.createServer(handle);
    // A scraper keeps its connection, and with it the trust of a CA that may be gone.
    current?.server.close().closeAllConnections();
    server.on("error", (err) => log.error({ err }, "can't serve the collector's own metrics")).listen(address);
    current = { serving, server };
  };
}
