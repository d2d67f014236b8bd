// The addon's part of the config.yaml of OpenShift's two monitoring ConfigMaps.
import { isDeepStrictEqual } from "node:util";
import { CLUSTER_ID_LABEL, type Alertmanager } from "./alertmanager.ts";
import { insertYaml, readYaml, removeYaml, type Path } from "./yaml-splice.ts";

/** The credentials beside each Prometheus. An entry whose CA is in this Secret is the addon's. */
export const ALERTMANAGER_SECRET = "spokewise-alertmanager";

const LIST = "additionalAlertmanagerConfigs";

export interface Place {
  /** The key under which this ConfigMap has its Prometheus. */
  section: string;
  /** Only the platform's has the label. */
  labelled: boolean;
}

export interface Forwarding {
  alertmanager: Alertmanager;
  clusterId: string;
}

/** The chart's admission policy spells this entry out, key by key. Change the two together. */
function entryFor({ url, credentials }: Alertmanager) {
  const reference = (key: string) => ({ name: ALERTMANAGER_SECRET, key });
  const client = credentials["tls.crt"] && { cert: reference("tls.crt"), key: reference("tls.key") };
  const scheme = url.protocol.slice(0, -1);
  return {
    scheme,
    apiVersion: "v2",
    pathPrefix: url.pathname,
    staticConfigs: [`${url.hostname}:${url.port || (scheme === "https" ? 443 : 80)}`],
    ...(credentials.token && { bearerToken: reference("token") }),
    tlsConfig: { ca: reference("ca.crt"), ...client },
  };
}

export function valueAt(data: unknown, path: Path): unknown {
  return path.reduce((node, step) => (node as Record<string, unknown> | null | undefined)?.[step], data);
}

const labelPath = ({ section }: Place) => [section, "externalLabels", CLUSTER_ID_LABEL];
const isOwn = (entry: unknown) => valueAt(entry, ["tlsConfig", "ca", "name"]) === ALERTMANAGER_SECRET;

function entriesOf(text: string, { section }: Place): unknown[] {
  const entries = valueAt(readYaml(text), [section, LIST]);
  return Array.isArray(entries) ? entries : [];
}

function withoutEntries(text: string, place: Place): string {
  const own = entriesOf(text, place).flatMap((entry, index) => (isOwn(entry) ? [index] : []));
  return own.reduceRight((rest, index) => removeYaml(rest, [place.section, LIST, index]), text);
}

function withoutLabel(text: string, place: Place): string {
  const isThere = place.labelled && valueAt(readYaml(text), labelPath(place)) !== undefined;
  return isThere ? removeYaml(text, labelPath(place)) : text;
}

export function hasForwarding(text: string, place: Place): boolean {
  return entriesOf(text, place).some(isOwn);
}

/** Returns the very same text if it is as it should be. Throws if it can't be read, or edited safely. */
export function withForwarding(text: string, place: Place, { alertmanager, clusterId }: Forwarding): string {
  const entry = entryFor(alertmanager);
  let edited = text;
  if (place.labelled && valueAt(readYaml(text), labelPath(place)) !== clusterId)
    edited = insertYaml(withoutLabel(edited, place), labelPath(place), clusterId);
  if (!isDeepStrictEqual(entriesOf(edited, place).filter(isOwn), [entry]))
    edited = insertYaml(withoutEntries(edited, place), [place.section, LIST, 0], entry);
  return checked(text, edited, place);
}

export function withoutForwarding(text: string, place: Place): string {
  return checked(text, withoutLabel(withoutEntries(text, place), place), place);
}

/** Anchors and merge keys can make an edit in one place change another. */
function checked(before: string, after: string, place: Place): string {
  if (isDeepStrictEqual(othersSettings(before, place), othersSettings(after, place))) return after;
  throw new Error("the edit would change other settings too; write it without anchors and merge keys");
}

function othersSettings(text: string, place: Place) {
  // Through JSON, so that a node and its aliases become separate objects.
  const { [place.section]: section, ...top } = JSON.parse(JSON.stringify(readYaml(text) ?? {})) as Record<
    string,
    object
  >;
  const { externalLabels, [LIST]: _, ...settings } = (section ?? {}) as Record<string, object>;
  const labels = Object.entries(externalLabels ?? {}).filter(([name]) => !place.labelled || name !== CLUSTER_ID_LABEL);
  return { top, settings, labels, entries: entriesOf(text, place).filter((entry) => !isOwn(entry)) };
}
