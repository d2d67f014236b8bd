import { text } from "node:stream/consumers";
import { createInterface } from "node:readline";
import { parseJson } from "../json.ts";
import type { KubeObject, ObjectName, Resource } from "./objects.ts";
import { ApiError, createTransport, isApiError, type Call, type Connection, type Transport } from "./transport.ts";

export interface Selection {
  namespace?: string;
  labelSelector?: string;
  fieldSelector?: string;
  /** Fetch only each object's metadata. */
  metadataOnly?: boolean;
  signal?: AbortSignal;
}

export interface Page<T> {
  items: T[];
  metadata: { resourceVersion: string; continue?: string };
}

export interface WatchEvent<T> {
  type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  object: T;
}

export interface WriteOptions {
  manager?: string;
  dryRun?: boolean;
  /** Refuse unknown fields, instead of dropping them. */
  strict?: boolean;
}

export interface ApplyOptions extends WriteOptions {
  manager: string;
  subresource?: "status";
}

export type KubeClient = ReturnType<typeof createKubeClient>;

const PAGE_SIZE = 500;

/** `/api/v1` or `/apis/group/version`. */
export function apiPath(apiVersion: string): string {
  const segments = apiVersion.split("/").map(encodeURIComponent);
  return `/${segments.length > 1 ? "apis" : "api"}/${segments.join("/")}`;
}

type Query = Record<string, string | number | boolean | undefined>;

function pathTo(resource: Resource, at: Partial<ObjectName> & { subresource?: string }, query: Query = {}): string {
  const segments = [...(at.namespace ? ["namespaces", at.namespace] : []), resource.plural];
  if (at.name !== undefined) segments.push(at.name);
  if (at.subresource) segments.push(at.subresource);
  // URL parsing would fold these away, and the call would land on the collection or the namespace.
  const folded = segments.find((segment) => /^\.{0,2}$/.test(segment));
  if (folded !== undefined) throw new Error(`"${folded}" is not a valid name for a ${resource.kind}`);
  const parameters = Object.entries(query).flatMap<[string, string]>(([key, value]) =>
    value ? [[key, String(value)]] : [],
  );
  const search = parameters.length > 0 ? `?${new URLSearchParams(parameters).toString()}` : "";
  return `${apiPath(resource.apiVersion)}/${segments.map(encodeURIComponent).join("/")}${search}`;
}

function queryFor({ manager, dryRun, strict }: WriteOptions): Query {
  return { fieldManager: manager, dryRun: dryRun && "All", fieldValidation: strict && "Strict" };
}

function unlessMissing(error: unknown): undefined {
  if (!isApiError(error, 404)) throw error;
}

/** A client that sends objects as plain JSON, field for field, over kept-alive connections. */
export function createKubeClient(connection: Connection) {
  const open = createTransport(connection);
  return clientOver(
    connection.server,
    open,
    async <T>(request: Call) => parseJson(await text(await open(request))) as T,
  );
}

/** Every method goes through `call`, but for watches, which go through `open`. */
export function clientOver(server: string, open: Transport, call: <T>(request: Call) => Promise<T>) {
  const typed = ({ apiVersion, kind }: Resource, object: KubeObject) => ({ apiVersion, kind, ...object });

  async function* pages<T extends KubeObject>(resource: Resource<T>, selection: Selection = {}, limit = PAGE_SIZE) {
    const { namespace, labelSelector, fieldSelector, metadataOnly, signal } = selection;
    const accept = metadataOnly ? "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1" : undefined;
    let next: string | undefined;
    do {
      const path = pathTo(resource, { namespace }, { labelSelector, fieldSelector, limit, continue: next });
      const page: Page<T> = await call({ method: "GET", path, accept, signal });
      // An empty list of metadata comes with null for its items.
      yield { ...page, items: page.items ?? [] };
      next = page.metadata.continue;
    } while (next);
  }

  return {
    server,
    /** Any other request, with its JSON answer. */
    call,
    /** Any other request, with its answer as a stream. */
    open,
    pages,

    async list<T extends KubeObject>(resource: Resource<T>, selection?: Selection): Promise<T[]> {
      return (await Array.fromAsync(pages(resource, selection))).flatMap((page) => page.items);
    },

    /** The object, or undefined if it or its kind doesn't exist. */
    get<T extends KubeObject>(resource: Resource<T>, at: ObjectName): Promise<T | undefined> {
      return call<T>({ method: "GET", path: pathTo(resource, at) }).catch(unlessMissing);
    },

    create<T extends KubeObject>(resource: Resource<T>, object: NoInfer<T>, options: WriteOptions = {}): Promise<T> {
      const path = pathTo(resource, { namespace: object.metadata.namespace }, queryFor(options));
      return call({ method: "POST", path, body: typed(resource, object) });
    },

    /** Fails with 409 unless the object's resourceVersion is the current one. */
    replace<T extends KubeObject>(
      resource: Resource<T>,
      object: NoInfer<T>,
      subresource?: "status",
      options: WriteOptions = {},
    ): Promise<T> {
      const path = pathTo(resource, { ...object.metadata, subresource }, queryFor(options));
      return call({ method: "PUT", path, body: typed(resource, object) });
    },

    /** A JSON merge patch. A `metadata.resourceVersion` in it is a precondition. */
    patch<T extends KubeObject>(
      resource: Resource<T>,
      at: ObjectName,
      patch: object,
      subresource?: "status",
      options: WriteOptions = {},
    ) {
      const path = pathTo(resource, { ...at, subresource }, queryFor(options));
      return call<T>({ method: "PATCH", path, body: patch, contentType: "application/merge-patch+json" });
    },

    /** A forced server-side apply. */
    apply<T extends KubeObject>(
      resource: Resource<T>,
      object: KubeObject & Partial<NoInfer<T>>,
      options: ApplyOptions,
    ): Promise<T> {
      const at = { ...object.metadata, subresource: options.subresource };
      const path = pathTo(resource, at, { ...queryFor(options), force: true });
      return call({
        method: "PATCH",
        path,
        body: typed(resource, object),
        contentType: "application/apply-patch+yaml",
      });
    },

    /** Returns the object while finalizers hold it, and undefined once it is gone. `uid` and `version` are preconditions. */
    async delete<T extends KubeObject>(
      resource: Resource<T>,
      at: ObjectName & { uid?: string },
      version?: string,
      propagationPolicy: "Background" | "Orphan" = "Background",
    ) {
      const body = { propagationPolicy, preconditions: { uid: at.uid, resourceVersion: version } };
      const answer = await call<T>({ method: "DELETE", path: pathTo(resource, at), body }).catch(unlessMissing);
      return answer?.metadata.deletionTimestamp ? answer : undefined;
    },

    /** One watch request. It ends when the server ends it, and throws if the connection breaks or falls silent. */
    async *watch<T extends KubeObject>(
      resource: Resource<T>,
      selection: Selection & { resourceVersion: string; timeoutSeconds: number; silenceMs: number },
    ): AsyncGenerator<WatchEvent<T>> {
      const { namespace, metadataOnly, signal, silenceMs, ...query } = selection;
      const accept = metadataOnly ? "application/json;as=PartialObjectMetadata;g=meta.k8s.io;v=v1" : undefined;
      const path = pathTo(resource, { namespace }, { ...query, watch: true, allowWatchBookmarks: true });
      const response = await open({ method: "GET", path, accept, signal, silenceMs });
      try {
        for await (const line of createInterface({ input: response, crlfDelay: Infinity })) {
          const event = parseJson(line) as WatchEvent<T> | { type: "ERROR"; object: { code: number; message: string } };
          if (event.type === "ERROR") throw new ApiError(event.object.code, event.object.message);
          yield event;
        }
      } finally {
        response.on("error", () => {}).destroy();
      }
    },
  };
}
