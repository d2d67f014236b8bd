import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { parseDuration } from "../shared/duration.ts";
import { listSetting, requiredSetting } from "../shared/environment.ts";
import { normalizeProxyEnvironment } from "../shared/hub-client/proxy-environment.ts";
import { createKubeClient } from "../shared/kube/client.ts";
import { serviceAccountConnection } from "../shared/kube/service-account.ts";
import { runProgram } from "../shared/program.ts";
import { VERSION } from "../shared/version.ts";
import { ADDON_TYPES } from "./addon-types/index.ts";
import { joinTrial } from "./addon-types/upgrade/trial.ts";
import { startAddonKeeper } from "./addons/addon-keeper.ts";
import type { HubAccess } from "./addons/addon-type.ts";
import { withHold } from "./addons/held-keeper.ts";
import { watchHold } from "./addons/hold.ts";
import { withPreviews } from "./addons/preview/previewing-keeper.ts";
import { createTypeRegistry } from "./addons/type-registry.ts";
import { createApplier } from "./applier/applier.ts";
import { createExemptions } from "./applier/exemptions.ts";
import { readFacts } from "./facts.ts";
import { createLink } from "./link/link.ts";
import { createProblemNotice } from "./link/problem-notice.ts";
import { addressesOf, openVault } from "./link/vault.ts";
import { openStateStore } from "./state/store.ts";
import { createWriterLease } from "./state/writer-lease.ts";

const { env } = process;

await runProgram("agent", env, async ({ log, signal, markReady }) => {
  normalizeProxyEnvironment(env);
  const cluster = requiredSetting(env, "SPOKEWISE_CLUSTER");
  const namespace = requiredSetting(env, "SPOKEWISE_NAMESPACE");
  const allowed = listSetting(env, "SPOKEWISE_ALLOW");
  const ownImage = requiredSetting(env, "SPOKEWISE_IMAGE");
  const proxy = env.https_proxy ? { url: env.https_proxy, noProxy: env.no_proxy ?? "" } : undefined;

  const client = createKubeClient(serviceAccountConnection(env));
  // No addon's webhook may keep the agent from its Lease, its credentials or its state.
  const { kube: exempt } = createExemptions(client, {
    name: "agent-records",
    requests: `has(request.namespace) && request.namespace == "${namespace}" && request.resource.resource in ["secrets", "configmaps", "leases"]`,
    mayPass: () => true,
  });
  const lease = createWriterLease({
    kube: exempt,
    log,
    signal,
    namespace,
    identity: env.SPOKEWISE_POD_NAME ?? randomUUID(),
    onStandby: markReady,
    onLost() {
      // At once: passes that are under way would go on writing. The container comes back as the one that stands by.
      log.warn("another agent has taken the Lease");
      process.exit(0);
    },
  });
  const kube = lease.guard(client);
  const own = { kube: lease.guard(exempt), log, signal, namespace };
  const applier = createApplier({ kube, log, signal, clusterWide: env.SPOKEWISE_CLUSTER_WIDE === "true" });
  const [facts] = await Promise.all([readFacts(kube, applier.discovery, log, signal), lease.acquire()]);
  if (signal.aborted) return;
  const [store, hold, trial, vault] = await Promise.all([
    openStateStore(own),
    watchHold({ kube, log, signal, namespace }),
    allowed.includes("agent") ? joinTrial({ kube, log, signal, image: ownImage, onPass }) : undefined,
    openVault({ ...own, joinSecret: requiredSetting(env, "SPOKEWISE_JOIN_SECRET") }),
  ]);

  // An upgrade that fails its trial must have restarted none of the addons' pods.
  const image = { name: trial?.earlierImage ?? ownImage, pullSecret: env.SPOKEWISE_IMAGE_PULL_SECRET || undefined };
  function onPass(): void {
    image.name = ownImage;
    addons.replanAll();
  }

  const noticeProblems = createProblemNotice({ ...own, vault });
  const link = createLink({
    cluster,
    vault,
    log,
    introduction: { ...facts, agentVersion: VERSION, instance: randomUUID() },
    proxied: proxy !== undefined,
    onState(state) {
      noticeProblems(state);
      trial?.onLinkState(state);
    },
  });
  const hub: HubAccess = {
    proxy,
    endpoint: () => ({ addresses: addressesOf(vault.read()), ca: vault.read().ca }),
    issueCertificate: link.issueCertificate,
    connect: link.connect,
  };
  const services = { kube, log, applier, store, image, hub };
  const types = createTypeRegistry(ADDON_TYPES, allowed, services);
  await types.resume(cluster);
  const handoverWaitMs = parseDuration(env.SPOKEWISE_HANDOVER_WAIT ?? "2s");
  const addons = startAddonKeeper({ services, types, signal, handoverWaitMs });
  const held = withHold(addons.keeper, hold, addons.installed);
  const keeper = withPreviews(held, { services, types, addons, signal });

  let endpoint = hub.endpoint();
  vault.onChange(() => {
    if (!isDeepStrictEqual(endpoint, hub.endpoint())) addons.replanAll();
    endpoint = hub.endpoint();
  });

  // Ready says nothing of the hub: an agent without it is still doing its job.
  markReady();
  await link.run(keeper, signal);
  await addons.idle();
  await lease.release();
});
