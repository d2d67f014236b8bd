import { randomBytes } from "node:crypto";
import { text } from "node:stream/consumers";
import { isDeepStrictEqual } from "node:util";
import { run } from "../../deploy/launcher/run.js";
import { ensureTools } from "../../deploy/launcher/tools.js";
import type { Addon } from "../../shared/api/addon.ts";
import { addons, spokeClusters } from "../../shared/api/resources.ts";
import { errorMessage } from "../../shared/errors.ts";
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

/** What the hub would hold after `kubectl apply` of these files. kubectl itself says, so that the two can't disagree. */
export async function readProposals(hub: Target, files: string[], serverSide: boolean) {
  const { kubectl } = await ensureTools(["kubectl"]);
  const flags = [`--context=${hub.context}`, "--dry-run=server", "--output=json", `--server-side=${serverSide}`];
  const input = files.includes("-") ? await text(process.stdin) : undefined;
  const json = await run([kubectl, "apply", ...flags, ...files.map((file) => `--filename=${file}`)], {
    input,
    env: { KUBECONFIG: hub.kubeconfig },
  }).catch((error: unknown) => {
    // It first prints the objects that it did accept, and may quote its patch. Either can hold a Secret.
    const lines = errorMessage(error).split("\n").slice(1);
    const complaint = lines.slice(lines.lastIndexOf("}") + 1).filter((line) => !line.startsWith("{"));
    throw new Error(`kubectl refuses it: ${complaint.join("\n")}`);
  });
  const printed = JSON.parse(json) as Manifest;
  const objects = printed.kind === "List" ? (printed.items as Manifest[]) : [printed];
  const {
    addon = [],
    secret = [],
    other = [],
  } = Object.groupBy(objects, ({ apiVersion, kind, metadata }) => {
    if (kind === addons.kind && apiVersion === addons.apiVersion) return "addon";
    return kind === "Secret" && metadata.namespace === SECRETS_NAMESPACE ? "secret" : "other";
  });
  if (addon.length === 0) throw new Error(`There is no Addon in ${files.join(", ")}`);
  const proposedSecrets = Object.fromEntries(
    (secret as Secret[]).map(({ metadata, data = {} }) => [metadata.name, data]),
  );
  return {
    requests: addon.map(({ metadata: { name }, spec }): PreviewRequest => ({
      addon: { metadata: { name }, spec: spec as Addon["spec"] },
      secrets: proposedSecrets,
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

export async function diffAddon(hub: Target, request: PreviewRequest, timeoutMs: number) {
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
