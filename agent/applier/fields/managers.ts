// Who is behind a field manager. Its name is all that the API server tells, and most are the client program's.
import type { ManagedFields, Manifest } from "../../../shared/kube/objects.ts";
import { union, type FieldSet } from "./field-set.ts";

const OWNER_PREFIX = "spokewise/";
export const EXEMPTION_PREFIX = "spokewise-exemption/";
const TOOLS_FOR_PEOPLE =
  /^(kubectl|(oc|k9s|helm|curl|spokewise|mozilla|dashboard|headlamp|node-fetch|before-first-apply)$)/i;
const PLATFORM = /^(kube-(apiserver|controller-manager|scheduler)|kubelet|k3s|rke2|spokewise[/-].*)$/;
const NAMED_AS_CONTROLLER = /controller|operator|injector|enforcer|manager/i;

export const managerOf = (owner: string) => OWNER_PREFIX + owner;

/** What a person sets is always put back, however often. */
export const isPerson = (manager: string) => TOOLS_FOR_PEOPLE.test(manager);

/** Kubernetes, or the agent for another purpose. Their fields are never taken over. */
export const isPlatform = (manager: string) => PLATFORM.test(manager);

/** What a controller adds to an object is its own business. A manager that is neither may be a person's script. */
export const isController = (manager: string) => isPlatform(manager) || NAMED_AS_CONTROLLER.test(manager);

export const fieldsOf = (entry: ManagedFields | undefined) => (entry?.fieldsV1 ?? {}) as FieldSet;

export const isApplyOf = (owner: string) => (entry: ManagedFields) =>
  entry.operation === "Apply" && entry.manager === managerOf(owner) && !entry.subresource;

/** The fields that the owner's last apply set, and that no one has changed since. */
export const ownFields = ({ metadata }: Manifest, owner: string) =>
  fieldsOf(metadata.managedFields?.find(isApplyOf(owner)));

export const allFields = ({ metadata }: Manifest) => union(...(metadata.managedFields ?? []).map(fieldsOf));
