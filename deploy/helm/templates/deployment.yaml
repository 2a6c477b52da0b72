{{- include "mcp-unifi.check" . -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "mcp-unifi.metadata" . | nindent 2 }}
spec:
  replicas: {{ int .Values.replicaCount }}
  strategy:
    {{- /* Two pods cannot share a claim across nodes. */}}
    type: {{ empty (include "mcp-unifi.hasClaim" .) | ternary "RollingUpdate" "Recreate" }}
  selector:
    matchLabels:
      {{- include "mcp-unifi.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "mcp-unifi.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        checksum/secrets: {{ include "mcp-unifi.secrets" . | sha256sum | quote }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      # The pause below, then 25 seconds for calls in flight.
      terminationGracePeriodSeconds: 40
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      {{- range $key, $value := pick .Values "imagePullSecrets" "nodeSelector" "tolerations" "affinity" }}
      {{- with $value }}
      {{ $key }}:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "mcp-unifi.selector" . | nindent 14 }}
      containers:
        - name: mcp-unifi
          image: {{ print .Values.image.repository ":" (.Values.image.tag | default .Chart.AppVersion) | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          ports:
            - { name: http, containerPort: 3714 }
          env:
            {{- include "mcp-unifi.env" . | nindent 12 }}
          {{- with .Values.extraEnvFrom }}
          envFrom:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- range $key, $value := pick .Values "startupProbe" "livenessProbe" "readinessProbe" "resources" "securityContext" }}
          {{- with $value }}
          {{ $key }}:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          {{- end }}
          lifecycle:
            # The Service needs a moment to stop sending calls here.
            preStop: { exec: { command: [sleep, '5'] } }
          volumeMounts:
            {{- $taken := list }}
            {{- range .Values.extraVolumeMounts }}{{ $taken = append $taken (clean .mountPath) }}{{ end }}
            {{- range list "data" "tmp" }}
            {{- if not (has (print "/" .) $taken) }}
            - { name: mcp-unifi-{{ . }}, mountPath: /{{ . }} }
            {{- end }}
            {{- end }}
            {{- if .Values.guardrails }}
            - { name: mcp-unifi-guardrails, mountPath: /etc/mcp-unifi-guardrails, readOnly: true }
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - name: mcp-unifi-data
          {{- if include "mcp-unifi.hasClaim" . }}
          persistentVolumeClaim:
            claimName: {{ .Values.persistence.existingClaim | default (include "mcp-unifi.fullname" .) | quote }}
          {{- else }}
          emptyDir: {}
          {{- end }}
        - name: mcp-unifi-tmp
          emptyDir: { medium: Memory, sizeLimit: 16Mi }
        {{- if .Values.guardrails }}
        - name: mcp-unifi-guardrails
          configMap: { name: {{ include "mcp-unifi.fullname" . | quote }} }
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
