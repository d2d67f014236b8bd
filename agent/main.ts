import { randomUUID } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import { listSetting, requiredSetting } from "../shared/environment.ts";
import { normalizeProxyEnvironment } from "../shared/hub-client/proxy-environment.ts";
import { createKubeClient } from "../shared/kube/client.ts";
import { serviceAccountConnection } from "../shared/kube/service-account.ts";
import { runProgram } from "../shared/program.ts";
import { VERSION } from "../shared/version.ts";
import { startAddonKeeper } from "./addons/addon-keeper.ts";
import type { HubAccess } from "./addons/addon-type.ts";
import { resumeControllers } from "./addons/types.ts";
import { withHold } from "./addons/held-keeper.ts";
import { watchHold } from "./addons/hold.ts";
import { withPreviews } from "./addons/preview/previewing-keeper.ts";
import { createApplier } from "./applier/applier.ts";
import { readFacts } from "./facts.ts";
import { createLink } from "./link/link.ts";
import { createProblemNotice } from "./link/problem-notice.ts";
import { addressesOf, openVault } from "./link/vault.ts";
import { openStateStore } from "./state/store.ts";
import { joinTrial } from "./addon-types/upgrade/trial.ts";

const { env } = process;

await runProgram("agent", env, async ({ log, signal, markReady }) => {
  normalizeProxyEnvironment(env);
  const cluster = requiredSetting(env, "SPOKEWISE_CLUSTER");
  const namespace = requiredSetting(env, "SPOKEWISE_NAMESPACE");
  const allowed = listSetting(env, "SPOKEWISE_ALLOW");
  const ownImage = requiredSetting(env, "SPOKEWISE_IMAGE");
  const proxy = env.https_proxy ? { url: env.https_proxy, noProxy: env.no_proxy ?? "" } : undefined;

  const kube = createKubeClient(serviceAccountConnection(env));
  const applier = createApplier({ kube, log, signal, clusterWide: env.SPOKEWISE_CLUSTER_WIDE === "true" });
  const facts = await readFacts(kube, applier.discovery, log, signal);
  const [store, hold, trial, vault] = await Promise.all([
    openStateStore(kube, namespace, log),
    watchHold({ kube, log, signal, namespace }),
    allowed.includes("agent") ? joinTrial({ kube, log, signal, image: ownImage, onPass }) : undefined,
    openVault({ kube, log, signal, namespace, joinSecret: requiredSetting(env, "SPOKEWISE_JOIN_SECRET") }),
  ]);

  // An upgrade that fails its trial must have restarted none of the addons' pods.
  const image = { name: trial?.earlierImage ?? ownImage, pullSecret: env.SPOKEWISE_IMAGE_PULL_SECRET || undefined };
  function onPass(): void {
    image.name = ownImage;
    addons.replanAll();
  }

  const noticeProblems = createProblemNotice({ kube, log, signal, namespace, vault });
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
  await resumeControllers(services, allowed);
  const addons = startAddonKeeper(services, allowed, signal);
  const held = withHold(addons.keeper, hold, addons.installed);
  const keeper = withPreviews(held, { services, allowed, signal }, addons.installed);

  let endpoint = hub.endpoint();
  vault.onChange(() => {
    if (!isDeepStrictEqual(endpoint, hub.endpoint())) addons.replanAll();
    endpoint = hub.endpoint();
  });

  // Ready says nothing of the hub: an agent without it is still doing its job.
  markReady();
  await link.run(keeper, signal);
  await addons.idle();
});
