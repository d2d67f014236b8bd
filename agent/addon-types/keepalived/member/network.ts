// The node's network, through iproute2.
import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { canonical, familyOf, parseRange, toAddress } from "../addresses.ts";
import type { GroupConfig } from "../member-contract.ts";

export interface Attachment {
  address: string;
  device: string;
}

interface Link {
  ifname: string;
  addr_info: { local: string; prefixlen: number; scope: string; dynamic?: boolean }[];
}

interface Route {
  dst: string;
  dev?: string;
  gateway?: string;
  nexthops?: { gateway?: string }[];
}

const run = promisify(execFile);

async function ip<T>(...args: string[]): Promise<T[]> {
  const { stdout } = await run("ip", ["-json", ...args], { maxBuffer: Infinity });
  return JSON.parse(stdout || "[]") as T[];
}

const hostPrefix = (address: string) => (familyOf(address) === 4 ? 32 : 128);

async function readAddresses() {
  const links = await ip<Link>("address", "show");
  const all = links.flatMap(({ ifname: device, addr_info }) =>
    addr_info.map(({ local, prefixlen, scope, dynamic }) => ({
      device,
      address: canonical(local) ?? local,
      prefixlen,
      isGlobal: scope === "global",
      // keepalived adds nothing else, so nothing else is ever removed.
      mayFloat: prefixlen === hostPrefix(local) && !dynamic,
    })),
  );
  return { all, devices: links.map(({ ifname }) => ifname) };
}

/** Those of the attachments that the node has now. */
export async function findAttached(attachments: Attachment[]): Promise<Attachment[]> {
  const { all } = await readAddresses();
  const present = new Set(all.filter(({ mayFloat }) => mayFloat).map(({ address, device }) => `${address} ${device}`));
  return attachments.filter(({ address, device }) => present.has(`${address} ${device}`));
}

export async function detach(attachments: Attachment[]): Promise<void> {
  const batch = run("ip", ["-force", "-batch", "-"]);
  const lines = attachments.map(
    ({ address, device }) => `address delete ${address}/${hostPrefix(address)} dev ${device}\n`,
  );
  batch.child.stdin?.on("error", () => {}).end(lines.join(""));
  await batch.catch(async (error: unknown) => {
    // keepalived may have been quicker.
    if ((await findAttached(attachments)).length > 0) throw error;
  });
}

/** The group's device on this node, and the addresses that no Service may have, the most telling first. */
export async function surveyNetwork(config: Pick<GroupConfig, "interface" | "interfaceFromIP">, hostIP: string) {
  const [{ all, devices }, ...tables] = await Promise.all([
    readAddresses(),
    ip<Route>("-4", "route"),
    ip<Route>("-6", "route"),
  ]);
  const { interfaceFromIP: target } = config;
  const own = all.filter(({ mayFloat, isGlobal }) => isGlobal && !mayFloat);
  let device = config.interface ?? "";
  if (target) {
    const route = await ip<Route>("route", "get", target).catch(() => []);
    // The route to an address of its own leads to the loopback device.
    const holder = all.find(({ address }) => address === target)?.device;
    device = (route[0]?.dev === "lo" ? holder : route[0]?.dev) ?? "";
    if (!device) throw new Error(`this node has no route to ${target}`);
  }
  if (!devices.includes(device)) throw new Error(`this node has no interface ${device}`);

  const gatewaysOf = (routes: Route[]) =>
    routes
      .flatMap((route) => [route, ...(route.nexthops ?? [])])
      .flatMap(({ gateway }) => canonical(gateway ?? "") ?? []);
  const onDevice = own.filter((each) => each.device === device);
  const subnetEnds = onDevice
    .filter(({ address, prefixlen }) => prefixlen < (familyOf(address) === 4 ? 31 : 127))
    .flatMap(({ address, prefixlen }) => parseRange(`${address}/${prefixlen}`) ?? [])
    // Routers answer on the first address of an IPv6 prefix, and there is no broadcast.
    .flatMap(({ family, first, last }) =>
      (family === 4 ? [first, last] : [first]).map((end) => toAddress(end, family)),
    );
  const reserved = [
    hostIP,
    ...gatewaysOf(tables.flat().filter(({ dst }) => dst === "default")),
    ...subnetEnds,
    ...[...onDevice, ...own].map(({ address }) => address),
    ...gatewaysOf(tables.flat()),
  ];
  const forbidden = new Set(reserved);
  // In a kernel without IPv6, one such address would end keepalived, and with it all the others.
  const hasIPv6 = existsSync("/proc/net/if_inet6");
  const isUnusable = (address: string) => forbidden.has(address) || (familyOf(address) === 6 && !hasIPv6);
  return { device, reserved: [...forbidden], isUnusable };
}

/** Calls `onChange` when an address that could be a floating one comes or goes. Settles only if the watch fails. */
export function watchAddresses(onChange: () => void, signal: AbortSignal): Promise<never> {
  const monitor = spawn("ip", ["-oneline", "monitor", "address"], { signal, stdio: ["ignore", "pipe", "inherit"] });
  createInterface({ input: monitor.stdout }).on("line", (line) => /\/(32|128) /.test(line) && onChange());
  return new Promise((_, reject) => {
    const fail = (cause: unknown) => signal.aborted || reject(new Error(`"ip monitor" ended: ${String(cause)}`));
    monitor.on("error", fail).on("exit", (code, killer) => fail(killer ?? code));
  });
}
