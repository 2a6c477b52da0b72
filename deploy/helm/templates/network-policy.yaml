{{- if .Values.networkPolicy.enabled -}}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "mcp-unifi.metadata" . | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "mcp-unifi.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egressRules }}, Egress{{ end }}]
  ingress:
    {{- with .Values.networkPolicy.ingressRules }}
    {{- toYaml . | nindent 4 }}
    {{- else }}
    - from: [{ podSelector: {} }]
      ports: [{ port: http }]
    {{- end }}
  {{- with .Values.networkPolicy.egressRules }}
  egress:
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
