import type { KubeClient } from "../../../../shared/kube/client.ts";
import { isAllowed, type Access } from "../access-review.ts";
import type { User } from "./authentication.ts";

/** As long as Kubernetes' own extension servers remember an answer. */
const REMEMBERED_MS = 10_000;
const MAX_REMEMBERED = 10_000;

/** Leaves it to the cluster to say who may read what. */
export function createAuthorizer(kube: Pick<KubeClient, "call">) {
  /** The oldest first. */
  const answers = new Map<string, { allowed: boolean; at: number }>();

  return async (user: User, access: Access): Promise<boolean> => {
    for (const [oldest, { at }] of answers) {
      if (performance.now() - at < REMEMBERED_MS && answers.size < MAX_REMEMBERED) break;
      answers.delete(oldest);
    }
    const question = JSON.stringify([user, access]);
    const known = answers.get(question);
    if (known) return known.allowed;
    const allowed = await isAllowed(kube, user, access);
    if (!answers.has(question)) answers.set(question, { allowed, at: performance.now() });
    return allowed;
  };
}
