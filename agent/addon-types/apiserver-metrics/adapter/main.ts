import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { requiredSetting } from "../../../../shared/environment.ts";
import { createKubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { configMaps } from "../../../../shared/kube/resources.ts";
import { serviceAccountConnection } from "../../../../shared/kube/service-account.ts";
import { runProgram } from "../../../../shared/program.ts";
import { aborted } from "../../../../shared/wait.ts";
import { API_PORT, TLS_DIR, type AdapterSettings } from "../contract.ts";
import { createApi } from "./api.ts";
import { AUTHENTICATION_CONFIG, frontProxyIn } from "./authentication.ts";
import { createAuthorizer } from "./authorization.ts";
import { createApiServer } from "./server.ts";
import { watchTargets } from "./targets.ts";

/** The aggregator goes on sending requests until it hears that the pod is ending. */
const DRAIN_MS = 2000;

const { env } = process;

await runProgram("adapter", env, async ({ log, signal, markReady }) => {
  const settings = JSON.parse(requiredSetting(env, "SPOKEWISE_SETTINGS")) as AdapterSettings;
  const kube = createKubeClient(serviceAccountConnection(env));
  const targets = watchTargets({ kube, log, signal, settings });
  const api = createApi({
    metricName: settings.metricName,
    ratesIn: targets.ratesIn,
    authorize: createAuthorizer(kube),
  });
  const read = (file: string) => readFileSync(join(TLS_DIR, file), "utf8");
  const { server, trust } = createApiServer({ certificate: read("tls.crt"), key: read("tls.key") }, api, log);

  const { namespace, name } = AUTHENTICATION_CONFIG;
  const fieldSelector = `metadata.name=${name}`;
  const config = startInformer({ kube, log, signal, resource: configMaps, namespace, fieldSelector });
  config.onChange((current) => trust(frontProxyIn(current ?? {})));

  await Promise.race([Promise.all([targets.synced, config.synced]), aborted(signal)]);
  await once(server.listen(API_PORT), "listening");
  markReady();
  await aborted(signal);
  await aborted(AbortSignal.timeout(DRAIN_MS));
});
