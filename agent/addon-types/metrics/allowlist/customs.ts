import { parseAllDocuments } from "yaml";
import { allowlist, type Allowlist } from "../../../../shared/api/addon-types/metrics-allowlist.ts";
import { errorMessage, truncate } from "../../../../shared/errors.ts";
import type { ConfigMap } from "../../../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../../../shared/names.ts";
import { mergeAllowlists, selectorsOf } from "./merge.ts";

export const CUSTOM_ALLOWLIST = "observability-metrics-custom-allowlist";
const PLATFORM_KEY = "metrics_list.yaml";
const USER_WORKLOAD_KEY = "uwl_metrics_list.yaml";

/** In characters. All selectors go into one Secret and, at worst, into one URL. */
export const LIMITS = { file: 128 * 1024, tenant: 16 * 1024, allTenants: 192 * 1024 };

/** What counts of one namespace's custom allowlist. */
export interface Custom {
  namespace: string;
  platform: Allowlist[];
  userWorkload: Allowlist[];
  /** Of a namespace other than the addon's: its user-workload selectors, confined to it. */
  tenantSelectors: string[];
  /** What was skipped, and why. */
  skipped: string[];
}

/** One list for each document that is not empty. Throws with the cause on one line. */
export function parseAllowlists(text: string): Allowlist[] {
  if (text.length > LIMITS.file) throw new Error(`it is longer than ${LIMITS.file} characters`);
  // The library doesn't take CR alone for a line break, so a first comment would swallow the file.
  const lines = text.replace(/\r\n?/g, "\n");
  // The failsafe schema reads every other scalar as text, so a note may be a number.
  return parseAllDocuments(lines, { schema: "failsafe", customTags: ["null"], merge: true }).flatMap((document) => {
    const [flaw] = document.errors;
    if (flaw) throw new Error(flaw.message.replace(/:?\n[^]*/, ""));
    const content: unknown = document.toJS({ reviver: withoutNulls });
    if (content === undefined) return [];
    const { data, error } = allowlist.safeParse(content);
    if (error) throw new Error(`${error.issues[0]?.path.join(".") || "its top level"}: ${error.issues[0]?.message}`);
    return [data];
  });
}

/** A key or an item with nothing after it counts as absent. */
function withoutNulls(_: unknown, value: unknown): unknown {
  return Array.isArray(value) ? value.filter((item) => item !== undefined) : (value ?? undefined);
}

const lengthOf = (selectors: string[]) => selectors.join().length;

export function readCustom({ metadata: { namespace = "" }, data = {} }: ConfigMap): Custom {
  const custom: Custom = { namespace, platform: [], userWorkload: [], tenantSelectors: [], skipped: [] };

  function read<T>(key: string, use: (lists: Allowlist[]) => T[]): T[] {
    try {
      return use(parseAllowlists(data[key] ?? ""));
    } catch (error) {
      custom.skipped.push(truncate(`${key} in ${namespace}: ${errorMessage(error)}`, 300));
      return [];
    }
  }

  function checked(lists: Allowlist[]): Allowlist[] {
    mergeAllowlists(lists, "");
    return lists;
  }

  function confined(lists: Allowlist[]): string[] {
    const selectors = lists.flatMap((list) => selectorsOf(list, namespace));
    if (lengthOf(selectors) > LIMITS.tenant) throw new Error(`its selectors exceed ${LIMITS.tenant} characters`);
    return selectors;
  }

  if (namespace === METRICS_NAMESPACE)
    return { ...custom, platform: read(PLATFORM_KEY, checked), userWorkload: read(USER_WORKLOAD_KEY, checked) };
  if (data[PLATFORM_KEY]?.trim())
    custom.skipped.push(`${PLATFORM_KEY} in ${namespace}: it counts only in ${METRICS_NAMESPACE}`);
  return { ...custom, tenantSelectors: read(USER_WORKLOAD_KEY, confined) };
}

/** All customs as one, in the order given. */
export function combineCustoms(customs: Custom[]): Omit<Custom, "namespace"> {
  const skipped = customs.flatMap((custom) => custom.skipped);
  let room = LIMITS.allTenants;
  const tenantSelectors = customs.flatMap(({ namespace, tenantSelectors: selectors }) => {
    if (lengthOf(selectors) > room) {
      skipped.push(
        `${USER_WORKLOAD_KEY} in ${namespace}: all namespaces together exceed ${LIMITS.allTenants} characters`,
      );
      return [];
    }
    room -= lengthOf(selectors);
    return selectors;
  });
  return {
    platform: customs.flatMap(({ platform }) => platform),
    userWorkload: customs.flatMap(({ userWorkload }) => userWorkload),
    tenantSelectors,
    skipped,
  };
}
