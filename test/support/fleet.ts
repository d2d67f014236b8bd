// A hub and spokes on real API servers, from the real charts, with hub and agents as local processes.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startControlPlane } from "../../deploy/sandbox/control-plane.ts";
import { freePort } from "../../deploy/sandbox/free-port.ts";
import { writeKubeconfig } from "../../deploy/sandbox/kubeconfig.ts";
import { enroll } from "../../hub/cli/enrolment.ts";
import { installChart } from "../../hub/cli/helm.ts";
import { NO_IMAGE, runLocally, toTarget } from "../../hub/cli/sandbox/local-programs.ts";
import { ADDON_TYPE_NAMES } from "../../shared/api/addon-types/index.ts";
import { spokewise, withKubectl } from "./commands.ts";

/**
 * Call `stop` in `after`. With SPOKEWISE_KEEP=1 the folder with every log stays.
 * - `spokes`: how many to enroll, as spoke-1, spoke-2…; `spare`: more clusters, left empty, as spare-1…
 * - `shareHub`: spoke-1 is the hub's own cluster, which saves starting one.
 * - `handoverWait`: the agents' wait before a deletion, which only tests of handovers need.
 */
export async function startFleet({
  spokes = 1,
  spare = 0,
  replicas = 1,
  ports: givenPorts,
  shareHub = false,
  allow = ADDON_TYPE_NAMES,
  hubValues = {},
  hubEnv = {},
  auditLog = false,
  handoverWait = "0s",
} = {}) {
  const dir = mkdtempSync(join(tmpdir(), "spokewise-test-"));
  const numbered = (prefix, length) => Array.from({ length }, (_, index) => `${prefix}-${index + 1}`);
  const names = ["hub", ...numbered("spoke", spokes).slice(shareHub ? 1 : 0), ...numbered("spare", spare)];
  const planes = await Promise.all(names.map((name) => startControlPlane({ dir, name, auditLog })));
  if (shareHub) planes.splice(1, 0, { ...planes[0], name: "spoke-1" });
  const kubeconfig = await writeKubeconfig(join(dir, "kubeconfig"), planes);
  const programs = [];

  async function run(cluster, chart, env) {
    const program = await runLocally(cluster, chart, env);
    programs.push(program);
    await program.ready();
    return { ...program, logText: () => readFileSync(program.log, "utf8") };
  }

  const clusters = planes.map((plane) => {
    const cluster = {
      ...withKubectl({ ...plane, kubeconfig }),
      agent: undefined,
      startAgent: async (env = {}) =>
        (cluster.agent = await run(cluster, "agent", { SPOKEWISE_HANDOVER_WAIT: handoverWait, ...env })),
    };
    return cluster;
  });

  const ports = givenPorts ?? (await Promise.all(Array.from({ length: replicas }, freePort)));
  const fleet = {
    dir,
    kubeconfig,
    hub: clusters[0],
    spokes: clusters.slice(1, 1 + spokes),
    spares: clusters.slice(1 + spokes),
    /** Of each replica. */
    addresses: ports.map((port) => `127.0.0.1:${port}`),
    replicas: [],
    /** Every hub and agent process that has run. */
    programs,
    spokewise: (...args) => spokewise(`--kubeconfig=${kubeconfig}`, ...args),

    async startReplica(index = 0, { cluster = fleet.hub, env = {} } = {}) {
      fleet.replicas[index] = await run(cluster, "hub", {
        SPOKEWISE_GRPC_PORT: String(ports[index]),
        ...hubEnv,
        ...env,
      });
      return fleet.replicas[index];
    },

    async enroll(cluster, { env, timeoutMs = 30_000, ...enrolment } = {}) {
      const awaitConnection = await enroll(toTarget(fleet.hub), toTarget(cluster), {
        name: cluster.name,
        allow,
        tokenLifetimeMs: 600_000,
        ...enrolment,
      });
      await cluster.agent?.stop();
      await cluster.startAgent(env);
      await awaitConnection({ timeoutMs, pods: false });
    },

    async stop() {
      await Promise.all(programs.map((program) => program.stop("SIGKILL")));
      await Promise.all(planes.map((plane) => plane.stop()));
      if (process.env.SPOKEWISE_KEEP) console.log(`Logs are in ${dir}`);
      else rmSync(dir, { recursive: true, force: true });
    },
  };

  try {
    await installChart(toTarget(fleet.hub), "hub", {
      values: { image: NO_IMAGE, addresses: fleet.addresses, ...hubValues },
    });
    await Promise.all(ports.map((_, index) => fleet.startReplica(index)));
    await Promise.all(fleet.spokes.map((spoke) => fleet.enroll(spoke)));
  } catch (error) {
    await fleet.stop();
    throw error;
  }
  return fleet;
}
