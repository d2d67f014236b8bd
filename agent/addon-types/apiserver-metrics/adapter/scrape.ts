import type { IncomingMessage } from "node:http";
import { get } from "node:https";
import { pipeline } from "node:stream";
import { createGunzip } from "node:zlib";
import { readPage } from "./page.ts";
import type { Reading } from "./rates.ts";

export interface ScrapeRequest {
  /** IPv4 or IPv6. */
  ip: string;
  port: number;
  serverName: string;
  ca: string;
  token: string;
  signal: AbortSignal;
}

export async function scrape({ ip, port, serverName, ca, token, signal }: ScrapeRequest): Promise<Reading> {
  const headers = { authorization: `Bearer ${token}`, accept: "text/plain", "accept-encoding": "gzip" };
  const tls = { ca, servername: serverName, minVersion: "TLSv1.3" } as const;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    get({ host: ip, port, path: "/metrics", headers, agent: false, signal, ...tls }, resolve).on("error", reject);
  });
  try {
    const { statusCode = 0 } = response;
    if (statusCode >= 300) throw new Error(`it answered with HTTP ${statusCode}`);
    const isCompressed = response.headers["content-encoding"] === "gzip";
    // A failure of either stream reaches the reader of the last.
    const page = isCompressed ? pipeline(response, createGunzip({ chunkSize: 2 ** 16 }), () => {}) : response;
    return await readPage(page);
  } finally {
    response.destroy();
  }
}
