// A cluster's writes, from its audit log.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { objectKey, type Resource } from "../../shared/kube/objects.ts";

export interface Write {
  user: string;
  /** Such as `patch configmaps default/site`. */
  what: string;
}

export type Audit = ReturnType<typeof followAudit>;

/** Kubernetes' own bookkeeping, which goes on whatever is installed. */
const BOOKKEEPING = /^(events|ipaddresses|\w+reviews)$/;

export function followAudit(file: string) {
  const writes: Write[] = [];
  const written = new Map<string, Resource>();
  let offset = 0;

  function newLines(): string[] {
    const descriptor = openSync(file, "r");
    const { size } = fstatSync(descriptor);
    // The API server starts a new file at 100 MB.
    if (size < offset) offset = 0;
    const added = Buffer.alloc(size - offset);
    readSync(descriptor, added, { position: offset });
    closeSync(descriptor);
    const whole = added.subarray(0, added.lastIndexOf("\n") + 1);
    offset += whole.length;
    return whole.toString().split("\n").slice(0, -1);
  }

  function catchUp(): void {
    for (const line of newLines()) {
      const { verb, user, objectRef, requestURI, responseStatus } = JSON.parse(line);
      if (!objectRef || BOOKKEEPING.test(objectRef.resource)) continue;
      const { apiGroup, apiVersion, resource, subresource } = objectRef;
      const isHeartbeat = resource === "leases" && /^(kube-system|spokewise-hub)$/.test(objectRef.namespace);
      if (isHeartbeat) continue;
      const target = [resource, subresource].filter(Boolean).join("/");
      const isDryRun = requestURI.includes("dryRun=");
      writes.push({
        user: user.username,
        what: `${verb}${isDryRun ? " (dry run)" : ""} ${target} ${objectKey(objectRef)}`,
      });
      if (responseStatus?.code === 201 && !subresource && !isDryRun) {
        const groupVersion = apiGroup ? `${apiGroup}/${apiVersion}` : apiVersion;
        written.set(`${resource}.${apiGroup}`, { apiVersion: groupVersion, kind: resource, plural: resource });
      }
    }
  }

  return {
    /** Every write so far, refused ones too. */
    writes: () => (catchUp(), [...writes]),
    /** Every resource in which an object was ever made. Unlike discovery, this needs no APIService to answer. */
    resources: () => (catchUp(), [...written.values()]),
  };
}
