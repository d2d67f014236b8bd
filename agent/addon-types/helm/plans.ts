import type { Manifest } from "../../../shared/kube/objects.ts";
import type { Plan } from "../../addons/addon-type.ts";
import { objectId } from "../../applier/inventory.ts";
import { identityOf, type Release } from "./release.ts";
import type { Wanted } from "./releases.ts";

/**
 * The objects of the running release, with the namespace and the CRDs of the next one, which its hooks need.
 * As with Helm, a namespace or a CRD of `crds/` may be there already.
 */
export function planOf(running: Release | undefined, next: Release, { adopt, confidential }: Wanted): Plan {
  const { namespace = next.namespace, objects = [], definitions: present = [] } = running ?? {};
  const idOf = (object: Manifest) => objectId(identityOf(object, namespace));
  const seen = new Set(objects.map(idOf));
  const isNew = (object: Manifest) => !seen.has(idOf(object)) && seen.add(idOf(object));
  // `helm install --create-namespace` sets this label, and charts select by it.
  const namespaces = [namespace, next.namespace]
    .map((name) => ({ apiVersion: "v1", kind: "Namespace", metadata: { name, labels: { name } } }))
    .filter(isNew);
  const definitions = [...next.definitions, ...present].filter(isNew);
  const { chart, name } = running ?? {};
  return {
    objects: [...namespaces, ...definitions, ...objects],
    unlessPresent: adopt ? namespaces : [...namespaces, ...definitions],
    defaultNamespace: namespace,
    mayRepeat: true,
    isEmpty: objects.length === 0,
    confidential,
    details: chart && { release: name, namespace, chart: chart.name, version: chart.version, digest: chart.digest },
  };
}
