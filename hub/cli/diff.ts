import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { run } from "../../deploy/launcher/run.js";
import { ensureTools } from "../../deploy/launcher/tools.js";
import type { Addon } from "../../shared/api/addon.ts";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { errorMessage } from "../../shared/errors.ts";
import { cutToDepth, isMap, parseJson } from "../../shared/json.ts";
import { isTrue } from "../../shared/kube/conditions.ts";
import type { Manifest } from "../../shared/kube/objects.ts";
import { startOnDemand } from "../../shared/kube/on-demand-informer.ts";
import { secrets, type Secret } from "../../shared/kube/resources.ts";
import { createLogger } from "../../shared/log.ts";
import { SECRETS_NAMESPACE } from "../../shared/names.ts";
import { belongsOn } from "../fleet.ts";
import { addToGroup, answersTo, requestSecret, unpack } from "../rollout/preview-exchange.ts";
import type { PreviewGroup, PreviewRequest } from "../rollout/preview-exchange.ts";
import type { Target } from "./target.ts";

export type AddonDiff = Awaited<ReturnType<typeof diffAddon>>;

/** The objects that a dry run of kubectl prints. */
async function dryRun(hub: Target, words: string[], files: string[], input: string | undefined): Promise<Manifest[]> {
  const { kubectl } = await ensureTools(["kubectl"]);
  // JSON on one line: indented, a deeply nested object takes hundreds of megabytes.
  const flags = [`--context=${hub.context}`, '--output=jsonpath={@}{"\\n"}'];
  const printed = await run([kubectl, ...words, ...flags, ...files.map((file) => `--filename=${file}`)], {
    input,
    env: { KUBECONFIG: hub.kubeconfig },
  }).catch((error: unknown) => {
    // It first prints the objects that it did accept, and may quote its patch. Either can hold a Secret.
    const lines = errorMessage(error).split("\n").slice(1);
    throw new Error(`kubectl refuses it: ${lines.filter((line) => !line.startsWith("{")).join("\n")}`);
  });
  return printed
    .split("\n")
    .filter(Boolean)
    .map((line) => parseJson(line) as Manifest)
    .flatMap((object) => (object.kind === "List" ? (object.items as Manifest[]) : [object]))
    .map(cutToDepth);
}

const isAddon = ({ apiVersion, kind }: Manifest) => kind === addons.kind && apiVersion === addons.apiVersion;
const helmOf = ({ spec }: Manifest) => (spec as Addon["spec"] | undefined)?.helm;

/** A list is sent whole, so a null in one survives. */
function nullIn(node: unknown, path: string): string | undefined {
  if (node === null) return path;
  return Object.entries(isMap(node) ? node : {})
    .map(([key, value]) => nullIn(value, `${path}.${key}`))
    .find(Boolean);
}

function notesOn(written: Manifest | undefined): string[] {
  const path = nullIn((written && helmOf(written)?.values) ?? {}, "helm.values");
  return path
    ? [`${path} is null, which "kubectl apply" may drop. To remove a chart's default, write it in helm.valuesText`]
    : [];
}

/** What the hub would hold after `kubectl apply` of these files. kubectl itself says, so that the two can't disagree. */
export async function readProposals(hub: Target, files: string[], serverSide: boolean) {
  const input = files.includes("-") ? await text(process.stdin) : undefined;
  const objects = await dryRun(hub, ["apply", "--dry-run=server", `--server-side=${serverSide}`], files, input);
  // Only this shows the files as they are written, with their nulls.
  const written = objects.some((object) => isAddon(object) && helmOf(object))
    ? (await dryRun(hub, ["create", "--dry-run=client", "--validate=false"], files, input)).filter(isAddon)
    : [];
  const {
    addon = [],
    secret = [],
    other = [],
  } = Object.groupBy(objects, (object) => {
    if (isAddon(object)) return "addon";
    return object.kind === "Secret" && object.metadata.namespace === SECRETS_NAMESPACE ? "secret" : "other";
  });
  if (addon.length === 0) throw new Error(`There is no Addon in ${files.join(", ")}`);
  const proposedSecrets = Object.fromEntries(
    (secret as Secret[]).map(({ metadata, data = {} }) => [metadata.name, data]),
  );
  return {
    proposals: addon.map(({ metadata: { name }, spec }) => ({
      request: { addon: { metadata: { name }, spec: spec as Addon["spec"] }, secrets: proposedSecrets },
      notes: notesOn(written.findLast(({ metadata }) => metadata.name === name)),
    })),
    ignored: other.map(({ kind, metadata }) => `${kind} ${metadata.name}`),
  };
}

/** Resolves once these clusters have answered, or the time is up. */
async function ask({ kube }: Target, request: PreviewRequest, clusters: string[], timeoutMs: number) {
  const groups = new Map<string, PreviewGroup>();
  const silent = new Set(clusters);
  if (silent.size === 0) return { groups: [], silent: [] };
  const { metadata } = await kube.create(secrets, requestSecret(randomBytes(8).toString("hex"), request));
  const log = createLogger("spokewise", "error", process.stderr);
  const answers = startOnDemand({
    kube,
    log,
    signal: new AbortController().signal,
    resource: secrets,
    ...answersTo(metadata.name),
  });
  const done = Promise.withResolvers<void>();
  const timer = setTimeout(done.resolve, Math.min(timeoutMs, 2 ** 31 - 1));
  answers.informer.onChange((answer) => {
    for (const group of answer ? unpack<PreviewGroup[]>(answer) : []) {
      const awaited = group.clusters.filter((cluster) => silent.delete(cluster));
      if (awaited.length > 0) addToGroup(groups, { ...group, clusters: awaited });
    }
    if (silent.size === 0) done.resolve();
  });
  try {
    await answers.ready();
    await done.promise;
  } finally {
    clearTimeout(timer);
    answers.end();
    await kube.delete(secrets, metadata);
  }
  return { groups: [...groups.values()], silent: [...silent] };
}

export async function diffAddon(
  hub: Target,
  proposal: { request: PreviewRequest; notes: string[] },
  timeoutMs: number,
) {
  const { request } = proposal;
  const {
    metadata: { name },
    spec,
  } = request.addon;
  const [live, clusters] = await Promise.all([hub.kube.get(addons, { name }), hub.kube.list(spokeClusters)]);
  if (live?.metadata.deletionTimestamp) throw new Error(`The Addon ${name} is being deleted`);
  const concerned = clusters
    .map((cluster) => ({
      name: cluster.metadata.name,
      had: live !== undefined && belongsOn(live, cluster),
      gets: belongsOn(request.addon, cluster),
      connected: isTrue(cluster, "Connected"),
    }))
    .filter(({ had, gets }) => had || gets);
  const namesOf = (holds: (cluster: (typeof concerned)[number]) => boolean) =>
    concerned.filter(holds).map((each) => each.name);
  const { groups, silent } = await ask(
    hub,
    request,
    namesOf(({ connected }) => connected),
    timeoutMs,
  );
  const { gone = [], answered = [] } = Object.groupBy(groups, ({ unknown }) => (unknown ? "gone" : "answered"));
  const fields = Object.keys({ ...live?.spec, ...spec }) as (keyof Addon["spec"])[];
  return {
    addon: name,
    isNew: !live,
    changedFields: fields
      .filter((field) => !isDeepStrictEqual(live?.spec[field], spec[field]))
      .map((field) => `spec.${field}`),
    notes: proposal.notes,
    gained: namesOf(({ had }) => !had),
    lost: namesOf(({ gets }) => !gets),
    groups: answered
      .map(({ clusters: members, diff, errors, notes = [] }) => ({ clusters: members.sort(), diff, errors, notes }))
      .sort(
        (one, other) =>
          other.clusters.length - one.clusters.length || (one.clusters.join() < other.clusters.join() ? -1 : 1),
      ),
    unknown: [...namesOf(({ connected }) => !connected), ...gone.flatMap((group) => group.clusters)].sort(),
    /** Connected, but with no answer in time. */
    silent,
  };
}
