import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { LimitFunction } from "p-limit";
import type { HelmSpec, PinnedChart } from "../../../shared/api/addon-types/helm.ts";
import { errorMessage } from "../../../shared/errors.ts";
import { digest } from "../../../shared/hash.ts";
import { withHelm } from "../../../shared/helm.ts";
import { namespaces } from "../../../shared/kube/resources.ts";
import { serviceAccountDir } from "../../../shared/kube/service-account.ts";
import { DNS_LABEL } from "../../../shared/names.ts";
import { PlanError, type AddonContext, type AddonInput } from "../../addons/addon-type.ts";
import { objectId } from "../../applier/inventory.ts";
import { areServed } from "./definitions.ts";
import { parseFiles } from "./documents.ts";
import { createDownloader } from "./download.ts";
import { identityOf, type Release } from "./release.ts";
import { render } from "./render.ts";
import { findHelmRelease } from "./takeover.ts";
import { confidentialValues, valuesFiles, type ValuesFile } from "./values.ts";

/** An addon's input, in the terms of a release. */
export interface Wanted extends Pick<Release, "name" | "namespace" | "inputHash"> {
  chart: PinnedChart;
  values: ValuesFile[];
  facts: object;
  factsHash: string;
  confidential: string[];
  adopt: boolean;
}

const MAX_RELEASE_NAME_LENGTH = 53;

const byKey = ([one]: [string, string], [other]: [string, string]) => (one < other ? -1 : 1);

export function toWanted(addon: string, input: AddonInput<HelmSpec>): Wanted {
  const { spec, chart, adopt, cluster } = input;
  const { releaseName: name = addon, namespace = addon } = spec;
  if (!chart) throw new Error("The hub sent no chart");
  if (!DNS_LABEL.test(namespace)) throw new PlanError("InvalidSpec", `helm.namespace: "${namespace}" is no DNS label`);
  if (!DNS_LABEL.test(name) || name.length > MAX_RELEASE_NAME_LENGTH) {
    const message = `helm.releaseName: "${name}" is no DNS label of at most ${MAX_RELEASE_NAME_LENGTH} characters`;
    throw new PlanError("InvalidSpec", message);
  }
  const values = valuesFiles(input);
  const facts = { name: cluster.name, labels: cluster.labels ?? {}, values: cluster.values };
  const inputHash = digest(JSON.stringify([chart.digest, name, namespace, values]));
  const factsHash = digest(JSON.stringify([facts.labels, facts.values].map((map) => Object.entries(map).sort(byKey))));
  const confidential = confidentialValues(input);
  return { name, namespace, chart, values, facts, inputHash, factsHash, confidential, adopt };
}

export function fulfils(release: Release | undefined, { inputHash, factsHash }: Wanted): boolean {
  return release?.inputHash === inputHash && (release.factsHash ?? factsHash) === factsHash;
}

/** Returns the way to make a release. It only reads the cluster, and runs Helm in its turn. */
export function createReleaseMaker(context: AddonContext, inTurn: LimitFunction) {
  const { kube, applier } = context;
  const download = createDownloader(context);

  async function make(wanted: Wanted, archive: Buffer, running: Release | undefined, signal: AbortSignal) {
    const { name, namespace, chart, values, inputHash, factsHash } = wanted;
    const continues = running?.name === name && running.namespace === namespace;
    const [system, existing] = await Promise.all([
      kube.get(namespaces, { name: "kube-system" }),
      findHelmRelease(kube, name, namespace),
    ]);
    if (existing && !continues && !wanted.adopt)
      throw new PlanError("Conflict", `Helm has a release ${name} in ${namespace}; set spec.adopt to take it over`);
    const isUpgrade = continues || existing !== undefined || (!running && context.wasRecovered());
    // The hub's Helm has read the archive, and refuses one that unpacks to more than 100 MiB.
    const texts = [await promisify(gunzip)(archive), ...values.map(({ text }) => text)];
    const mentions = (word: string) => texts.some((text) => text.includes(word));
    const facts = mentions("spokewise") ? { ...wanted.facts, id: system?.metadata.uid } : undefined;

    return withHelm(signal, async (helm): Promise<Release> => {
      const kubeconfig = kubeconfigFor(kube.server);
      const rendering = await render(helm, { archive, name, namespace, isUpgrade, values, facts, kubeconfig });
      const identities = rendering.objects.map((object) => identityOf(object, namespace));
      const current = new Set(identities.map(objectId));
      const taken = wanted.adopt ? existing : undefined;
      const [former = []] = taken ? await parseFiles(helm, [{ path: "Helm's release", text: taken.manifest }]) : [];
      const dropped = former.map((object) => identityOf(object, namespace)).filter((at) => !current.has(objectId(at)));
      return {
        ...rendering,
        id: randomBytes(8).toString("hex"),
        name,
        namespace,
        chart,
        inputHash,
        // Rendering again may change passwords and runs hooks, so a new label is no reason unless the chart can read it.
        factsHash: mentions("spokewise") ? factsHash : undefined,
        isUpgrade,
        provisional:
          (mentions("Capabilities") || mentions("lookup")) &&
          !(await areServed(applier.discovery, rendering.definitions)),
        superseded: [...dropped.reverse(), ...(taken?.history ?? [])],
      };
    });
  }

  return async (wanted: Wanted, running: Release | undefined, signal: AbortSignal): Promise<Release> => {
    const archive = await download(wanted.chart, signal);
    const made = inTurn(() => make(wanted, archive, running, signal));
    return made.catch((error: unknown) => {
      const hidden = wanted.confidential.toSorted((one, other) => other.length - one.length);
      const message = hidden.reduce((text, secret) => text.replaceAll(secret, "[hidden]"), errorMessage(error));
      throw new PlanError(error instanceof PlanError ? error.reason : "ChartCannotBeRendered", message);
    });
  };
}

function kubeconfigFor(server: string): object {
  const file = (name: string) => join(serviceAccountDir(process.env), name);
  return {
    "current-context": "here",
    contexts: [{ name: "here", context: { cluster: "here", user: "agent" } }],
    clusters: [{ name: "here", cluster: { server, "certificate-authority": file("ca.crt") } }],
    users: [{ name: "agent", user: { tokenFile: file("token") } }],
  };
}
