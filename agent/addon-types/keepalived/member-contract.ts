// What the controller and a group's members tell each other. While members are replaced, two versions read it.
import type { ConfigMap } from "../../../shared/kube/resources.ts";

/** In the group's Secret. */
export const CONFIG_KEY = "group.json";

/** Addresses that move together. Each IP family among them is a VRRP instance of its own, under one router ID. */
export interface Instance {
  name: string;
  routerID: number;
  /** Seconds between adverts. */
  interval: number;
  addresses: string[];
  /**
   * Those of `addresses` that adverts list. Members that disagree on this list all become the holder, so it never
   * grows, and an address can be added without every member having to reload at once.
   */
  advertised: string[];
  /** Checked lines from the Service's annotation. */
  directives: string[];
  preferredNode?: string;
  local?: LocalTraffic;
}

/** For `externalTrafficPolicy: Local`. */
export interface LocalTraffic {
  service: string;
  /** Those with a ready endpoint. */
  nodes: string[];
  healthPort?: number;
}

export interface GroupConfig {
  /** Of the KeepalivedGroup. */
  generation: number;
  /** The lines of `global_defs`. */
  globals: string[];
  interface?: string;
  interfaceFromIP?: string;
  /** For IPv4. IPv6 has only version 3, and so no password. */
  version: 2 | 3;
  password?: string;
  /** With unicast: the addresses of every member, by node. */
  peers?: Record<string, string[]>;
  instances: Instance[];
}

/** Each member keeps one in the group's ConfigMap, under its node's name. */
export interface MemberReport {
  /** The UID of its pod. */
  pod: string;
  /** That of the configuration in force. */
  generation?: number;
  /** Why the newest configuration is not in force. */
  problem?: string;
  device?: string;
  held: string[];
  /** Changes whenever `held` does. */
  claim: string;
  /** The others' claims to addresses in `held`. A member that is cut off can't list a newer one, which gives it away. */
  seen: string[];
  /** The node's own addresses and gateways. */
  reserved: string[];
}

/** By node. Anything malformed is left out. */
export function readReports({ data = {} }: Pick<ConfigMap, "data">): Map<string, MemberReport> {
  const reports = new Map<string, MemberReport>();
  for (const [node, text] of Object.entries(data)) {
    try {
      const report = JSON.parse(text) as MemberReport;
      if ([report.held, report.seen, report.reserved].every(Array.isArray)) reports.set(node, report);
    } catch {
      // Its member writes it again.
    }
  }
  return reports;
}
