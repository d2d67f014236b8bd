// One member of a KeepalivedGroup: the program of its DaemonSet's pods.
import { requiredSetting } from "../../../../shared/environment.ts";
import { createKubeClient } from "../../../../shared/kube/client.ts";
import { startInformer } from "../../../../shared/kube/informer.ts";
import { decodeSecretData, secrets, type Secret } from "../../../../shared/kube/resources.ts";
import { serviceAccountConnection } from "../../../../shared/kube/service-account.ts";
import { runProgram } from "../../../../shared/program.ts";
import { aborted, pause } from "../../../../shared/wait.ts";
import { CONFIG_KEY, type GroupConfig } from "../member-contract.ts";
import { startReporter } from "./reporter.ts";
import { startSupervisor } from "./supervisor.ts";

const { env } = process;
const API_PATIENCE_MS = 3000;

function parseConfig(secret: Secret | undefined): GroupConfig | undefined {
  const text = decodeSecretData(secret)[CONFIG_KEY];
  try {
    return text === undefined ? undefined : (JSON.parse(text) as GroupConfig);
  } catch {
    // The parser's own message would quote the text, which holds the password.
    throw new Error(`${CONFIG_KEY} is not JSON`);
  }
}

await runProgram("member", env, async ({ log, signal, markReady }) => {
  const setting = (name: string) => requiredSetting(env, `SPOKEWISE_${name}`);
  const [namespace, node] = [setting("NAMESPACE"), setting("NODE")];
  const kube = createKubeClient(serviceAccountConnection(env));

  const reporter = startReporter({
    kube,
    log,
    // It has a last report to make at shutdown.
    signal: new AbortController().signal,
    at: { namespace, name: setting("REPORTS") },
    node,
    pod: setting("POD_UID"),
    onPredecessor: (report) => supervisor.inherit(report),
  });
  const supervisor = startSupervisor({
    dir: setting("RUN_DIR"),
    hostIP: setting("HOST_IP"),
    node,
    log,
    signal,
    onState(state) {
      if (state.generation !== undefined) markReady();
      reporter.report(state);
    },
  });

  const fieldSelector = `metadata.name=${setting("CONFIG_SECRET")}`;
  startInformer({ kube, log, signal, resource: secrets, namespace, fieldSelector }).onChange((secret) => {
    // While the Secret is missing, the last configuration holds.
    const config = parseConfig(secret);
    if (config) supervisor.configure(config);
  });
  setTimeout(supervisor.carryOn, API_PATIENCE_MS);

  try {
    await Promise.race([aborted(signal), supervisor.failure]);
  } finally {
    await supervisor.stop();
  }
  await Promise.race([reporter.idle(), pause(API_PATIENCE_MS, new AbortController().signal)]);
});
