{{- if .Values.ingress.enabled -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "mcp-unifi.metadata" . | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  {{- with .Values.ingress.tls }}
  tls:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  rules:
    {{- range .Values.ingress.hosts | default (list) }}
    - host: {{ quote .host }}
      http:
        paths:
          {{- range .paths | default (list (dict "path" "/")) }}
          - path: {{ quote .path }}
            pathType: {{ .pathType | default "Prefix" }}
            backend:
              service:
                name: {{ include "mcp-unifi.fullname" $ | quote }}
                port: { name: http }
          {{- end }}
    {{- else }}
    {{- fail "ingress.enabled needs ingress.hosts." }}
    {{- end }}
{{- end }}
