{{- with include "mcp-unifi.secrets" . | fromYaml -}}
apiVersion: v1
kind: Secret
metadata:
  {{- include "mcp-unifi.metadata" $ | nindent 2 }}
data:
  {{- range $name, $value := . }}
  {{ $name }}: {{ b64enc $value | quote }}
  {{- end }}
{{- end }}
