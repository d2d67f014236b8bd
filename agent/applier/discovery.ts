import { apiPath, type KubeClient } from "../../shared/kube/client.ts";
import { groupOf, type Manifest, type Resource } from "../../shared/kube/objects.ts";
import { isApiError } from "../../shared/kube/transport.ts";
import { groupKind } from "./inventory.ts";

export interface ServedKind extends Resource<Manifest> {
  namespaced: boolean;
}

export type Discovery = ReturnType<typeof createDiscovery>;

// A kind that is missing is asked for again, but once for a whole batch of its objects.
const MISSING_KIND_TTL_MS = 250;

/** Finds where the cluster serves a kind, asking only for the API groups in use. */
export function createDiscovery(kube: KubeClient) {
  const known = new Map<string, { askedAt: number; kinds: Promise<ServedKind[]> }>();
  let revision = 0;

  async function read<T>(path: string): Promise<T | undefined> {
    try {
      return await kube.call<T>({ method: "GET", path });
    } catch (error) {
      if (isApiError(error, 404)) return undefined;
      throw error;
    }
  }

  function ask(apiVersion: string) {
    const kinds = read<{ resources?: { name: string; kind: string; namespaced: boolean }[] }>(apiPath(apiVersion)).then(
      (list) =>
        (list?.resources ?? [])
          .filter(({ name }) => !name.includes("/"))
          .map(({ name, kind, namespaced }) => ({ apiVersion, kind, plural: name, namespaced })),
    );
    kinds.catch(() => known.delete(apiVersion));
    const answer = { askedAt: performance.now(), kinds };
    known.set(apiVersion, answer);
    return answer;
  }

  async function find(apiVersion: string, kind: string): Promise<ServedKind | undefined> {
    const answer = known.get(apiVersion) ?? ask(apiVersion);
    const found = (await answer.kinds).find((served) => served.kind === kind);
    if (found || performance.now() - answer.askedAt < MISSING_KIND_TTL_MS) return found;
    const newer = known.get(apiVersion);
    return (await (newer && newer !== answer ? newer : ask(apiVersion)).kinds).find((served) => served.kind === kind);
  }

  return {
    find,

    /** For an object applied earlier, whose version the cluster may have dropped since. */
    async findInAnyVersion(apiVersion: string, kind: string): Promise<ServedKind | undefined> {
      const exact = await find(apiVersion, kind);
      if (exact || !groupOf(apiVersion)) return exact;
      const group = await read<{ versions: { groupVersion: string }[] }>(
        `/apis/${encodeURIComponent(groupOf(apiVersion))}`,
      );
      const served = await Promise.all((group?.versions ?? []).map(({ groupVersion }) => find(groupVersion, kind)));
      return served.find(Boolean);
    },

    /** Every kind that is served now, in one version each. A group whose server is down is left out. */
    async all(): Promise<ServedKind[]> {
      const { groups = [] } = (await read<{ groups?: { versions: { groupVersion: string }[] }[] }>("/apis")) ?? {};
      const versions = ["v1", ...groups.flatMap((group) => group.versions.map(({ groupVersion }) => groupVersion))];
      const unlessDown = (error: unknown) => (isApiError(error, 503) ? [] : Promise.reject(error));
      const kinds = (await Promise.all(versions.map((version) => ask(version).kinds.catch(unlessDown)))).flat();
      return [...Map.groupBy(kinds, groupKind).values()].flatMap((inVersions) => inVersions.slice(0, 1));
    },

    /** Call when the server turns out not to serve what it used to. */
    forget(apiVersion: string): void {
      known.delete(apiVersion);
      revision++;
    },
    /** Changes when an earlier answer may no longer hold. */
    revision: () => revision,
  };
}
