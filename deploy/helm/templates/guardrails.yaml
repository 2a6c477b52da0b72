{{- with .Values.guardrails -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "mcp-unifi.metadata" $ | nindent 2 }}
data:
  {{- /* Text, as from --set-file, goes in as it is. */}}
  guardrails.yaml: {{ kindIs "string" . | ternary . (toYaml .) | quote }}
{{- end }}
