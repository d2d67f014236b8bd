# Made by "npm run generate" from shared/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: clusteraddons.spokewise.dev
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: spokewise.dev
  scope: Cluster
  names:
    kind: ClusterAddon
    plural: clusteraddons
    singular: clusteraddon
    categories:
      - spokewise
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Applied
          type: string
          jsonPath: .status.conditions[?(@.type=="Applied")].status
        - name: Available
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].status
        - name: Reason
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].reason
        - name: Revision
          type: integer
          jsonPath: .status.revision
        - name: Message
          type: string
          jsonPath: .status.conditions[?(@.type=="Available")].message
          priority: 1
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: One addon on one cluster, named <addon>.<cluster>. Only the hub writes it.
          required:
            - spec
          properties:
            spec:
              type: object
              required:
                - addon
                - cluster
                - addonUIDs
              properties:
                addon:
                  type: string
                cluster:
                  type: string
                addonUIDs:
                  type: array
                  description: The Addon's UID, after those of earlier Addons of its name that the spoke may still hold.
                  items:
                    type: string
                orphanedUIDs:
                  description: Those of the earlier Addons that were withdrawn under Orphan.
                  type: array
                  items:
                    type: string
                wasInstalled:
                  description: It replaces one whose objects the spoke had yet to remove.
                  type: boolean
                revisionID:
                  description: "With a rollout: the revision that the cluster is sent."
                  type: string
                revisionSince:
                  type: string
                  format: date-time
                  description: When that was decided.
                removal:
                  description: The hub's order to remove the addon from the spoke, and how.
                  type: string
                  enum:
                    - Delete
                    - Purge
                    - Orphan
            status:
              type: object
              properties:
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  description: Applied, Available, Progressing, Degraded and Valid.
                  items:
                    type: object
                    required:
                      - type
                      - status
                      - reason
                      - message
                      - lastTransitionTime
                    properties:
                      type:
                        type: string
                      status:
                        type: string
                        enum:
                          - "True"
                          - "False"
                          - Unknown
                      reason:
                        type: string
                        description: The cause, as a constant.
                      message:
                        type: string
                        description: The cause, in plain words.
                      observedGeneration:
                        description: The metadata.generation that this condition is about.
                        type: integer
                      lastTransitionTime:
                        type: string
                        format: date-time
                        description: When the status last changed.
                addonGeneration:
                  type: integer
                  description: The generation of the Addon that the conditions are about.
                revision:
                  type: integer
                  description: "With a rollout: the revision that the conditions are about."
                revisionID:
                  type: string
                  description: That revision's ID.
                objects:
                  type: integer
                  description: How many objects the addon has on the spoke.
                failedObjects:
                  type: integer
                  description: How many of them could not be applied or removed.
                failures:
                  type: array
                  description: The first ten of those.
                  items:
                    type: object
                    required:
                      - object
                      - message
                    properties:
                      object:
                        type: string
                      message:
                        type: string
                foreignFields:
                  type: array
                  description: The first twenty fields of its objects that are not as the addon has them, and are left so.
                  items:
                    type: object
                    required:
                      - object
                      - field
                      - manager
                      - state
                    properties:
                      object:
                        type: string
                      field:
                        type: string
                      manager:
                        type: string
                        description: The field manager that set it.
                      state:
                        type: string
                        enum:
                          - Added
                          - Yielded
                        description: Added by hand, or yielded to a controller that kept taking it back.
                pendingRemoval:
                  type: object
                  required:
                    - change
                    - message
                  description: The agent waits for a confirmation before it goes on with an edit.
                  properties:
                    change:
                      type: string
                      description: Identifies the desired state that a confirmation would be for.
                    message:
                      type: string
                      description: What the agent would delete.
                details:
                  type: object
                  description: What is particular to the addon's type.
                  x-kubernetes-preserve-unknown-fields: true
              x-kubernetes-map-type: atomic
