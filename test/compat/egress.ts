// An API server calls webhooks and aggregated APIs. It dials a Service's endpoints, and without nodes there are none,
// so it can only reach an address that an object spells out.
import type { Manifest } from "../../shared/kube/objects.ts";

function backendsOf({ kind, webhooks, spec }: Manifest): { url?: string; service?: { name: string } }[] {
  if (kind.endsWith("WebhookConfiguration")) return (webhooks ?? []).map(({ clientConfig }) => clientConfig ?? {});
  if (kind === "CustomResourceDefinition") return [spec?.conversion?.webhook?.clientConfig ?? {}];
  return kind === "APIService" ? [{ service: spec?.service }] : [];
}

/** The name of the Service to which an object gives an address. */
function addressedService({ kind, metadata, spec }: Manifest): string | undefined {
  if (kind === "EndpointSlice") return metadata.labels?.["kubernetes.io/service-name"];
  return kind === "Endpoints" || (kind === "Service" && spec?.type === "ExternalName") ? metadata.name : undefined;
}

/** Each way in which these objects would have an API server dial an address. */
export function waysOut(objects: Manifest[]): string[] {
  const ways = objects.flatMap((caller) =>
    backendsOf(caller).flatMap(({ url, service }) => {
      const givers = objects.filter((object) => service && addressedService(object) === service.name);
      const targets = url ? [url] : givers.map(({ kind, metadata }) => `the address in ${kind} ${metadata.name}`);
      return targets.map((target) => `${caller.kind} ${caller.metadata.name} would have the API server dial ${target}`);
    }),
  );
  return [...new Set(ways)];
}
