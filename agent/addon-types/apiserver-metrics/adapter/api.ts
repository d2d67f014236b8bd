import type { IncomingMessage } from "node:http";
import { errorMessage } from "../../../../shared/errors.ts";
import { parseSelector, selects } from "../../../../shared/kube/label-selector.ts";
import { timestamp } from "../../../../shared/kube/objects.ts";
import type { Access } from "../access-review.ts";
import { API_GROUP, API_VERSION } from "../contract.ts";
import type { User } from "./authentication.ts";
import type { Targets } from "./targets.ts";

export interface Answer {
  code: number;
  body: object;
}

export interface ApiOptions {
  metricName: string;
  ratesIn: Targets["ratesIn"];
  authorize(user: User, access: Access): Promise<boolean>;
}

const GROUP_VERSION = `${API_GROUP}/${API_VERSION}`;
const ROOT = `/apis/${GROUP_VERSION}`;
const METRIC_PATH = /^\/namespaces\/([^/]+)\/([^/]+)\/([^/]+)\/([^/]+)\/?$/;

export function failure(code: number, reason: string, message: string): Answer {
  return { code, body: { apiVersion: "v1", kind: "Status", status: "Failure", code, reason, message } };
}

/** The metric that a request asks for, if any. Throws if it is malformed. */
function queryIn({ pathname, searchParams }: URL) {
  const match = pathname.startsWith(ROOT) && METRIC_PATH.exec(pathname.slice(ROOT.length));
  if (!match) return undefined;
  const [namespace = "", resource = "", name = "", metric = ""] = match.slice(1).map(decodeURIComponent);
  return { namespace, resource, name, metric, selector: parseSelector(searchParams.get("labelSelector") ?? "") };
}

/** custom.metrics.k8s.io, for one metric of pods. */
export function createApi({ metricName, ratesIn, authorize }: ApiOptions) {
  const metric = {
    name: `pods/${metricName}`,
    singularName: "",
    namespaced: true,
    kind: "MetricValueList",
    verbs: ["get"],
  };
  const discovery = { apiVersion: "v1", kind: "APIResourceList", groupVersion: GROUP_VERSION, resources: [metric] };
  // No right is needed for these. The aggregator asks for them as a user with no role, and if it is refused, it
  // leaves the group out of the cluster's discovery, where autoscalers look for it.
  const descriptions = new Map<string, object>([
    [ROOT, discovery],
    // Without one, the API server logs an error every minute.
    ["/openapi/v2", { swagger: "2.0", info: { title: API_GROUP, version: API_VERSION }, paths: {} }],
  ]);

  function values({ namespace, resource, name, metric: asked, selector }: Query): object {
    const rates = resource === "pods" && asked === metricName ? ratesIn(namespace) : [];
    const items = rates
      .filter(({ pod }) => (name === "*" ? selects(selector, pod.labels ?? {}) : pod.name === name))
      .map(({ pod, value, windowSeconds, ageMs }) => ({
        describedObject: { apiVersion: "v1", kind: "Pod", namespace, name: pod.name, uid: pod.uid },
        metric: { name: metricName },
        timestamp: timestamp(new Date(Date.now() - ageMs)),
        windowSeconds,
        value,
      }));
    return { apiVersion: GROUP_VERSION, kind: "MetricValueList", metadata: {}, items };
  }

  return async ({ method, url = "" }: Pick<IncomingMessage, "method" | "url">, user: User): Promise<Answer> => {
    if (method !== "GET") return failure(405, "MethodNotAllowed", "Metrics can only be read");
    let query;
    try {
      const address = new URL(url, "https://adapter");
      const description = descriptions.get(address.pathname.replace(/\/$/, ""));
      if (description) return { code: 200, body: description };
      query = queryIn(address);
    } catch (error) {
      return failure(400, "BadRequest", errorMessage(error));
    }
    if (!query) return failure(404, "NotFound", "This server has metrics of pods only");
    if (!(await authorize(user, accessFor(query))))
      return failure(403, "Forbidden", `User "${user.user}" may not read this from ${API_GROUP}`);
    return { code: 200, body: values(query) };
  };
}

type Query = NonNullable<ReturnType<typeof queryIn>>;

function accessFor({ namespace, resource, name, metric: subresource }: Query): Access {
  return { verb: "get", group: API_GROUP, version: API_VERSION, namespace, resource, name, subresource };
}
