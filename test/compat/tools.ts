// Helm and kubectl on one cluster, with none of the user's settings, plugins or caches.
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../deploy/launcher/run.js";
import type { ControlPlane } from "../../deploy/sandbox/control-plane.ts";
import type { Manifest } from "../../shared/kube/objects.ts";

export type Tools = ReturnType<typeof toolsFor>;

export function toolsFor({ name, kubeconfig }: ControlPlane, dir: string) {
  const newFolder = () => mkdtempSync(join(dir, `${name}-`));
  const settings = Object.keys(process.env).filter((variable) => /^(HELM_|XDG_|KUBE)/.test(variable));
  const env = {
    ...Object.fromEntries(settings.map((variable) => [variable, undefined])),
    HOME: newFolder(),
    KUBECONFIG: kubeconfig,
  };
  const helm = (...args: string[]) => run(["helm", `--kube-context=${name}`, ...args], { env });
  const kubectl = (input: string, ...args: string[]) =>
    run(["kubectl", `--context=${name}`, ...args, "--filename=-"], { env, input });

  /** By kubectl's reading of YAML, which differs from other libraries' on scalars such as `0644` and `on`. */
  async function parse(documents: string[]): Promise<Manifest[]> {
    const filled = documents.filter((text) => /^\s*[^\s#]/m.test(text));
    if (filled.length === 0) return [];
    const input = filled.map((text) => `---\n${text}\n`).join("");
    const lines = await kubectl(
      input,
      "patch",
      "--local",
      "--type=merge",
      "--patch={}",
      '--output=jsonpath={@}{"\\n"}',
    );
    return (lines.match(/.+/g) ?? []).map((line) => JSON.parse(line));
  }

  return { helm, kubectl, parse, newFolder };
}
