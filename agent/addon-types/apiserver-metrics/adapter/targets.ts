import { isDeepStrictEqual } from "node:util";
import { Counter } from "@prometheus-io/client";
import { errorMessage } from "../../../../shared/errors.ts";
import type { KubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { formatSelector } from "../../../../shared/kube/label-selector.ts";
import { objectKey, type KubeObject } from "../../../../shared/kube/objects.ts";
import { decodeSecretData, pods, secrets } from "../../../../shared/kube/resources.ts";
import type { Logger } from "../../../../shared/log.ts";
import type { AdapterSettings } from "../contract.ts";
import { createPacer } from "./pacer.ts";
import { rateOf, withSample, type Samples } from "./rates.ts";
import { scrape } from "./scrape.ts";

export interface AdapterContext {
  kube: KubeClient;
  log: Logger;
  signal: AbortSignal;
  settings: AdapterSettings;
}

export type Targets = ReturnType<typeof watchTargets>;

const changes = new Counter({
  name: "spokewise_adapter_target_changes_total",
  help: "Targets that came, went, or changed their IP or labels.",
});
const scrapes = new Counter({
  name: "spokewise_adapter_scrapes_total",
  help: "Visits to targets. One is skipped while its namespace lacks a Secret.",
  labelNames: ["result"],
});

const identityOf = ({ metadata: { name, namespace, uid, resourceVersion } }: KubeObject) => ({
  name,
  namespace,
  uid,
  resourceVersion,
});

const now = () => Math.round(performance.now());

/** Follows the API server pods, scrapes them, and knows their rates. */
export function watchTargets({ kube, log, signal, settings }: AdapterContext) {
  const isCovered = ({ metadata }: KubeObject) => metadata.namespace?.startsWith(settings.namespacePrefix) ?? false;
  /** By UID, so that a pod which is made again starts afresh. */
  const histories = new Map<string | undefined, { samples: Samples; problem?: string }>();

  const targets = startInformer({
    kube,
    log,
    signal,
    resource: pods,
    labelSelector: formatSelector({ matchLabels: settings.podLabels }),
    // A pod that has ended still names its IP, which may be another's by now.
    fieldSelector: "status.phase!=Succeeded,status.phase!=Failed",
    keep: (pod) => ({ metadata: { ...identityOf(pod), labels: pod.metadata.labels }, ip: pod.status?.podIP }),
    indexes: { namespace: ({ metadata }) => [metadata.namespace ?? ""] },
  });

  /** Keeps one key of the Secrets of this name. A CA's Secret may hold its private key too. */
  function watchSecrets(name: string, key: string) {
    const informer = startInformer({
      kube,
      log,
      signal,
      resource: secrets,
      fieldSelector: `metadata.name=${name}`,
      keep: (secret) => ({
        metadata: identityOf(secret),
        text: isCovered(secret) && decodeSecretData(secret)[key]?.trim(),
      }),
    });
    function read(namespace: string | undefined): string | undefined {
      const secret = informer.get(objectKey({ name, namespace }));
      if (secret && !secret.text) throw new Error(`the Secret ${name} has nothing in its key ${key}`);
      return secret?.text || undefined;
    }
    return { synced: informer.synced, read };
  }
  const authorities = watchSecrets(settings.caSecret, "ca.crt");
  const tokens = watchSecrets(settings.tokenSecret, "token");
  const synced = Promise.all([targets.synced, authorities.synced, tokens.synced]);

  async function visit(key: string): Promise<void> {
    await synced;
    const { metadata, ip } = targets.get(key) ?? {};
    const history = histories.get(metadata?.uid);
    if (!history || !ip) return;
    const timeoutSeconds = settings.interval / 2;
    const deadline = AbortSignal.timeout(timeoutSeconds * 1000);
    let problem: string | undefined;
    try {
      const [ca, token] = [authorities, tokens].map(({ read }) => read(metadata?.namespace));
      if (ca && token) {
        const reading = await scrape({ ...settings, ip, ca, token, signal: deadline });
        history.samples = withSample(history.samples, { ...reading, at: now() }, settings);
      } else problem = `its namespace has no Secret ${ca ? settings.tokenSecret : settings.caSecret}`;
      scrapes.inc({ result: problem ? "skipped" : "success" });
    } catch (error) {
      problem = deadline.aborted ? `it took more than ${timeoutSeconds} s` : errorMessage(error);
      scrapes.inc({ result: "failure" });
    }
    if (problem && problem !== history.problem) log.warn({ pod: key, problem }, "could not scrape a target");
    history.problem = problem;
  }
  const pacer = createPacer(settings, signal, visit);

  targets.onChange(
    (current, previous) => {
      const pod = current ?? previous;
      if (!pod || !isCovered(pod)) return;
      changes.inc();
      if (!current) histories.delete(pod.metadata.uid);
      else if (!previous) histories.set(pod.metadata.uid, { samples: [] });
      if (!current?.ip) pacer.remove(objectKey(pod.metadata));
      else if (current.ip !== previous?.ip) pacer.add(objectKey(pod.metadata));
    },
    (current, previous) =>
      current.ip !== previous.ip || !isDeepStrictEqual(current.metadata.labels, previous.metadata.labels),
  );

  return {
    synced,
    /** The targets in a namespace that have a rate. */
    ratesIn: (namespace: string) =>
      targets.byIndex("namespace", namespace).flatMap(({ metadata }) => {
        const rate = rateOf(histories.get(metadata.uid)?.samples ?? [], now(), settings);
        return rate ? [{ pod: metadata, ...rate }] : [];
      }),
  };
}
