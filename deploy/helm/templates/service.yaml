apiVersion: v1
kind: Service
metadata:
  {{- include "mcp-unifi.metadata" . | nindent 2 }}
spec:
  type: {{ .Values.service.type }}
  ports:
    - { name: http, port: {{ int .Values.service.port }}, targetPort: http }
  selector:
    {{- include "mcp-unifi.selector" . | nindent 4 }}
