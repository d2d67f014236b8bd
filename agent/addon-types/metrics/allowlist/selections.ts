import type { MetricsSpec } from "../../../../shared/api/addon-types/metrics.ts";
import { errorMessage } from "../../../../shared/errors.ts";
import { configMaps } from "../../../../shared/kube/resources.ts";
import { named, type Facts } from "../../../addons/facts.ts";
import type { ClusterIdentity } from "../collector-contract.ts";
import { combineCustoms, CUSTOM_ALLOWLIST, readCustom } from "./customs.ts";
import { HOSTED_ALLOWLIST, PLATFORM_ALLOWLIST } from "./defaults.ts";
import { mergeAllowlists } from "./merge.ts";

/** What each collector forwards: the default list, then the Addon's, then the cluster's own. */
export async function readSelections(facts: Facts, spec: MetricsSpec, { type, hosted = {} }: ClusterIdentity) {
  const userWorkloadDefault = Object.keys(hosted).length > 0 ? HOSTED_ALLOWLIST : {};
  const customs = combineCustoms(await facts.list(configMaps, named(CUSTOM_ALLOWLIST), readCustom));
  try {
    const platform = mergeAllowlists([PLATFORM_ALLOWLIST, spec.allowlist ?? {}, ...customs.platform], type);
    const userWorkload = mergeAllowlists(
      [userWorkloadDefault, spec.userWorkloadAllowlist ?? {}, ...customs.userWorkload],
      type,
    );
    userWorkload.selectors = [...new Set([...userWorkload.selectors, ...customs.tenantSelectors])];
    return { platform, userWorkload, skipped: customs.skipped };
  } catch (error) {
    throw new Error(`An allowlist of the Addon is malformed: ${errorMessage(error)}`);
  }
}
