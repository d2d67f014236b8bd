// https://kubernetes.io/docs/tasks/extend-kubernetes/configure-aggregation-layer/
import type { IncomingMessage } from "node:http";
import type { TLSSocket } from "node:tls";
import type { ConfigMap } from "../../../../shared/kube/resources.ts";

export interface User {
  user: string;
  uid?: string;
  groups: string[];
  extra: Record<string, string[]>;
}

export type FrontProxy = ReturnType<typeof frontProxyIn>;

/** Where the API server says how its aggregator is to be known. */
export const AUTHENTICATION_CONFIG = { namespace: "kube-system", name: "extension-apiserver-authentication" };

export function frontProxyIn({ data = {} }: Pick<ConfigMap, "data">) {
  const list = (key: string) => (JSON.parse(data[`requestheader-${key}`] || "[]") as string[] | null) ?? [];
  const headers = (key: string) => list(key).map((header) => header.toLowerCase());
  return {
    ca: data["requestheader-client-ca-file"],
    /** None means any. */
    names: list("allowed-names"),
    userHeaders: headers("username-headers"),
    uidHeaders: headers("uid-headers"),
    groupHeaders: headers("group-headers"),
    extraPrefixes: headers("extra-headers-prefix"),
  };
}

/** The user for whom the aggregator asks. Anyone else's headers count for nothing. */
export function authenticate(request: IncomingMessage, proxy: FrontProxy): User | undefined {
  const socket = request.socket as TLSSocket;
  if (!proxy.ca || !socket.authorized) return undefined;
  // A resumed session counts as authorized even if it began without a certificate.
  const { subject } = socket.getPeerCertificate();
  if (!subject || (proxy.names.length > 0 && !proxy.names.includes(String(subject.CN)))) return undefined;

  const valuesOf = (names: string[]) => names.flatMap((name) => request.headersDistinct[name] ?? []).filter(Boolean);
  const [user] = valuesOf(proxy.userHeaders);
  if (!user) return undefined;
  const extra = Object.keys(request.headersDistinct).flatMap((header) =>
    proxy.extraPrefixes
      .filter((prefix) => header.startsWith(prefix))
      .map((prefix) => [decodeURIComponent(header.slice(prefix.length)), valuesOf([header])] as const),
  );
  const [uid] = valuesOf(proxy.uidHeaders);
  return { user, uid, groups: valuesOf(proxy.groupHeaders), extra: Object.fromEntries(extra) };
}
