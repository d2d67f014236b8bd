# Made by "npm run generate" from shared/api.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: addons.spokewise.dev
  annotations:
    helm.sh/resource-policy: keep
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
spec:
  group: spokewise.dev
  scope: Cluster
  names:
    kind: Addon
    plural: addons
    singular: addon
    categories:
      - spokewise
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .status.type
        - name: Clusters
          type: integer
          jsonPath: .status.clusters
        - name: Applied
          type: integer
          jsonPath: .status.applied
        - name: Available
          type: integer
          jsonPath: .status.available
        - name: Degraded
          type: integer
          jsonPath: .status.degraded
        - name: Unknown
          type: integer
          jsonPath: .status.unknown
        - name: Rollout
          type: string
          jsonPath: .status.rollout.phase
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: Something to run on the clusters that a selector picks.
          required:
            - spec
          x-kubernetes-validations:
            - rule: self.metadata.name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$')
              message: "metadata.name must be a DNS label: at most 63 lower-case letters, digits and hyphens"
          properties:
            spec:
              type: object
              required:
                - clusterSelector
              x-kubernetes-validations:
                - rule: "(has(self.agent) ? 1 : 0) + (has(self.apiserverMetrics) ? 1 : 0) + (has(self.helm) ? 1 : 0) + (has(self.keepalived) ? 1 : 0) + (has(self.manifests) ? 1 : 0) + (has(self.metrics) ? 1 : 0) == 1"
                  message: "exactly one of these must be set: agent, apiserverMetrics, helm, keepalived, manifests, metrics"
                - rule: (has(self.agent) || !has(oldSelf.agent)) && (has(self.apiserverMetrics) || !has(oldSelf.apiserverMetrics)) && (has(self.helm) || !has(oldSelf.helm)) && (has(self.keepalived) || !has(oldSelf.keepalived)) && (has(self.manifests) || !has(oldSelf.manifests)) && (has(self.metrics) || !has(oldSelf.metrics))
                  message: an Addon can't change its type; make a new Addon
                - rule: "!has(self.overrides) || self.overrides.all(o, (has(self.agent) || !has(o.agent)) && (has(self.apiserverMetrics) || !has(o.apiserverMetrics)) && (has(self.helm) || !has(o.helm)) && (has(self.keepalived) || !has(o.keepalived)) && (has(self.manifests) || !has(o.manifests)) && (has(self.metrics) || !has(o.metrics)))"
                  message: an override must be of the Addon's own type
                  fieldPath: .overrides
              properties:
                clusterSelector:
                  type: object
                  description: The clusters that get this addon, by their labels. {} is every cluster.
                  properties:
                    matchLabels:
                      description: Labels that must all be present.
                      type: object
                      additionalProperties:
                        type: string
                    matchExpressions:
                      description: Requirements that must all hold.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        required:
                          - key
                          - operator
                        x-kubernetes-validations:
                          - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                            message: In and NotIn need values; Exists and DoesNotExist take none
                        properties:
                          key:
                            type: string
                            minLength: 1
                            maxLength: 317
                          operator:
                            type: string
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                          values:
                            maxItems: 10000
                            type: array
                            items:
                              type: string
                              maxLength: 63
                  x-kubernetes-map-type: atomic
                agent:
                  type: object
                  required:
                    - image
                  description: The agent itself, which upgrades to this image.
                  properties:
                    image:
                      type: string
                      maxLength: 512
                      pattern: ^\S+$
                      description: The Spokewise image that the agent is to run.
                    reconnectDeadline:
                      default: 5m
                      description: A new agent that has not reached the hub after this long, the pull included, is rolled back on the spoke.
                      type: string
                      maxLength: 20
                      pattern: ^([0-9]+(ms|s|m|h|d))+$
                apiserverMetrics:
                  type: object
                  description: Serves the request rate of API server pods through custom.metrics.k8s.io, for autoscaling.
                  properties:
                    namespacePrefix:
                      default: shoot-
                      description: Targets live in namespaces that begin with this.
                      type: string
                      maxLength: 63
                    podLabels:
                      default:
                        app: kubernetes
                        role: apiserver
                      description: Targets have all of these.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 253
                      x-kubernetes-map-type: atomic
                    port:
                      default: 443
                      description: Where a target serves /metrics.
                      type: integer
                      minimum: 1
                      maximum: 65535
                    serverName:
                      default: kube-apiserver
                      description: The name that a target's certificate must have.
                      type: string
                      minLength: 1
                      maxLength: 253
                    caSecret:
                      default: ca
                      description: The Secret beside the targets whose ca.crt verifies them.
                      type: string
                      minLength: 1
                      maxLength: 253
                    tokenSecret:
                      default: shoot-access-gardener-custom-metrics
                      description: The Secret beside the targets whose token may read their /metrics.
                      type: string
                      minLength: 1
                      maxLength: 253
                    metricName:
                      default: shoot:apiserver_request_total:sum
                      description: What autoscalers call the requests a second.
                      type: string
                      maxLength: 253
                      pattern: ^[a-zA-Z_:][a-zA-Z0-9_:.-]*$
                    interval:
                      default: 60
                      description: Seconds between two scrapes of a target. A scrape may take half of that.
                      type: integer
                      minimum: 1
                      maximum: 3600
                    minSampleGap:
                      default: 10
                      description: A sample that follows the last within so many seconds is dropped.
                      type: integer
                      minimum: 1
                      maximum: 3600
                    maxSampleGap:
                      default: 600
                      description: Two samples that are more seconds apart give no rate.
                      type: integer
                      minimum: 1
                      maximum: 3600
                    maxSampleAge:
                      default: 90
                      description: A target whose last sample is more seconds old has no rate.
                      type: integer
                      minimum: 1
                      maximum: 3600
                    maxConcurrentScrapes:
                      default: 50
                      description: For each replica.
                      type: integer
                      minimum: 1
                      maximum: 1000
                    maxScrapesPerSecond:
                      default: 100
                      description: For each replica.
                      type: integer
                      minimum: 1
                      maximum: 1000
                    replicas:
                      default: 2
                      description: Of the adapter. Each scrapes every target.
                      type: integer
                      minimum: 1
                      maximum: 5
                    adapterLabels:
                      description: More labels for the adapter's pods, as NetworkPolicies may ask.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 253
                      x-kubernetes-map-type: atomic
                    resources:
                      description: "Of each replica. Default: requests of 10m and 64Mi."
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                      x-kubernetes-map-type: atomic
                    nodeSelector:
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 253
                      x-kubernetes-map-type: atomic
                    tolerations:
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                          operator:
                            type: string
                            enum:
                              - Exists
                              - Equal
                          value:
                            type: string
                            maxLength: 512
                          effect:
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                          tolerationSeconds:
                            type: integer
                helm:
                  type: object
                  required:
                    - chart
                  description: A Helm chart, fetched by the hub and rendered on each cluster.
                  properties:
                    chart:
                      type: object
                      description: Where the hub gets the chart. It does so once, and keeps it until this changes.
                      x-kubernetes-validations:
                        - rule: "[has(self.oci), has(self.repository), has(self.archive)].exists_one(given, given) && (has(self.repository) ? has(self.name) && has(self.version) : !has(self.name))"
                          message: "set exactly one of: oci; repository with name and version; archive"
                      properties:
                        oci:
                          description: Such as oci://registry.example/charts/app:1.2.3, or …/app@sha256:…
                          type: string
                          maxLength: 2048
                          pattern: ^(oci:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        repository:
                          description: The URL of a chart repository.
                          type: string
                          maxLength: 2048
                          pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        name:
                          description: The chart's name in the repository.
                          type: string
                          minLength: 1
                          maxLength: 253
                        version:
                          description: The chart's version. A range is resolved once.
                          type: string
                          minLength: 1
                          maxLength: 253
                        archive:
                          description: The output of `helm package`, in base64.
                          type: string
                          minLength: 1
                        secretRef:
                          description: "A Secret in spokewise-secrets, with any of: username and password; .dockerconfigjson; ca.crt; tls.crt and tls.key. It stays on the hub."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 253
                        plainHttp:
                          description: Reach the OCI registry without TLS.
                          type: boolean
                      x-kubernetes-map-type: atomic
                    namespace:
                      description: "The release's namespace, made if missing. Default: the Addon's name."
                      type: string
                      maxLength: 253
                      pattern: ^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?|.*\$\{.+)$
                    releaseName:
                      description: "Default: the Addon's name."
                      type: string
                      maxLength: 253
                      pattern: ^([a-z0-9]([-a-z0-9]{0,51}[a-z0-9])?|.*\$\{.+)$
                    valuesFrom:
                      description: Values from the hub's Secrets, in order.
                      maxItems: 32
                      type: array
                      items:
                        type: object
                        required:
                          - name
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 253
                            description: A Secret in spokewise-secrets.
                          key:
                            default: values.yaml
                            type: string
                            minLength: 1
                            maxLength: 253
                          targetPath:
                            description: "Puts the key's text at this path, such as \"auth.password\". Default: the key holds YAML to merge."
                            type: string
                            minLength: 1
                            maxLength: 253
                    valuesText:
                      description: A values file as text, in which a null survives kubectl. It wins over valuesFrom.
                      type: string
                      maxLength: 524288
                    values:
                      description: They win over valuesText and valuesFrom.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                      x-kubernetes-map-type: atomic
                keepalived:
                  type: object
                  description: Floating addresses for Services, by VRRP.
                  properties:
                    groups:
                      default: []
                      description: Groups made on the spoke are run too.
                      maxItems: 16
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - spec
                        properties:
                          name:
                            type: string
                            minLength: 1
                            maxLength: 512
                          namespace:
                            description: 'Default: "spokewise-keepalived".'
                            type: string
                            minLength: 1
                            maxLength: 512
                          segment:
                            description: Any name for the layer 2 network. Groups on one segment get disjoint router IDs, across clusters.
                            type: string
                            minLength: 1
                            maxLength: 512
                          spec:
                            type: object
                            x-kubernetes-validations:
                              - rule: has(self.interface) || has(self.interfaceFromIP)
                                message: set interface or interfaceFromIP
                            properties:
                              image:
                                description: "Accepted and ignored: members run the agent's image."
                                type: string
                                maxLength: 512
                              interface:
                                description: The device that carries the addresses.
                                type: string
                                maxLength: 512
                              interfaceFromIP:
                                description: An IPv4 address. Each node uses the device through which it routes there, instead of interface.
                                type: string
                                maxLength: 512
                              nodeSelector:
                                description: "The labels of the nodes that are members. Default: all nodes."
                                type: object
                                additionalProperties:
                                  type: string
                              passwordAuth:
                                description: Turns on PASS authentication, and with it VRRPv2.
                                type: object
                                properties:
                                  secretRef:
                                    description: A Secret in the group's namespace; in an Addon, one in spokewise-secrets on the hub.
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                        maxLength: 512
                                  secretKey:
                                    description: 'Default: "password".'
                                    type: string
                                    maxLength: 512
                              verbatimConfig:
                                description: One line of global_defs for each entry.
                                type: object
                                additionalProperties:
                                  type: string
                              blacklistRouterIDs:
                                description: Router IDs that are never assigned.
                                maxItems: 256
                                type: array
                                items:
                                  type: integer
                              unicastEnabled:
                                description: Advertise to the members' addresses instead of by multicast.
                                type: boolean
                              daemonsetPodPriorityClassName:
                                type: string
                                maxLength: 512
                              daemonsetPodAnnotations:
                                type: object
                                additionalProperties:
                                  type: string
                              advertInterval:
                                description: "Seconds between adverts, up to 40.95. Default: 0.25. With passwordAuth, whole seconds; default 1."
                                type: number
                                minimum: 0.1
                                maximum: 255
                              addressPool:
                                description: CIDRs, ranges (FIRST-LAST) or addresses to give to the group's LoadBalancer Services.
                                maxItems: 256
                                type: array
                                items:
                                  type: string
                                  maxLength: 512
                              allowedCIDRs:
                                description: "What Services may claim, besides the pool. Default: any address."
                                maxItems: 256
                                type: array
                                items:
                                  type: string
                                  maxLength: 512
                              allowedNamespaces:
                                description: "Where Services may join from. Default: any namespace."
                                maxItems: 256
                                type: array
                                items:
                                  type: string
                                  maxLength: 512
                              metricsPort:
                                description: "The members' host port. Default: 9650, or the next one that no group on the same nodes has."
                                type: integer
                                minimum: 1
                                maximum: 65535
                manifests:
                  type: object
                  required:
                    - objects
                  description: Plain Kubernetes objects.
                  properties:
                    objects:
                      maxItems: 5000
                      type: array
                      description: Complete Kubernetes objects, in any order.
                      items:
                        type: object
                        required:
                          - apiVersion
                          - kind
                          - metadata
                        properties:
                          apiVersion:
                            type: string
                            minLength: 1
                          kind:
                            type: string
                            minLength: 1
                          metadata:
                            type: object
                            required:
                              - name
                            properties:
                              name:
                                type: string
                                minLength: 1
                              namespace:
                                description: 'For a namespaced kind. Default: "default".'
                                type: string
                            x-kubernetes-preserve-unknown-fields: true
                        x-kubernetes-preserve-unknown-fields: true
                metrics:
                  type: object
                  description: Forwards an allowlist of each cluster's Prometheus series to the hub's store.
                  properties:
                    enableMetrics:
                      default: true
                      description: False scales the collectors to zero and keeps the rest.
                      type: boolean
                    interval:
                      default: 60
                      description: Seconds between two collections.
                      type: integer
                      minimum: 15
                      maximum: 3600
                    scrapeSizeLimitBytes:
                      default: 1073741824
                      description: The largest answer that a worker takes from the source.
                      type: integer
                      minimum: 1
                    workers:
                      default: 1
                      description: Requests among which the selectors are dealt.
                      type: integer
                      minimum: 1
                    resources:
                      description: "Of each collector. Default: requests of 10m and 100Mi."
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                        limits:
                          type: object
                          additionalProperties:
                            x-kubernetes-int-or-string: true
                      x-kubernetes-map-type: atomic
                    allowlist:
                      description: Merged over the default list.
                      type: object
                      properties:
                        names:
                          description: Metric names. "-name" removes one.
                          maxItems: 2000
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                        matches:
                          description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                          maxItems: 500
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 8192
                        renames:
                          description: Old name to new name, applied after selection.
                          type: object
                          additionalProperties:
                            type: string
                            minLength: 1
                            maxLength: 512
                        recording_rules:
                          description: Queries whose results are sent, each cycle, under the name in record.
                          maxItems: 200
                          type: array
                          items:
                            type: object
                            required:
                              - record
                              - expr
                            properties:
                              record:
                                type: string
                                minLength: 1
                                maxLength: 512
                              expr:
                                type: string
                                minLength: 1
                                maxLength: 8192
                        rules:
                          description: The older name of recording_rules.
                          maxItems: 200
                          type: array
                          items:
                            type: object
                            required:
                              - record
                              - expr
                            properties:
                              record:
                                type: string
                                minLength: 1
                                maxLength: 512
                              expr:
                                type: string
                                minLength: 1
                                maxLength: 8192
                        collect_rules:
                          description: Metrics that are forwarded only while a query has a result.
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            required:
                              - group
                            properties:
                              group:
                                type: string
                                minLength: 1
                                maxLength: 512
                                description: The group's name. "-Name" removes a group.
                              annotations:
                                description: Notes for readers. They have no effect.
                                type: object
                                additionalProperties:
                                  type: string
                              selector:
                                description: "The clusters that the group is for. Default: all."
                                type: object
                                properties:
                                  matchExpressions:
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          enum:
                                            - clusterType
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                        values:
                                          maxItems: 16
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                              rules:
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  required:
                                    - collect
                                    - expr
                                    - dynamic_metrics
                                  properties:
                                    collect:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                      description: The rule's name.
                                    annotations:
                                      description: Notes for readers. They have no effect.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                                      description: A query. The rule holds while it has a result.
                                    for:
                                      description: 'How long a result must last, such as "2m". Default: no time.'
                                      type: string
                                      maxLength: 32
                                      pattern: ^([0-9]+(ms|s|m|h|d))+$
                                    dynamic_metrics:
                                      type: object
                                      description: What to forward then. Matches may hold {{ $labels.NAME }}.
                                      properties:
                                        names:
                                          description: Metric names. "-name" removes one.
                                          maxItems: 2000
                                          type: array
                                          items:
                                            type: string
                                            minLength: 1
                                            maxLength: 512
                                        matches:
                                          description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                          maxItems: 500
                                          type: array
                                          items:
                                            type: string
                                            minLength: 1
                                            maxLength: 8192
                      x-kubernetes-map-type: atomic
                    userWorkloadAllowlist:
                      description: The same, for OpenShift's user-workload Prometheus.
                      type: object
                      properties:
                        names:
                          description: Metric names. "-name" removes one.
                          maxItems: 2000
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 512
                        matches:
                          description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                          maxItems: 500
                          type: array
                          items:
                            type: string
                            minLength: 1
                            maxLength: 8192
                        renames:
                          description: Old name to new name, applied after selection.
                          type: object
                          additionalProperties:
                            type: string
                            minLength: 1
                            maxLength: 512
                        recording_rules:
                          description: Queries whose results are sent, each cycle, under the name in record.
                          maxItems: 200
                          type: array
                          items:
                            type: object
                            required:
                              - record
                              - expr
                            properties:
                              record:
                                type: string
                                minLength: 1
                                maxLength: 512
                              expr:
                                type: string
                                minLength: 1
                                maxLength: 8192
                        rules:
                          description: The older name of recording_rules.
                          maxItems: 200
                          type: array
                          items:
                            type: object
                            required:
                              - record
                              - expr
                            properties:
                              record:
                                type: string
                                minLength: 1
                                maxLength: 512
                              expr:
                                type: string
                                minLength: 1
                                maxLength: 8192
                        collect_rules:
                          description: Metrics that are forwarded only while a query has a result.
                          maxItems: 32
                          type: array
                          items:
                            type: object
                            required:
                              - group
                            properties:
                              group:
                                type: string
                                minLength: 1
                                maxLength: 512
                                description: The group's name. "-Name" removes a group.
                              annotations:
                                description: Notes for readers. They have no effect.
                                type: object
                                additionalProperties:
                                  type: string
                              selector:
                                description: "The clusters that the group is for. Default: all."
                                type: object
                                properties:
                                  matchExpressions:
                                    maxItems: 16
                                    type: array
                                    items:
                                      type: object
                                      required:
                                        - key
                                        - operator
                                        - values
                                      properties:
                                        key:
                                          type: string
                                          enum:
                                            - clusterType
                                        operator:
                                          type: string
                                          enum:
                                            - In
                                            - NotIn
                                        values:
                                          maxItems: 16
                                          type: array
                                          items:
                                            type: string
                                            maxLength: 63
                              rules:
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  required:
                                    - collect
                                    - expr
                                    - dynamic_metrics
                                  properties:
                                    collect:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                      description: The rule's name.
                                    annotations:
                                      description: Notes for readers. They have no effect.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                                      description: A query. The rule holds while it has a result.
                                    for:
                                      description: 'How long a result must last, such as "2m". Default: no time.'
                                      type: string
                                      maxLength: 32
                                      pattern: ^([0-9]+(ms|s|m|h|d))+$
                                    dynamic_metrics:
                                      type: object
                                      description: What to forward then. Matches may hold {{ $labels.NAME }}.
                                      properties:
                                        names:
                                          description: Metric names. "-name" removes one.
                                          maxItems: 2000
                                          type: array
                                          items:
                                            type: string
                                            minLength: 1
                                            maxLength: 512
                                        matches:
                                          description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                          maxItems: 500
                                          type: array
                                          items:
                                            type: string
                                            minLength: 1
                                            maxLength: 8192
                      x-kubernetes-map-type: atomic
                    prometheus:
                      description: "The source. Default: OpenShift's, or else one that is installed."
                      default: {}
                      type: object
                      properties:
                        url:
                          description: An existing Prometheus to read from.
                          type: string
                          maxLength: 2048
                          pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        secretRef:
                          description: "A Secret in spokewise-secrets, with any of: token; username and password; ca.crt; tls.crt and tls.key."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 512
                        install:
                          default: true
                          description: Whether to install a Prometheus where there is no url and the cluster is not OpenShift.
                          type: boolean
                        scrapeInterval:
                          default: 30
                          description: Seconds between the installed Prometheus's scrapes.
                          type: integer
                          minimum: 5
                          maximum: 120
                        resources:
                          description: "Of the installed Prometheus. Default: requests of 50m and 256Mi."
                          type: object
                          properties:
                            requests:
                              type: object
                              additionalProperties:
                                x-kubernetes-int-or-string: true
                            limits:
                              type: object
                              additionalProperties:
                                x-kubernetes-int-or-string: true
                          x-kubernetes-map-type: atomic
                        verifyKubelets:
                          default: false
                          description: Check kubelets' certificates against the cluster's CA. Most kubelets sign their own.
                          type: boolean
                        nodeExporter:
                          default: {}
                          type: object
                          properties:
                            enabled:
                              default: true
                              type: boolean
                            port:
                              default: 9100
                              description: The port on each node.
                              type: integer
                              minimum: 1024
                              maximum: 65535
                        kubeStateMetrics:
                          default: {}
                          type: object
                          properties:
                            enabled:
                              default: true
                              type: boolean
                    remoteWrite:
                      description: "A remote-write receiver to send to directly. Default: through the hub, to its store."
                      type: object
                      required:
                        - url
                      properties:
                        url:
                          type: string
                          maxLength: 2048
                          pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        headers:
                          type: object
                          additionalProperties:
                            type: string
                            maxLength: 4096
                          x-kubernetes-map-type: atomic
                        secretRef:
                          description: "A Secret in spokewise-secrets, with any of: token; username and password; ca.crt; tls.crt and tls.key."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 512
                    spool:
                      description: Where samples wait while the receiver is away.
                      default: {}
                      type: object
                      properties:
                        size:
                          default: 256Mi
                          description: In Mi or Gi. Beyond it the oldest samples are dropped.
                          type: string
                          maxLength: 8
                          pattern: ^[1-9][0-9]*(Mi|Gi)$
                        storageClass:
                          description: "Keeps the spool on a volume of this class. Default: an emptyDir."
                          type: string
                          minLength: 1
                          maxLength: 512
                    alertmanager:
                      description: Sends the alerts of OpenShift's or the installed Prometheus to this Alertmanager.
                      type: object
                      required:
                        - url
                      properties:
                        url:
                          type: string
                          maxLength: 2048
                          pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        secretRef:
                          description: "A Secret in spokewise-secrets, with any of: token; ca.crt; tls.crt and tls.key."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 512
                    images:
                      description: "Default: the agent's own image, and the upstream image of kube-state-metrics."
                      type: object
                      properties:
                        collector:
                          type: string
                          minLength: 1
                          maxLength: 512
                        prometheus:
                          type: string
                          minLength: 1
                          maxLength: 512
                        nodeExporter:
                          type: string
                          minLength: 1
                          maxLength: 512
                        kubeStateMetrics:
                          type: string
                          minLength: 1
                          maxLength: 512
                      x-kubernetes-map-type: atomic
                    imagePullSecret:
                      description: A Secret in spokewise-secrets with a .dockerconfigjson.
                      type: string
                      minLength: 1
                      maxLength: 512
                    proxy:
                      description: "An HTTP proxy on the way to the hub, remoteWrite and Alertmanager. Default: the agent's."
                      type: object
                      required:
                        - url
                      properties:
                        url:
                          type: string
                          maxLength: 2048
                          pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                        noProxy:
                          description: Hosts to reach directly, separated by commas.
                          type: string
                          maxLength: 4096
                        secretRef:
                          description: "A Secret in spokewise-secrets, with any of: username and password."
                          type: object
                          required:
                            - name
                          properties:
                            name:
                              type: string
                              minLength: 1
                              maxLength: 512
                    nodeSelector:
                      description: For every pod of the addon.
                      type: object
                      additionalProperties:
                        type: string
                        maxLength: 4096
                      x-kubernetes-map-type: atomic
                    tolerations:
                      description: For every pod of the addon.
                      maxItems: 64
                      type: array
                      items:
                        type: object
                        properties:
                          key:
                            type: string
                            maxLength: 317
                          operator:
                            type: string
                            enum:
                              - Exists
                              - Equal
                          value:
                            type: string
                            maxLength: 512
                          effect:
                            type: string
                            enum:
                              - NoSchedule
                              - PreferNoSchedule
                              - NoExecute
                          tolerationSeconds:
                            type: integer
                overrides:
                  description: Changes for some clusters. They merge deeply and in order; lists are replaced.
                  maxItems: 256
                  type: array
                  items:
                    type: object
                    required:
                      - clusterSelector
                    properties:
                      clusterSelector:
                        type: object
                        description: The clusters that this override is for.
                        properties:
                          matchLabels:
                            description: Labels that must all be present.
                            type: object
                            additionalProperties:
                              type: string
                          matchExpressions:
                            description: Requirements that must all hold.
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              required:
                                - key
                                - operator
                              x-kubernetes-validations:
                                - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                  message: In and NotIn need values; Exists and DoesNotExist take none
                              properties:
                                key:
                                  type: string
                                  minLength: 1
                                  maxLength: 317
                                operator:
                                  type: string
                                  enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                values:
                                  maxItems: 10000
                                  type: array
                                  items:
                                    type: string
                                    maxLength: 63
                      unset:
                        description: Fields to remove before this override is merged, such as "metrics.proxy". Write a dot in a key as "\.". A path that names nothing is refused.
                        maxItems: 64
                        type: array
                        items:
                          type: string
                          minLength: 1
                          maxLength: 512
                          pattern: ^(objectRules|(agent\.)?(image|reconnectDeadline)|(apiserverMetrics\.)?(namespacePrefix|podLabels(\..+)?|port|serverName|caSecret|tokenSecret|metricName|interval|minSampleGap|maxSampleGap|maxSampleAge|maxConcurrentScrapes|maxScrapesPerSecond|replicas|adapterLabels(\..+)?|resources(\.(requests(\..+)?|limits(\..+)?))?|nodeSelector(\..+)?|tolerations)|(helm\.)?(chart(\.(oci|repository|name|version|archive|secretRef(\.(name))?|plainHttp))?|namespace|releaseName|valuesFrom|valuesText|values(\..+)?)|(keepalived\.)?(groups)|(manifests\.)?(objects)|(metrics\.)?(enableMetrics|interval|scrapeSizeLimitBytes|workers|resources(\.(requests(\..+)?|limits(\..+)?))?|allowlist(\.(names|matches|renames(\..+)?|recording_rules|rules|collect_rules))?|userWorkloadAllowlist(\.(names|matches|renames(\..+)?|recording_rules|rules|collect_rules))?|prometheus(\.(url|secretRef(\.(name))?|install|scrapeInterval|resources(\.(requests(\..+)?|limits(\..+)?))?|verifyKubelets|nodeExporter(\.(enabled|port))?|kubeStateMetrics(\.(enabled))?))?|remoteWrite(\.(url|headers(\..+)?|secretRef(\.(name))?))?|spool(\.(size|storageClass))?|alertmanager(\.(url|secretRef(\.(name))?))?|images(\.(collector|prometheus|nodeExporter|kubeStateMetrics))?|imagePullSecret|proxy(\.(url|noProxy|secretRef(\.(name))?))?|nodeSelector(\..+)?|tolerations))$
                      objectRules:
                        description: In place of spec.objectRules.
                        maxItems: 128
                        type: array
                        items:
                          type: object
                          required:
                            - target
                          properties:
                            target:
                              type: object
                              description: The objects that this rule is for, as in Kustomize. {} is all of the addon's.
                              properties:
                                group:
                                  description: The API group, or a regular expression for the whole of it.
                                  type: string
                                  maxLength: 253
                                version:
                                  description: The API version, or a regular expression for the whole of it.
                                  type: string
                                  maxLength: 253
                                kind:
                                  description: The kind, or a regular expression for the whole of it.
                                  type: string
                                  maxLength: 253
                                namespace:
                                  description: The namespace, or a regular expression for the whole of it.
                                  type: string
                                  maxLength: 253
                                name:
                                  description: The name, or a regular expression for the whole of it.
                                  type: string
                                  maxLength: 253
                                labelSelector:
                                  description: As for kubectl's -l, on the labels in the manifest.
                                  type: string
                                  maxLength: 1024
                            ignore:
                              description: JSON pointers, such as /spec/replicas, to fields that are set at creation and then left alone.
                              maxItems: 64
                              type: array
                              items:
                                type: string
                                maxLength: 512
                                pattern: ^\/.+$
                            recreate:
                              description: "Delete and create the object when a field changes that can't be updated. Default: only Jobs and role bindings. Never for Namespaces, CRDs and volumes."
                              type: boolean
                            strict:
                              description: Also remove the fields that people add by hand.
                              type: boolean
                      agent:
                        type: object
                        description: The agent itself, which upgrades to this image.
                        properties:
                          image:
                            type: string
                            maxLength: 512
                            pattern: ^\S+$
                            description: The Spokewise image that the agent is to run.
                          reconnectDeadline:
                            description: A new agent that has not reached the hub after this long, the pull included, is rolled back on the spoke.
                            type: string
                            maxLength: 20
                            pattern: ^([0-9]+(ms|s|m|h|d))+$
                      apiserverMetrics:
                        type: object
                        description: Serves the request rate of API server pods through custom.metrics.k8s.io, for autoscaling.
                        properties:
                          namespacePrefix:
                            description: Targets live in namespaces that begin with this.
                            type: string
                            maxLength: 63
                          podLabels:
                            description: Targets have all of these.
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 253
                          port:
                            description: Where a target serves /metrics.
                            type: integer
                            minimum: 1
                            maximum: 65535
                          serverName:
                            description: The name that a target's certificate must have.
                            type: string
                            minLength: 1
                            maxLength: 253
                          caSecret:
                            description: The Secret beside the targets whose ca.crt verifies them.
                            type: string
                            minLength: 1
                            maxLength: 253
                          tokenSecret:
                            description: The Secret beside the targets whose token may read their /metrics.
                            type: string
                            minLength: 1
                            maxLength: 253
                          metricName:
                            description: What autoscalers call the requests a second.
                            type: string
                            maxLength: 253
                            pattern: ^[a-zA-Z_:][a-zA-Z0-9_:.-]*$
                          interval:
                            description: Seconds between two scrapes of a target. A scrape may take half of that.
                            type: integer
                            minimum: 1
                            maximum: 3600
                          minSampleGap:
                            description: A sample that follows the last within so many seconds is dropped.
                            type: integer
                            minimum: 1
                            maximum: 3600
                          maxSampleGap:
                            description: Two samples that are more seconds apart give no rate.
                            type: integer
                            minimum: 1
                            maximum: 3600
                          maxSampleAge:
                            description: A target whose last sample is more seconds old has no rate.
                            type: integer
                            minimum: 1
                            maximum: 3600
                          maxConcurrentScrapes:
                            description: For each replica.
                            type: integer
                            minimum: 1
                            maximum: 1000
                          maxScrapesPerSecond:
                            description: For each replica.
                            type: integer
                            minimum: 1
                            maximum: 1000
                          replicas:
                            description: Of the adapter. Each scrapes every target.
                            type: integer
                            minimum: 1
                            maximum: 5
                          adapterLabels:
                            description: More labels for the adapter's pods, as NetworkPolicies may ask.
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 253
                          resources:
                            description: "Of each replica. Default: requests of 10m and 64Mi."
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                          nodeSelector:
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 253
                          tolerations:
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                operator:
                                  type: string
                                  enum:
                                    - Exists
                                    - Equal
                                value:
                                  type: string
                                  maxLength: 512
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                                tolerationSeconds:
                                  type: integer
                      helm:
                        type: object
                        description: A Helm chart, fetched by the hub and rendered on each cluster.
                        properties:
                          chart:
                            type: object
                            description: Where the hub gets the chart. It does so once, and keeps it until this changes.
                            properties:
                              oci:
                                description: Such as oci://registry.example/charts/app:1.2.3, or …/app@sha256:…
                                type: string
                                maxLength: 2048
                                pattern: ^(oci:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              repository:
                                description: The URL of a chart repository.
                                type: string
                                maxLength: 2048
                                pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              name:
                                description: The chart's name in the repository.
                                type: string
                                minLength: 1
                                maxLength: 253
                              version:
                                description: The chart's version. A range is resolved once.
                                type: string
                                minLength: 1
                                maxLength: 253
                              archive:
                                description: The output of `helm package`, in base64.
                                type: string
                                minLength: 1
                              secretRef:
                                description: "A Secret in spokewise-secrets, with any of: username and password; .dockerconfigjson; ca.crt; tls.crt and tls.key. It stays on the hub."
                                type: object
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 253
                              plainHttp:
                                description: Reach the OCI registry without TLS.
                                type: boolean
                          namespace:
                            description: "The release's namespace, made if missing. Default: the Addon's name."
                            type: string
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?|.*\$\{.+)$
                          releaseName:
                            description: "Default: the Addon's name."
                            type: string
                            maxLength: 253
                            pattern: ^([a-z0-9]([-a-z0-9]{0,51}[a-z0-9])?|.*\$\{.+)$
                          valuesFrom:
                            description: Values from the hub's Secrets, in order.
                            maxItems: 32
                            type: array
                            items:
                              type: object
                              required:
                                - name
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                  description: A Secret in spokewise-secrets.
                                key:
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                                targetPath:
                                  description: "Puts the key's text at this path, such as \"auth.password\". Default: the key holds YAML to merge."
                                  type: string
                                  minLength: 1
                                  maxLength: 253
                          valuesText:
                            description: A values file as text, in which a null survives kubectl. It wins over valuesFrom.
                            type: string
                            maxLength: 524288
                          values:
                            description: They win over valuesText and valuesFrom.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                      keepalived:
                        type: object
                        description: Floating addresses for Services, by VRRP.
                        properties:
                          groups:
                            description: Groups made on the spoke are run too.
                            maxItems: 16
                            type: array
                            items:
                              type: object
                              required:
                                - name
                                - spec
                              properties:
                                name:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                namespace:
                                  description: 'Default: "spokewise-keepalived".'
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                segment:
                                  description: Any name for the layer 2 network. Groups on one segment get disjoint router IDs, across clusters.
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                                spec:
                                  type: object
                                  x-kubernetes-validations:
                                    - rule: has(self.interface) || has(self.interfaceFromIP)
                                      message: set interface or interfaceFromIP
                                  properties:
                                    image:
                                      description: "Accepted and ignored: members run the agent's image."
                                      type: string
                                      maxLength: 512
                                    interface:
                                      description: The device that carries the addresses.
                                      type: string
                                      maxLength: 512
                                    interfaceFromIP:
                                      description: An IPv4 address. Each node uses the device through which it routes there, instead of interface.
                                      type: string
                                      maxLength: 512
                                    nodeSelector:
                                      description: "The labels of the nodes that are members. Default: all nodes."
                                      type: object
                                      additionalProperties:
                                        type: string
                                    passwordAuth:
                                      description: Turns on PASS authentication, and with it VRRPv2.
                                      type: object
                                      properties:
                                        secretRef:
                                          description: A Secret in the group's namespace; in an Addon, one in spokewise-secrets on the hub.
                                          type: object
                                          properties:
                                            name:
                                              type: string
                                              maxLength: 512
                                        secretKey:
                                          description: 'Default: "password".'
                                          type: string
                                          maxLength: 512
                                    verbatimConfig:
                                      description: One line of global_defs for each entry.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    blacklistRouterIDs:
                                      description: Router IDs that are never assigned.
                                      maxItems: 256
                                      type: array
                                      items:
                                        type: integer
                                    unicastEnabled:
                                      description: Advertise to the members' addresses instead of by multicast.
                                      type: boolean
                                    daemonsetPodPriorityClassName:
                                      type: string
                                      maxLength: 512
                                    daemonsetPodAnnotations:
                                      type: object
                                      additionalProperties:
                                        type: string
                                    advertInterval:
                                      description: "Seconds between adverts, up to 40.95. Default: 0.25. With passwordAuth, whole seconds; default 1."
                                      type: number
                                      minimum: 0.1
                                      maximum: 255
                                    addressPool:
                                      description: CIDRs, ranges (FIRST-LAST) or addresses to give to the group's LoadBalancer Services.
                                      maxItems: 256
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 512
                                    allowedCIDRs:
                                      description: "What Services may claim, besides the pool. Default: any address."
                                      maxItems: 256
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 512
                                    allowedNamespaces:
                                      description: "Where Services may join from. Default: any namespace."
                                      maxItems: 256
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 512
                                    metricsPort:
                                      description: "The members' host port. Default: 9650, or the next one that no group on the same nodes has."
                                      type: integer
                                      minimum: 1
                                      maximum: 65535
                      manifests:
                        type: object
                        description: Plain Kubernetes objects.
                        properties:
                          objects:
                            maxItems: 5000
                            type: array
                            description: Complete Kubernetes objects, in any order.
                            items:
                              type: object
                              required:
                                - apiVersion
                                - kind
                                - metadata
                              properties:
                                apiVersion:
                                  type: string
                                  minLength: 1
                                kind:
                                  type: string
                                  minLength: 1
                                metadata:
                                  type: object
                                  required:
                                    - name
                                  properties:
                                    name:
                                      type: string
                                      minLength: 1
                                    namespace:
                                      description: 'For a namespaced kind. Default: "default".'
                                      type: string
                                  x-kubernetes-preserve-unknown-fields: true
                              x-kubernetes-preserve-unknown-fields: true
                      metrics:
                        type: object
                        description: Forwards an allowlist of each cluster's Prometheus series to the hub's store.
                        properties:
                          enableMetrics:
                            description: False scales the collectors to zero and keeps the rest.
                            type: boolean
                          interval:
                            description: Seconds between two collections.
                            type: integer
                            minimum: 15
                            maximum: 3600
                          scrapeSizeLimitBytes:
                            description: The largest answer that a worker takes from the source.
                            type: integer
                            minimum: 1
                          workers:
                            description: Requests among which the selectors are dealt.
                            type: integer
                            minimum: 1
                          resources:
                            description: "Of each collector. Default: requests of 10m and 100Mi."
                            type: object
                            properties:
                              requests:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                              limits:
                                type: object
                                additionalProperties:
                                  x-kubernetes-int-or-string: true
                          allowlist:
                            description: Merged over the default list.
                            type: object
                            properties:
                              names:
                                description: Metric names. "-name" removes one.
                                maxItems: 2000
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                              matches:
                                description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                maxItems: 500
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 8192
                              renames:
                                description: Old name to new name, applied after selection.
                                type: object
                                additionalProperties:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                              recording_rules:
                                description: Queries whose results are sent, each cycle, under the name in record.
                                maxItems: 200
                                type: array
                                items:
                                  type: object
                                  required:
                                    - record
                                    - expr
                                  properties:
                                    record:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                              rules:
                                description: The older name of recording_rules.
                                maxItems: 200
                                type: array
                                items:
                                  type: object
                                  required:
                                    - record
                                    - expr
                                  properties:
                                    record:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                              collect_rules:
                                description: Metrics that are forwarded only while a query has a result.
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  required:
                                    - group
                                  properties:
                                    group:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                      description: The group's name. "-Name" removes a group.
                                    annotations:
                                      description: Notes for readers. They have no effect.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    selector:
                                      description: "The clusters that the group is for. Default: all."
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 16
                                          type: array
                                          items:
                                            type: object
                                            required:
                                              - key
                                              - operator
                                              - values
                                            properties:
                                              key:
                                                type: string
                                                enum:
                                                  - clusterType
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                              values:
                                                maxItems: 16
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 63
                                    rules:
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - collect
                                          - expr
                                          - dynamic_metrics
                                        properties:
                                          collect:
                                            type: string
                                            minLength: 1
                                            maxLength: 512
                                            description: The rule's name.
                                          annotations:
                                            description: Notes for readers. They have no effect.
                                            type: object
                                            additionalProperties:
                                              type: string
                                          expr:
                                            type: string
                                            minLength: 1
                                            maxLength: 8192
                                            description: A query. The rule holds while it has a result.
                                          for:
                                            description: 'How long a result must last, such as "2m". Default: no time.'
                                            type: string
                                            maxLength: 32
                                            pattern: ^([0-9]+(ms|s|m|h|d))+$
                                          dynamic_metrics:
                                            type: object
                                            description: What to forward then. Matches may hold {{ $labels.NAME }}.
                                            properties:
                                              names:
                                                description: Metric names. "-name" removes one.
                                                maxItems: 2000
                                                type: array
                                                items:
                                                  type: string
                                                  minLength: 1
                                                  maxLength: 512
                                              matches:
                                                description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                                maxItems: 500
                                                type: array
                                                items:
                                                  type: string
                                                  minLength: 1
                                                  maxLength: 8192
                          userWorkloadAllowlist:
                            description: The same, for OpenShift's user-workload Prometheus.
                            type: object
                            properties:
                              names:
                                description: Metric names. "-name" removes one.
                                maxItems: 2000
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                              matches:
                                description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                maxItems: 500
                                type: array
                                items:
                                  type: string
                                  minLength: 1
                                  maxLength: 8192
                              renames:
                                description: Old name to new name, applied after selection.
                                type: object
                                additionalProperties:
                                  type: string
                                  minLength: 1
                                  maxLength: 512
                              recording_rules:
                                description: Queries whose results are sent, each cycle, under the name in record.
                                maxItems: 200
                                type: array
                                items:
                                  type: object
                                  required:
                                    - record
                                    - expr
                                  properties:
                                    record:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                              rules:
                                description: The older name of recording_rules.
                                maxItems: 200
                                type: array
                                items:
                                  type: object
                                  required:
                                    - record
                                    - expr
                                  properties:
                                    record:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                    expr:
                                      type: string
                                      minLength: 1
                                      maxLength: 8192
                              collect_rules:
                                description: Metrics that are forwarded only while a query has a result.
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  required:
                                    - group
                                  properties:
                                    group:
                                      type: string
                                      minLength: 1
                                      maxLength: 512
                                      description: The group's name. "-Name" removes a group.
                                    annotations:
                                      description: Notes for readers. They have no effect.
                                      type: object
                                      additionalProperties:
                                        type: string
                                    selector:
                                      description: "The clusters that the group is for. Default: all."
                                      type: object
                                      properties:
                                        matchExpressions:
                                          maxItems: 16
                                          type: array
                                          items:
                                            type: object
                                            required:
                                              - key
                                              - operator
                                              - values
                                            properties:
                                              key:
                                                type: string
                                                enum:
                                                  - clusterType
                                              operator:
                                                type: string
                                                enum:
                                                  - In
                                                  - NotIn
                                              values:
                                                maxItems: 16
                                                type: array
                                                items:
                                                  type: string
                                                  maxLength: 63
                                    rules:
                                      maxItems: 32
                                      type: array
                                      items:
                                        type: object
                                        required:
                                          - collect
                                          - expr
                                          - dynamic_metrics
                                        properties:
                                          collect:
                                            type: string
                                            minLength: 1
                                            maxLength: 512
                                            description: The rule's name.
                                          annotations:
                                            description: Notes for readers. They have no effect.
                                            type: object
                                            additionalProperties:
                                              type: string
                                          expr:
                                            type: string
                                            minLength: 1
                                            maxLength: 8192
                                            description: A query. The rule holds while it has a result.
                                          for:
                                            description: 'How long a result must last, such as "2m". Default: no time.'
                                            type: string
                                            maxLength: 32
                                            pattern: ^([0-9]+(ms|s|m|h|d))+$
                                          dynamic_metrics:
                                            type: object
                                            description: What to forward then. Matches may hold {{ $labels.NAME }}.
                                            properties:
                                              names:
                                                description: Metric names. "-name" removes one.
                                                maxItems: 2000
                                                type: array
                                                items:
                                                  type: string
                                                  minLength: 1
                                                  maxLength: 512
                                              matches:
                                                description: Selectors without braces, such as __name__="up",job="node". "-" and the exact text removes one.
                                                maxItems: 500
                                                type: array
                                                items:
                                                  type: string
                                                  minLength: 1
                                                  maxLength: 8192
                          prometheus:
                            description: "The source. Default: OpenShift's, or else one that is installed."
                            type: object
                            properties:
                              url:
                                description: An existing Prometheus to read from.
                                type: string
                                maxLength: 2048
                                pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              secretRef:
                                description: "A Secret in spokewise-secrets, with any of: token; username and password; ca.crt; tls.crt and tls.key."
                                type: object
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                              install:
                                description: Whether to install a Prometheus where there is no url and the cluster is not OpenShift.
                                type: boolean
                              scrapeInterval:
                                description: Seconds between the installed Prometheus's scrapes.
                                type: integer
                                minimum: 5
                                maximum: 120
                              resources:
                                description: "Of the installed Prometheus. Default: requests of 50m and 256Mi."
                                type: object
                                properties:
                                  requests:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                                  limits:
                                    type: object
                                    additionalProperties:
                                      x-kubernetes-int-or-string: true
                              verifyKubelets:
                                description: Check kubelets' certificates against the cluster's CA. Most kubelets sign their own.
                                type: boolean
                              nodeExporter:
                                type: object
                                properties:
                                  enabled:
                                    type: boolean
                                  port:
                                    description: The port on each node.
                                    type: integer
                                    minimum: 1024
                                    maximum: 65535
                              kubeStateMetrics:
                                type: object
                                properties:
                                  enabled:
                                    type: boolean
                          remoteWrite:
                            description: "A remote-write receiver to send to directly. Default: through the hub, to its store."
                            type: object
                            properties:
                              url:
                                type: string
                                maxLength: 2048
                                pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              headers:
                                type: object
                                additionalProperties:
                                  type: string
                                  maxLength: 4096
                              secretRef:
                                description: "A Secret in spokewise-secrets, with any of: token; username and password; ca.crt; tls.crt and tls.key."
                                type: object
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                          spool:
                            description: Where samples wait while the receiver is away.
                            type: object
                            properties:
                              size:
                                description: In Mi or Gi. Beyond it the oldest samples are dropped.
                                type: string
                                maxLength: 8
                                pattern: ^[1-9][0-9]*(Mi|Gi)$
                              storageClass:
                                description: "Keeps the spool on a volume of this class. Default: an emptyDir."
                                type: string
                                minLength: 1
                                maxLength: 512
                          alertmanager:
                            description: Sends the alerts of OpenShift's or the installed Prometheus to this Alertmanager.
                            type: object
                            properties:
                              url:
                                type: string
                                maxLength: 2048
                                pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              secretRef:
                                description: "A Secret in spokewise-secrets, with any of: token; ca.crt; tls.crt and tls.key."
                                type: object
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                          images:
                            description: "Default: the agent's own image, and the upstream image of kube-state-metrics."
                            type: object
                            properties:
                              collector:
                                type: string
                                minLength: 1
                                maxLength: 512
                              prometheus:
                                type: string
                                minLength: 1
                                maxLength: 512
                              nodeExporter:
                                type: string
                                minLength: 1
                                maxLength: 512
                              kubeStateMetrics:
                                type: string
                                minLength: 1
                                maxLength: 512
                          imagePullSecret:
                            description: A Secret in spokewise-secrets with a .dockerconfigjson.
                            type: string
                            minLength: 1
                            maxLength: 512
                          proxy:
                            description: "An HTTP proxy on the way to the hub, remoteWrite and Alertmanager. Default: the agent's."
                            type: object
                            properties:
                              url:
                                type: string
                                maxLength: 2048
                                pattern: ^(https?:\/\/[^\s@/]+(\/\S*)?|\$\{values\.\S+)$
                              noProxy:
                                description: Hosts to reach directly, separated by commas.
                                type: string
                                maxLength: 4096
                              secretRef:
                                description: "A Secret in spokewise-secrets, with any of: username and password."
                                type: object
                                properties:
                                  name:
                                    type: string
                                    minLength: 1
                                    maxLength: 512
                          nodeSelector:
                            description: For every pod of the addon.
                            type: object
                            additionalProperties:
                              type: string
                              maxLength: 4096
                          tolerations:
                            description: For every pod of the addon.
                            maxItems: 64
                            type: array
                            items:
                              type: object
                              properties:
                                key:
                                  type: string
                                  maxLength: 317
                                operator:
                                  type: string
                                  enum:
                                    - Exists
                                    - Equal
                                value:
                                  type: string
                                  maxLength: 512
                                effect:
                                  type: string
                                  enum:
                                    - NoSchedule
                                    - PreferNoSchedule
                                    - NoExecute
                                tolerationSeconds:
                                  type: integer
                deletionPolicy:
                  default: Delete
                  description: What removal does. Delete keeps Namespaces, CRDs and PersistentVolumeClaims; Purge also removes those that the addon created; Orphan keeps everything.
                  type: string
                  enum:
                    - Delete
                    - Purge
                    - Orphan
                adopt:
                  description: Take over objects that already exist, instead of reporting a conflict.
                  type: boolean
                objectRules:
                  maxItems: 128
                  type: array
                  description: How some of the addon's objects are treated. Where rules differ on one object, the last one counts.
                  items:
                    type: object
                    required:
                      - target
                    properties:
                      target:
                        type: object
                        description: The objects that this rule is for, as in Kustomize. {} is all of the addon's.
                        properties:
                          group:
                            description: The API group, or a regular expression for the whole of it.
                            type: string
                            maxLength: 253
                          version:
                            description: The API version, or a regular expression for the whole of it.
                            type: string
                            maxLength: 253
                          kind:
                            description: The kind, or a regular expression for the whole of it.
                            type: string
                            maxLength: 253
                          namespace:
                            description: The namespace, or a regular expression for the whole of it.
                            type: string
                            maxLength: 253
                          name:
                            description: The name, or a regular expression for the whole of it.
                            type: string
                            maxLength: 253
                          labelSelector:
                            description: As for kubectl's -l, on the labels in the manifest.
                            type: string
                            maxLength: 1024
                      ignore:
                        description: JSON pointers, such as /spec/replicas, to fields that are set at creation and then left alone.
                        maxItems: 64
                        type: array
                        items:
                          type: string
                          maxLength: 512
                          pattern: ^\/.+$
                      recreate:
                        description: "Delete and create the object when a field changes that can't be updated. Default: only Jobs and role bindings. Never for Namespaces, CRDs and volumes."
                        type: boolean
                      strict:
                        description: Also remove the fields that people add by hand.
                        type: boolean
                dependsOn:
                  description: Addons that must be Available on a cluster before this one is installed there, and that leave after it.
                  maxItems: 32
                  type: array
                  items:
                    type: string
                    maxLength: 63
                    pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                rollout:
                  type: object
                  description: Makes changes in waves. Without it, every cluster changes at once.
                  properties:
                    waves:
                      description: In order. Clusters that none selects form a last wave.
                      maxItems: 20
                      type: array
                      items:
                        type: object
                        required:
                          - clusterSelector
                        properties:
                          name:
                            description: "For statuses. Default: wave-N."
                            type: string
                            pattern: ^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$
                          clusterSelector:
                            type: object
                            description: A cluster is in the first wave that selects it.
                            properties:
                              matchLabels:
                                description: Labels that must all be present.
                                type: object
                                additionalProperties:
                                  type: string
                              matchExpressions:
                                description: Requirements that must all hold.
                                maxItems: 32
                                type: array
                                items:
                                  type: object
                                  required:
                                    - key
                                    - operator
                                  x-kubernetes-validations:
                                    - rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                                      message: In and NotIn need values; Exists and DoesNotExist take none
                                  properties:
                                    key:
                                      type: string
                                      minLength: 1
                                      maxLength: 317
                                    operator:
                                      type: string
                                      enum:
                                        - In
                                        - NotIn
                                        - Exists
                                        - DoesNotExist
                                    values:
                                      maxItems: 10000
                                      type: array
                                      items:
                                        type: string
                                        maxLength: 63
                          maxConcurrent:
                            default: 25%
                            description: "How many of the wave's clusters update at once: a number, or a percentage, rounded down to at least 1."
                            x-kubernetes-int-or-string: true
                            anyOf:
                              - type: integer
                              - type: string
                            minimum: 1
                            pattern: ^(100|[1-9]?[1-9]|[1-9]0)%$
                          minSucceeded:
                            default: 1
                            description: How many must be connected and healthy for the wave to pass.
                            type: integer
                            minimum: 0
                          soak:
                            default: 10s
                            description: How long the wave must stay healthy before the next begins.
                            type: string
                            maxLength: 20
                            pattern: ^([0-9]+(ms|s|m|h|d))+$
                    maxFailures:
                      default: 0
                      description: How many clusters may fail, as a number or as a percentage of the Addon's.
                      x-kubernetes-int-or-string: true
                      anyOf:
                        - type: integer
                        - type: string
                      minimum: 0
                      pattern: ^(100|[1-9]?[1-9]|[1-9]0|0)%$
                    progressDeadline:
                      default: 10m
                      description: A cluster that is not Available after this long has failed.
                      type: string
                      maxLength: 20
                      pattern: ^([0-9]+(ms|s|m|h|d))+$
                    failureGrace:
                      default: 10s
                      description: A cluster that is Degraded for this long has failed.
                      type: string
                      maxLength: 20
                      pattern: ^([0-9]+(ms|s|m|h|d))+$
                    onFailure:
                      default: Rollback
                      description: What one failure too many leads to.
                      type: string
                      enum:
                        - Rollback
                        - Pause
            status:
              type: object
              required:
                - observedGeneration
                - type
                - clusters
                - applied
                - available
                - degraded
                - unknown
                - removing
                - failing
                - conditions
              properties:
                observedGeneration:
                  type: integer
                  description: The metadata.generation that this status is about.
                type:
                  type: string
                  description: The name of the type block.
                clusters:
                  type: integer
                  description: Clusters that the selector picks.
                applied:
                  type: integer
                  description: Of those, the ones that have applied this generation.
                available:
                  type: integer
                  description: Of those, the ones where this generation is healthy.
                degraded:
                  type: integer
                  description: Of those, the ones that report a failure.
                unknown:
                  type: integer
                  description: Of those, the ones that are not connected.
                removing:
                  type: integer
                  description: Clusters from which the addon is being removed.
                failing:
                  type: array
                  description: The first ten degraded clusters. Each ClusterAddon has the detail.
                  items:
                    type: object
                    required:
                      - cluster
                      - reason
                      - message
                    properties:
                      cluster:
                        type: string
                      reason:
                        type: string
                      message:
                        type: string
                rollout:
                  description: "With spec.rollout: how far it has come, and which revision runs where."
                  type: object
                  required:
                    - phase
                    - message
                    - revision
                    - stableRevision
                    - wave
                    - waves
                    - failures
                    - revisions
                    - request
                    - refusal
                  properties:
                    phase:
                      type: string
                      enum:
                        - Progressing
                        - Paused
                        - RollingBack
                        - RolledBack
                        - Complete
                    message:
                      type: string
                      description: What the rollout is doing or waiting for, or why it stopped.
                    revision:
                      type: integer
                      description: The revision that the spec stands for.
                    stableRevision:
                      type: integer
                      description: The one that the fleet last settled on, or 0.
                    wave:
                      type: integer
                      description: The wave that the rollout has reached, from 1.
                    waves:
                      type: array
                      items:
                        type: object
                        required:
                          - name
                          - clusters
                          - succeeded
                          - updating
                          - failed
                          - skipped
                        properties:
                          name:
                            type: string
                          clusters:
                            type: integer
                          succeeded:
                            type: integer
                            description: Those on which the spec's revision is healthy.
                          updating:
                            type: integer
                            description: Those that count against maxConcurrent.
                          failed:
                            type: integer
                          skipped:
                            type: integer
                            description: Those that are offline, held, or waiting for a dependency.
                    failures:
                      type: array
                      description: The first ten clusters on which the revision failed.
                      items:
                        type: object
                        required:
                          - cluster
                          - reason
                          - message
                        properties:
                          cluster:
                            type: string
                          reason:
                            type: string
                          message:
                            type: string
                    revisions:
                      type: array
                      description: Oldest first.
                      items:
                        type: object
                        required:
                          - revision
                          - name
                          - createdAt
                          - change
                          - outcome
                          - clusters
                          - sample
                        properties:
                          revision:
                            type: integer
                          name:
                            type: string
                            description: Its ControllerRevision in spokewise-hub.
                          createdAt:
                            type: string
                            format: date-time
                          change:
                            type: string
                            description: What sets it apart from the one before.
                          outcome:
                            type: string
                            enum:
                              - Pending
                              - Succeeded
                              - RolledBack
                              - Superseded
                          clusters:
                            type: integer
                            description: How many clusters last reported this revision.
                          sample:
                            type: array
                            description: The first ten of those. Each ClusterAddon has status.revision.
                            items:
                              type: string
                    request:
                      type: string
                      description: The last value of the annotation spokewise.dev/rollout that the hub has acted on.
                    refusal:
                      type: string
                      description: Why it refused that request, if it did.
                pendingRemoval:
                  description: A removal from many clusters, or an edit that deletes much, which waits to be confirmed.
                  type: object
                  required:
                    - clusters
                    - sample
                    - message
                  properties:
                    clusters:
                      type: integer
                    sample:
                      type: array
                      description: The first ten of them.
                      items:
                        type: string
                    edit:
                      description: "The addon is to stay on them: what waits is an edit that deletes objects."
                      type: boolean
                    message:
                      type: string
                conditions:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys:
                    - type
                  description: "Applied and Available: true when true of every selected cluster. Valid: false when false of any. With a rollout, RolledOut."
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
