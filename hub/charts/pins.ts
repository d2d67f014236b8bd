// A pin is the record that ties one Addon's chart source to the content that the source had when first fetched.
import type { ChartSource, PinnedChart } from "../../shared/api/addon-types/helm.ts";
import { digest } from "../../shared/hash.ts";
import { substitute, type ClusterInputs } from "../../shared/substitution.ts";
import type { Problem } from "../desired/renderer.ts";
import type { Fleet } from "../fleet.ts";

/** It has a `chart` for good, or until then the `failure` of the last attempt. */
export interface Pin {
  cluster?: undefined;
  /** The Addon, by name and not by UID, which a restore changes. */
  chartOf: string;
  chart?: PinnedChart;
  failure?: { reason: string; message: string };
}

export interface WantedChart {
  pin: string;
  source: ChartSource;
}

export const FETCHING_CHART = "FetchingChart";

/** An inline archive is large, and this is asked for each cluster. */
const archiveDigests = new WeakMap<ChartSource, string>();

/** Throws if the cluster lacks a value that the source uses. The way to reach a source is no part of the pin's name. */
export function wantedChart(addon: string, written: ChartSource, cluster: ClusterInputs): WantedChart {
  if (written.archive) {
    const content = archiveDigests.get(written) ?? digest(written.archive);
    archiveDigests.set(written, content);
    return { pin: `${addon}.${content}`, source: written };
  }
  const source = substitute(written, cluster);
  const { oci, repository, name, version } = source;
  return { pin: `${addon}.${digest(JSON.stringify([oci, repository, name, version]))}`, source };
}

/** The chart that a pin stands for. */
export function pinnedChart(fleet: Fleet, pin: string): Problem | { kind: "chart"; chart: PinnedChart } {
  const { chart, failure } = fleet.record("chart", pin)?.value ?? {};
  if (chart) return { kind: "chart", chart };
  if (failure) return { kind: "problem", ...failure };
  return { kind: "problem", pending: true, reason: FETCHING_CHART, message: "The hub is fetching the chart" };
}
