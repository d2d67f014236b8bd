import type { V1PodStatus } from "@kubernetes/client-node";
import { pods } from "../../../shared/kube/resources.ts";
import { METRICS_NAMESPACE } from "../../../shared/names.ts";
import type { Health } from "../../applier/health.ts";
import type { CollectorStatus } from "./collector-contract.ts";
import type { Facts } from "../../addons/facts.ts";
import { COMPONENT_LABEL, HOST_NAMESPACE } from "./objects/manifests.ts";
import { KUBE_STATE_METRICS, NODE_EXPORTER } from "./own-stack/exporters.ts";

export const DISABLED: Health = { state: "Available", reason: "Disabled", message: "enableMetrics is false" };

export const degraded = (reason: string, message: string): Health => ({ state: "Degraded", reason, message });

const PORT_TAKEN = "its port on the node is taken";
const CANNOT_PULL = "its image can't be pulled";

const ADVICE: Record<string, string | undefined> = {
  [NODE_EXPORTER]: "prometheus.nodeExporter sets another port, or switches it off",
  [KUBE_STATE_METRICS]: "images.kubeStateMetrics names another image, and prometheus.kubeStateMetrics switches it off",
};

export function collectorHealth(name: string, revision: string, status: CollectorStatus | undefined): Health {
  if (status?.revision !== revision)
    return { state: "Progressing", reason: "Deployed", message: `${name} has yet to complete a cycle` };
  if (status.reason === "ForwardSuccessful")
    return { state: "Available", reason: status.reason, message: "The store accepts this cluster's samples" };
  return degraded("ForwardFailed", `${name}: ${status.message}`);
}

/** Why a pod won't run, in words that stay the same from one attempt to the next. */
function troubleOf({ conditions = [], containerStatuses = [] }: V1PodStatus): string | undefined {
  const unscheduled = conditions.find(({ type, status }) => type === "PodScheduled" && status === "False");
  // Other reasons not to schedule, such as a volume still in the making, pass by themselves.
  if (unscheduled?.message?.includes("free ports")) return PORT_TAKEN;
  const [container] = containerStatuses;
  if (!container || container.ready) return undefined;
  if (/ImagePull|ImageName|NeverPull/.test(container.state?.waiting?.reason ?? ""))
    return `${CANNOT_PULL} (${container.image})`;
  const ended = container.state?.terminated ?? container.lastState?.terminated;
  if (ended?.message?.includes("address already in use")) return PORT_TAKEN;
  return ended && container.restartCount > 1 ? `it keeps ending with ${ended.reason} (${ended.exitCode})` : undefined;
}

/** The first pod of the addon that won't run. A workload's own status doesn't say why, and says so late. */
export async function podHealth(facts: Facts, exporterPort: number): Promise<Health | undefined> {
  const inNamespace = (namespace: string) =>
    facts.list(
      pods,
      { namespace, labelSelector: "app.kubernetes.io/part-of=spokewise-metrics" },
      ({ metadata, status }) => ({
        component: metadata.labels?.[COMPONENT_LABEL] ?? "",
        pod: `${namespace}/${metadata.name}`,
        trouble: metadata.deletionTimestamp ? undefined : troubleOf(status ?? {}),
      }),
    );
  const all = await Promise.all([METRICS_NAMESPACE, HOST_NAMESPACE].map(inNamespace));
  const failing = all.flat().find(({ trouble }) => trouble);
  if (!failing) return undefined;
  const { component, pod, trouble } = failing;
  const cause = trouble === PORT_TAKEN ? `port ${exporterPort} is taken on its node` : trouble;
  const advice = ADVICE[component] ? `. Only its own metrics are missing; ${ADVICE[component]}` : "";
  return degraded("UpdateFailed", `Pod ${pod} doesn't run: ${cause}${advice}`);
}
