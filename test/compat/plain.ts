// Installs, upgrades and removes an entry with Helm or kubectl alone.
import pRetry from "p-retry";
import { STEP_TIMEOUT_MS } from "./through-spokewise.ts";
import type { Tools } from "./tools.ts";
import { helmArguments, type Version } from "./versions.ts";

const TIMEOUT = `--timeout=${STEP_TIMEOUT_MS}ms`;
const asText = (objects: object[]) => objects.map((object) => JSON.stringify(object)).join("\n");

export function plainly({ helm, kubectl }: Tools) {
  return {
    async apply(version: Version, ...flags: string[]): Promise<unknown> {
      if ("chart" in version) {
        const command = version.isUpgrade ? ["upgrade"] : ["install", "--create-namespace"];
        return helm(...command, ...helmArguments(version.entry, version.chart), TIMEOUT, ...flags);
      }
      // kubectl goes by the order of the files, so people run it again for what came before its CRD or namespace.
      return pRetry(() => kubectl(asText(version.objects), "apply", "--server-side", ...flags), {
        retries: 2,
        shouldRetry: ({ error }) => /ensure CRDs are installed first|namespaces "\S+" not found/.test(error.message),
      });
    },

    remove(version: Version): Promise<unknown> {
      const { name, namespace } = version.entry;
      if ("chart" in version) return helm("uninstall", name, `--namespace=${namespace}`, TIMEOUT);
      return kubectl(asText(version.objects), "delete", "--ignore-not-found", TIMEOUT);
    },
  };
}
