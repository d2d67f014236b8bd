{{- if ne .Release.Namespace "spokewise-agent" }}
{{- fail "install this chart into the namespace spokewise-agent" }}
{{- end }}
{{- define "spokewise.agentSubject" -}}
[{ kind: ServiceAccount, name: spokewise-agent, namespace: spokewise-agent }]
{{- end }}
{{- /* These types apply whatever they are given, so nothing short of every right would do. */}}
{{- define "spokewise.unrestricted" -}}
{{ or (has "manifests" .Values.allow) (has "helm" .Values.allow) }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata: { name: spokewise-agent, namespace: spokewise-agent }
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: { name: spokewise-agent, namespace: spokewise-agent }
rules:
  # Its credentials, its stored state, and the notice of a problem with the link.
  - apiGroups: [""]
    resources: [secrets, configmaps]
    verbs: [get, list, watch, create, patch, delete]
  # To be the one agent that writes.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch, create, patch]
  {{- if has "agent" .Values.allow }}
  # To upgrade itself, under a watchdog.
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [spokewise-agent]
    verbs: [get, patch]
  - apiGroups: [apps]
    resources: [deployments]
    resourceNames: [spokewise-agent-watchdog]
    verbs: [get, create, patch, delete]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: { name: spokewise-agent, namespace: spokewise-agent }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: Role, name: spokewise-agent }
subjects: {{ include "spokewise.agentSubject" . }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: { name: spokewise-agent }
rules:
  # Its UID is the cluster's ID.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  # To name the pod behind an addon's ailing workload.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: spokewise-agent }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: spokewise-agent }
subjects: {{ include "spokewise.agentSubject" . }}
{{- if eq (include "spokewise.unrestricted" .) "true" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: { name: spokewise-agent-unrestricted }
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin }
subjects: {{ include "spokewise.agentSubject" . }}
{{- end }}
