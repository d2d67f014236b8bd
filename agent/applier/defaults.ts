// The API server fills in defaults once, and an apply leaves them as they are, since they are no manager's. But many
// follow from other fields: a container's imagePullPolicy from its tag, a NetworkPolicy's policyTypes from its rules.
import { isDeepStrictEqual } from "node:util";
import pRetry from "p-retry";
import type { Manifest } from "../../shared/kube/objects.ts";
import { ApiError, isApiError } from "../../shared/kube/transport.ts";
import { outside, pointerTo, valueAt, without, type FieldPath } from "./fields/field-set.ts";
import { covers } from "./fields/ignoring.ts";
import { allFields, managerOf } from "./fields/managers.ts";
import { rehearseCreation } from "./obstacles.ts";
import type { Pass } from "./pass.ts";
import type { Target } from "./targets.ts";

const NOT_CONTENT = ["f:apiVersion", "f:kind", "f:metadata", "f:status"];

async function refresh(pass: Pass, target: Target, object: Manifest, ignored: string[]): Promise<Manifest> {
  const { kube, owner } = pass;
  const unowned = outside(object, allFields(object)).filter(
    (path) => !NOT_CONTENT.includes(path[0] ?? "") && !covers(ignored, pointerTo(object, path)),
  );
  // Such an object must bear its name, so there is no making another to compare it with.
  if (unowned.length === 0 || /^(CustomResourceDefinition|APIService)$/.test(target.kind)) return object;
  const agree = (one: Manifest, other: Manifest) => (path: FieldPath) =>
    isDeepStrictEqual(valueAt(one, path), valueAt(other, path));
  const replace = (paths: FieldPath[], dryRun: boolean) =>
    kube.replace(target.resource, paths.reduce(without, object), undefined, { manager: managerOf(owner.name), dryRun });

  const metadata = { ...target.manifest.metadata, name: `spokewise-${target.hash.slice(0, 8)}` };
  const fresh = await rehearseCreation(pass, target, { ...target.manifest, metadata });
  const differing = unowned.filter((path) => !agree(object, fresh)(path));
  // What is allocated, such as a cluster IP, differs too. The server puts that back as it was.
  const stale = differing.length > 0 ? differing.filter(agree(await replace(differing, true), fresh)) : [];
  return stale.length > 0 ? await replace(stale, false) : object;
}

/** After an edit, brings the object's defaults to what a new object would get. Returns it as it is then. */
export function refreshDefaults(pass: Pass, target: Target, applied: Manifest, ignored: string[]): Promise<Manifest> {
  // The object's controller writes its status right after an edit, and so may overtake this.
  async function attempt(count: number): Promise<Manifest> {
    const object = count === 1 ? applied : await pass.kube.get(target.resource, target);
    return object ? refresh(pass, target, object, ignored) : applied;
  }
  return pRetry(attempt, { retries: 6, minTimeout: 10, shouldRetry: ({ error }) => isApiError(error, 409) }).catch(
    // The fields are immutable, or a second object is not allowed. The edit itself has been made.
    (error: unknown) => (error instanceof ApiError ? applied : Promise.reject(error)),
  );
}
