# Required: the cluster's name on the hub, a DNS label.
clusterName: ""
# Required: the Spokewise image, in a registry of yours. Addons' pods run it too.
image: ""
# The name of a pull Secret in the agent's namespace.
imagePullSecret: ""

# The Secret whose key "token" holds the output of "spokewise token create".
tokenSecret: spokewise-agent-join
# If set, the chart makes that Secret with this token.
token: ""

# The addon types that the hub may run here. See docs/security.md for what each grant amounts to.
allow: [metrics]

# How long the agent waits before it deletes what an addon has dropped, in case another addon is about to want it.
handoverWait: 2s

metrics:
  # Images besides the agent's own that an Addon may name in images.nodeExporter. They can read the nodes' files.
  nodeExporterImages: []

apiserverMetrics:
  # The Secrets that an Addon may name as caSecret and tokenSecret. The adapter can read them in every namespace.
  secretNames: [ca, shoot-access-gardener-custom-metrics]

# An HTTP CONNECT proxy on the way to the hub. Calls to this cluster's API server never use it.
proxy:
  # Such as http://proxy.example:3128.
  url: ""
  # Instead of url, where that has a password: a Secret with the key "url".
  secretName: ""
  noProxy: ""

# For the Prometheus operator, whose CRDs must be there. See docs/monitoring.md.
monitoring:
  serviceMonitor: false
  prometheusRule: false
  # For these objects, so that your Prometheus selects them.
  labels: {}

logLevel: info
resources:
  requests: { cpu: 10m, memory: 80Mi }
  limits: { memory: 512Mi }
nodeSelector: {}
tolerations: []
