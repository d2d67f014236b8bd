import type { KubeClient } from "../../../shared/kube/client.ts";

/** A SubjectAccessReview's resourceAttributes. */
export type Access = Record<string, string>;

/** Asks the cluster whether a user may do this. */
export async function isAllowed(kube: Pick<KubeClient, "call">, user: { user: string }, access: Access) {
  const { status } = await kube.call<{ status: { allowed: boolean } }>({
    method: "POST",
    path: "/apis/authorization.k8s.io/v1/subjectaccessreviews",
    body: { spec: { ...user, resourceAttributes: access } },
  });
  return status.allowed;
}
