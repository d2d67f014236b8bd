import { clientOver, type KubeClient } from "../../../shared/kube/client.ts";
import type { ManagedFields, Manifest } from "../../../shared/kube/objects.ts";
import { ApiError, isApiError, type Call } from "../../../shared/kube/transport.ts";
import { beyond, union, valueAt, without } from "../../applier/fields/field-set.ts";
import { fieldsOf } from "../../applier/fields/managers.ts";

/** One of the two is missing for a creation or a deletion. */
export interface Change {
  before?: Manifest;
  after?: Manifest;
  /** The API server could not look at it, since its namespace or its CRD is only about to be made, or it is made again. */
  unchecked?: boolean;
}

/** A client whose every write is a dry run, and what each would have changed, by the object's path. */
export function createDryRunClient(kube: KubeClient) {
  const changes = new Map<string, Change>();
  /** Parts of paths that lead nowhere until the dry runs so far are made for real. */
  const promised: string[] = [];
  /** By path: the managedFields that an object would have by now. */
  const reassigned = new Map<string, ManagedFields[]>();
  const isPromised = (path: string, error: unknown) =>
    isApiError(error, 404) && promised.some((part) => path.includes(part));
  const isDeleted = (path: string) => changes.has(path) && !changes.get(path)?.after;

  function note(path: string, change: Change): void {
    changes.set(path, change);
    const { before, after } = change;
    if (after?.kind === "Namespace" && !before) promised.push(`/namespaces/${after.metadata.name}/`);
    if (after?.kind === "CustomResourceDefinition") promised.push(`/apis/${(after.spec as { group: string }).group}/`);
  }

  /** An apply would also remove the fields that its manager has taken over, and the server would fill in their defaults. */
  async function withoutTakenFields(path: string, after: Manifest, sent: Manifest, manager: string | null) {
    const { own = [], others = [] } = Object.groupBy(reassigned.get(path) ?? [], (entry) =>
      entry.manager === manager ? "own" : "others",
    );
    const staying = [...others, ...(after.metadata.managedFields ?? []).filter((entry) => entry.manager === manager)];
    const dropped = beyond(union(...own.map(fieldsOf)), union(...staying.map(fieldsOf))).filter(
      (at) => valueAt(sent, at) === undefined,
    );
    if (dropped.length === 0) return after;
    return kube
      .call<Manifest>({ method: "PUT", path: `${path}?dryRun=All`, body: dropped.reduce(without, after) })
      .catch(() => after);
  }

  async function write(request: Call): Promise<unknown> {
    const [path = "", query = ""] = request.path.split("?");
    const parameters = new URLSearchParams(query);
    if (parameters.has("dryRun")) return kube.call(request);
    parameters.set("dryRun", "All");
    const dryRun = { ...request, path: `${path}?${parameters.toString()}` };
    const sent = request.body as Manifest;
    const at = request.method === "POST" ? `${path}/${sent.metadata.name}` : path;
    const before = await kube.call<Manifest>({ method: "GET", path: at }).catch((error: unknown) => {
      if (!isApiError(error, 404)) throw error;
      return undefined;
    });

    if (request.method === "DELETE") {
      // Where a deletion has a body, the API server reads its options from that alone.
      await kube.call({ ...dryRun, body: { ...(request.body as object), dryRun: ["All"] } });
      note(at, { before });
      return { metadata: {} };
    }
    if (isDeleted(at)) {
      note(at, { before, after: sent, unchecked: true });
      return sent;
    }
    if (request.method === "PATCH" && sent.metadata?.managedFields) {
      reassigned.set(at, sent.metadata.managedFields);
      return before;
    }
    try {
      const after = await withoutTakenFields(
        at,
        await kube.call<Manifest>(dryRun),
        sent,
        parameters.get("fieldManager"),
      );
      note(at, { before, after });
      return after;
    } catch (error) {
      // The patch before this one would have cleared the way.
      const cleared = isApiError(error, 422) && changes.get(at)?.after;
      if (cleared) return cleared;
      if (!isPromised(path, error)) throw error;
      note(at, { after: sent, unchecked: true });
      return sent;
    }
  }

  async function call(request: Call): Promise<unknown> {
    // An access review is posted, but stores nothing.
    if (request.method !== "GET" && !request.path.startsWith("/apis/authorization.k8s.io/")) return write(request);
    if (isDeleted(request.path)) throw new ApiError(404, "it would have been deleted");
    return kube.call(request).catch((error: unknown) => {
      const isList = request.path.includes("limit=");
      if (!isList || !isPromised(request.path, error)) throw error;
      return { items: [], metadata: { resourceVersion: "0" } };
    });
  }

  const open: KubeClient["open"] = (request) =>
    request.method === "GET" ? kube.open(request) : Promise.reject(new Error("a preview makes no raw writes"));
  return { kube: clientOver(kube.server, open, call as KubeClient["call"]), changes };
}
