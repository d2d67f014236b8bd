import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

export type Family = 4 | 6;
export const FAMILIES: readonly Family[] = [4, 6];

/** From `first` to `last`, both included. */
export interface Range {
  family: Family;
  first: bigint;
  last: bigint;
}

export const familyOf = (address: string): Family => (address.includes(":") ? 6 : 4);
export const ofFamily = (addresses: string[], family: Family) => addresses.filter((each) => familyOf(each) === family);

/** The one spelling of an address, or nothing if the text is none. */
export function canonical(text: string): string | undefined {
  // On its own, ipaddr.js would take "010.1.1.1", "1.2" and zones.
  return isIP(text) && !text.includes("%") ? ipaddr.parse(text).toString() : undefined;
}

function toNumber(address: string): bigint {
  return BigInt(`0x${Buffer.from(ipaddr.parse(address).toByteArray()).toString("hex")}`);
}

export function toAddress(number: bigint, family: Family): string {
  const digits = number.toString(16).padStart(family === 4 ? 8 : 32, "0");
  return ipaddr.fromByteArray([...Buffer.from(digits, "hex")]).toString();
}

/** Reads a CIDR, `FIRST-LAST` or one address. */
export function parseRange(text: string): Range | undefined {
  const [, from = "", to = from, prefix] = /^\s*([^\s/-]+)(?:\s*-\s*(\S+)|\/(\d{1,3}))?\s*$/.exec(text) ?? [];
  if (!canonical(from) || !canonical(to) || familyOf(from) !== familyOf(to)) return undefined;
  const [family, first, last] = [familyOf(from), toNumber(from), toNumber(to)];
  const hostBits = prefix === undefined ? 0 : (family === 4 ? 32 : 128) - Number(prefix);
  if (hostBits < 0 || first > last) return undefined;
  const hosts = (1n << BigInt(hostBits)) - 1n;
  return { family, first: first & ~hosts, last: last | hosts };
}

export function isWithin(address: string, ranges: Range[]): boolean {
  const [family, number] = [familyOf(address), toNumber(address)];
  return ranges.some((range) => range.family === family && range.first <= number && number <= range.last);
}

/** Unspecified, loopback, link-local, multicast and broadcast addresses, and IPv4 ones in IPv6 form. */
export const NOT_UNICAST = [
  "0.0.0.0/8",
  "127.0.0.0/8",
  "169.254.0.0/16",
  "224.0.0.0/3",
  "::/16",
  "fe80::/10",
  "ff00::/8",
].flatMap((text) => parseRange(text) ?? []);
