import { isIPv4 } from "node:net";
import type { GroupSpec } from "../../../../shared/api/keepalived-group.ts";
import { errorMessage } from "../../../../shared/errors.ts";
import { PlanError } from "../../../addons/addon-type.ts";
import { NOT_UNICAST, parseRange, type Range } from "../addresses.ts";
import { INTERVALS, quoted, readGroupDirectives } from "./directives.ts";

/** A group's spec, checked and with its defaults. */
export interface Settings {
  globals: string[];
  version: 2 | 3;
  interval: number;
  pool: Range[];
  allowedRanges?: Range[];
  allowedNamespaces?: string[];
}

/** Whether the group was keepalived-operator's, and whether pods of that still run. */
export type Heritage = "none" | "handover" | "adopted";

const invalid = (message: string) => new PlanError("InvalidSpec", message);

function readRanges(field: string, texts: string[] = []): Range[] {
  return texts.map((text) => {
    const range = parseRange(text);
    if (!range) throw invalid(`${field}: ${quoted(text)} is not a CIDR, an address or a range FIRST-LAST`);
    return range;
  });
}

function readPool(texts: string[] | undefined): Range[] {
  const pool = readRanges("addressPool", texts);
  const unusable = pool.findIndex(({ family, first, last }) =>
    NOT_UNICAST.some((range) => range.family === family && range.first <= last && first <= range.last),
  );
  if (unusable >= 0) throw invalid(`addressPool: ${texts?.[unusable]} has addresses that are not unicast`);
  return pool;
}

function readProtocol(spec: GroupSpec, heritage: Heritage, stated: string | undefined) {
  const hasPassword = Boolean(spec.passwordAuth?.secretRef?.name);
  if (stated !== undefined && stated !== "2" && (stated !== "3" || hasPassword))
    throw invalid("verbatimConfig: vrrp_version must be 2 or 3, and 2 with passwordAuth");
  const asked = heritage === "handover" ? undefined : spec.advertInterval;
  const asTheOperator = heritage !== "none" && asked === undefined;
  const version = stated !== "3" && (stated === "2" || hasPassword || asTheOperator) ? 2 : 3;
  const interval = asked ?? (version === 2 || asTheOperator ? 1 : 0.25);
  const { accepts, expected } = INTERVALS[version];
  if (!accepts(String(interval)))
    throw invalid(`advertInterval must be ${expected}${hasPassword ? " with passwordAuth" : ""}`);
  return { version, interval } as const;
}

/** Throws, naming the field, unless the members can run the group. */
export function readSettings(name: string, spec: GroupSpec, heritage: Heritage): Settings {
  if (name.length > 63) throw invalid("The name is a label of the pods, so it can have at most 63 characters");
  if (spec.interfaceFromIP && !isIPv4(spec.interfaceFromIP))
    throw invalid(`interfaceFromIP: ${quoted(spec.interfaceFromIP)} is not an IPv4 address`);
  if (!spec.interfaceFromIP && !/^\w[\w.-]{0,14}$/.test(spec.interface ?? ""))
    throw invalid(`interface: ${quoted(spec.interface ?? "")} is not the name of a network device`);

  let lines: string[];
  try {
    lines = readGroupDirectives(spec.verbatimConfig ?? {});
  } catch (error) {
    throw invalid(`verbatimConfig: ${errorMessage(error)}`);
  }
  const valueOf = (keyword: string) => lines.find((line) => line.split(" ")[0] === keyword)?.slice(keyword.length + 1);
  const pool = readPool(spec.addressPool);
  const allowed = readRanges("allowedCIDRs", spec.allowedCIDRs);
  return {
    globals: valueOf("router_id") === undefined ? [`router_id ${name}`, ...lines] : lines,
    ...readProtocol(spec, heritage, valueOf("vrrp_version")),
    pool,
    allowedRanges: spec.allowedCIDRs && [...allowed, ...pool],
    allowedNamespaces: spec.allowedNamespaces,
  };
}

export const passwordKeyOf = (spec: GroupSpec) => spec.passwordAuth?.secretKey || "password";

/** Takes the password out of a Secret's data. keepalived would silently cut any other at 8 characters, a space or a #. */
export function readPassword(spec: GroupSpec, data: Record<string, string> | undefined): string {
  const [secret, key] = [spec.passwordAuth?.secretRef?.name, passwordKeyOf(spec)];
  if (!data) throw new PlanError("SecretNotFound", `passwordAuth: there is no Secret ${secret}`);
  const encoded = Object.hasOwn(data, key) ? data[key] : undefined;
  if (encoded === undefined) throw new PlanError("SecretNotFound", `passwordAuth: ${secret} has no key ${key}`);
  // trim() also takes the byte order mark that some editors begin a file with.
  const password = Buffer.from(encoded, "base64").toString().trim();
  if (!/^[\w.+=-]{1,8}$/.test(password))
    throw invalid(`passwordAuth: ${key} in the Secret ${secret} must be 1 to 8 letters, digits and _-.+=`);
  return password;
}
