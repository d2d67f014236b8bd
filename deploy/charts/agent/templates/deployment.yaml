apiVersion: apps/v1
kind: Deployment
metadata:
  name: spokewise-agent
  namespace: spokewise-agent
  labels: { app.kubernetes.io/name: spokewise-agent, app.kubernetes.io/version: {{ quote .Chart.AppVersion }} }
spec:
  # One agent writes to a cluster. A second would only stand by for the Lease.
  replicas: 1
  strategy: { type: Recreate }
  selector:
    matchLabels: { app.kubernetes.io/name: spokewise-agent }
  template:
    metadata:
      labels: { app.kubernetes.io/name: spokewise-agent }
    spec:
      serviceAccountName: spokewise-agent
      enableServiceLinks: false
      terminationGracePeriodSeconds: 15
      {{- include "spokewise.scheduling" . | nindent 6 }}
      # For Helm, whose files hold secrets.
      volumes: [{ name: tmp, emptyDir: { medium: Memory } }]
      containers:
        - name: agent
          image: {{ include "spokewise.image" . }}
          imagePullPolicy: IfNotPresent
          # The agent has no hot loops, so a roomy heap and the optimizing compilers would only cost it 20 MiB.
          command: [node, --optimize-for-size, --max-opt=1, /app/agent.js]
          env:
            - { name: SPOKEWISE_CLUSTER, value: {{ required "clusterName is required" .Values.clusterName | quote }} }
            - name: SPOKEWISE_NAMESPACE
              valueFrom: { fieldRef: { fieldPath: metadata.namespace } }
            - name: SPOKEWISE_POD_NAME
              valueFrom: { fieldRef: { fieldPath: metadata.name } }
            - { name: SPOKEWISE_HANDOVER_WAIT, value: {{ quote .Values.handoverWait }} }
            - { name: SPOKEWISE_JOIN_SECRET, value: {{ quote .Values.tokenSecret }} }
            - { name: SPOKEWISE_ALLOW, value: {{ join "," .Values.allow | quote }} }
            - { name: SPOKEWISE_CLUSTER_WIDE, value: {{ include "spokewise.unrestricted" . | quote }} }
            - { name: SPOKEWISE_IMAGE, value: {{ include "spokewise.image" . }} }
            - { name: SPOKEWISE_IMAGE_PULL_SECRET, value: {{ quote .Values.imagePullSecret }} }
            - { name: SPOKEWISE_LOG_LEVEL, value: {{ quote .Values.logLevel }} }
            {{- if .Values.proxy.secretName }}
            - name: HTTPS_PROXY
              valueFrom: { secretKeyRef: { name: {{ quote .Values.proxy.secretName }}, key: url } }
            {{- else if .Values.proxy.url }}
            - { name: HTTPS_PROXY, value: {{ quote .Values.proxy.url }} }
            {{- end }}
            {{- with .Values.proxy.noProxy }}
            - { name: NO_PROXY, value: {{ quote . }} }
            {{- end }}
          volumeMounts: [{ name: tmp, mountPath: /tmp }]
          ports:
            - { name: metrics, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: metrics }
            periodSeconds: 1
            failureThreshold: 120
          readinessProbe:
            httpGet: { path: /readyz, port: metrics }
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /healthz, port: metrics }
            timeoutSeconds: 5
            failureThreshold: 6
          resources: {{ toJson .Values.resources }}
          securityContext:
            {{- include "spokewise.containerSecurity" . | nindent 12 }}
