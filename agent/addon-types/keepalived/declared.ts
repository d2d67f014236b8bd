// The objects of a keepalived Addon: its groups, with what they need beside them.
import {
  locationOf,
  type DeclaredGroup,
  type KeepalivedSpec,
  type RouterIDGrant,
} from "../../../shared/api/addon-types/keepalived.ts";
import { keepalivedGroups } from "../../../shared/api/keepalived-group.ts";
import { errorMessage } from "../../../shared/errors.ts";
import { objectKey, type Manifest } from "../../../shared/kube/objects.ts";
import { PlanError, type AddonInput, type Plan } from "../../addons/addon-type.ts";
import { KEEP_ANNOTATION } from "../../applier/marks.ts";
import { GRANT_ANNOTATION } from "./layout/neighbours.ts";
import { passwordKeyOf, readPassword, readSettings } from "./layout/settings.ts";
import { accountName, bindingOf } from "./objects.ts";

type Input = AddonInput<KeepalivedSpec>;

function namespaceFor(name: string): Manifest {
  const labels = { "pod-security.kubernetes.io/enforce": "privileged" };
  // Purging it would take along the groups that were made in it on the spoke.
  return {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels, annotations: { [KEEP_ANNOTATION]: "keep" } },
  };
}

function objectsOf(declared: DeclaredGroup, { secrets, cluster }: Input, isOpenShift: boolean): Manifest[] {
  const { name, namespace } = locationOf(declared);
  const objects: Manifest[] = [];
  let { spec, segment } = declared;
  readSettings(name, spec, "none");

  const secret = spec.passwordAuth?.secretRef?.name;
  if (secret) {
    const metadata = { name: `${name}-password`, namespace };
    const stringData = { [passwordKeyOf(spec)]: readPassword(spec, secrets[secret]) };
    objects.push({ apiVersion: "v1", kind: "Secret", metadata, stringData });
    spec = { ...spec, passwordAuth: { ...spec.passwordAuth, secretRef: { name: metadata.name } } };
  }
  if (isOpenShift) {
    const binding = bindingOf("ClusterRole", "system:openshift:scc:privileged", accountName(name), namespace);
    objects.push({ ...binding, metadata: { name: `${name}-scc`, namespace } });
  }

  const { granted = [], contested = [] } =
    cluster.routerIDs?.find((grant) => grant.group === `${namespace}/${name}` && grant.segment === segment) ?? {};
  const annotations = segment
    ? { [GRANT_ANNOTATION]: JSON.stringify({ segment, granted, contested } satisfies RouterIDGrant) }
    : undefined;
  const { apiVersion, kind } = keepalivedGroups;
  return [...objects, { apiVersion, kind, metadata: { name, namespace, annotations }, spec }];
}

/** Throws on a group that could not be run, so that the cluster keeps the one that it has. */
export function declaredObjects(input: Input, isOpenShift: boolean): Plan {
  const { groups } = input.spec;
  const namespaces = [...new Set(groups.map((group) => locationOf(group).namespace))].map(namespaceFor);
  const objects = groups.flatMap((group) => {
    try {
      return objectsOf(group, input, isOpenShift);
    } catch (error) {
      const reason = error instanceof PlanError ? error.reason : "InvalidSpec";
      throw new PlanError(reason, `KeepalivedGroup ${objectKey(locationOf(group))}: ${errorMessage(error)}`);
    }
  });
  return { objects: [...namespaces, ...objects], unlessPresent: namespaces };
}
