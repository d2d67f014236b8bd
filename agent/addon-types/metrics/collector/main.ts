import { join } from "node:path";
import { requiredSetting } from "../../../../shared/environment.ts";
import { createKubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { decodeSecretData, secrets } from "../../../../shared/kube/resources.ts";
import { serviceAccountConnection, serviceAccountDir } from "../../../../shared/kube/service-account.ts";
import { METRICS_NAMESPACE as namespace } from "../../../../shared/names.ts";
import { runProgram, type ProgramContext } from "../../../../shared/program.ts";
import { aborted } from "../../../../shared/wait.ts";
import { CONFIG_KEY, statusName, type CollectorConfig } from "../collector-contract.ts";
import { startCollector } from "./collector.ts";
import { createMetricsServer } from "./metrics-server.ts";
import { startStatusWriter } from "./status-writer.ts";

const { env } = process;

async function main({ log, signal, markReady }: ProgramContext): Promise<void> {
  const name = requiredSetting(env, "SPOKEWISE_COLLECTOR");
  const kube = createKubeClient(serviceAccountConnection(env));
  const options = {
    log,
    signal,
    spoolDir: requiredSetting(env, "SPOKEWISE_SPOOL_DIR"),
    tokenFile: join(serviceAccountDir(env), "token"),
    onStatus: startStatusWriter(kube, { namespace, name: statusName(name) }, log, signal),
  };
  const port = Number(requiredSetting(env, "SPOKEWISE_METRICS_PORT"));
  const serveMetrics = createMetricsServer({ port, host: env.SPOKEWISE_LISTEN_HOST }, log);
  let collector: ReturnType<typeof startCollector> | undefined;

  const fieldSelector = `metadata.name=${name}`;
  startInformer({ kube, log, signal, resource: secrets, namespace, fieldSelector }).onChange((secret) => {
    // While the Secret is missing, the last configuration holds.
    const config = parseConfig(decodeSecretData(secret)[CONFIG_KEY]);
    if (!config) return;
    log.info({ revision: config.revision }, "configuration loaded");
    if (collector) collector.configure(config);
    else collector = startCollector(config, options);
    markReady();
    serveMetrics(config.serving);
  });

  await aborted(signal);
  await collector?.stopped();
}

function parseConfig(text: string | undefined): CollectorConfig | undefined {
  try {
    return text === undefined ? undefined : (JSON.parse(text) as CollectorConfig);
  } catch {
    // The parser's own message would quote the text, which holds keys.
    throw new Error(`${CONFIG_KEY} is not JSON`);
  }
}

await runProgram("collector", env, main, { ownMetricsPort: true });
