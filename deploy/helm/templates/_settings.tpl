{{/* Not empty if the release has a database. */}}
{{- define "mcp-unifi.hasDatabase" -}}
{{- if or .Values.database.url .Values.database.existingSecret }}true{{ end }}
{{- end }}

{{/* Not empty if /data holds something that must outlive the pod, and is on a claim. */}}
{{- define "mcp-unifi.hasClaim" -}}
{{- $needed := or (not (include "mcp-unifi.hasDatabase" .)) (eq (lower .Values.audit.sink) "file") }}
{{- if and .Values.persistence.enabled $needed }}true{{ end }}
{{- end }}

{{/* The variables that go into the chart's own Secret, as YAML. */}}
{{- define "mcp-unifi.secrets" -}}
{{- if not .Values.existingSecret }}
{{- with .Values.unifi.apiKey }}
UNIFI_API_KEY: {{ quote . }}
{{- end }}
{{- with .Values.cloud.apiKey }}
UNIFI_CLOUD_API_KEY: {{ quote . }}
{{- end }}
{{- with .Values.auth.tokens }}
MCP_UNIFI_AUTH_TOKENS: {{ join "," . | quote }}
{{- end }}
{{- end }}
{{- if and .Values.database.url (not .Values.database.existingSecret) }}
MCP_UNIFI_DATABASE_URL: {{ quote .Values.database.url }}
MCP_UNIFI_SECRET_KEY: {{ required "database.url needs database.secretKey too." .Values.database.secretKey | quote }}
{{- end }}
{{- end }}

{{/* The container's env, as YAML. */}}
{{- define "mcp-unifi.env" -}}
{{- $plain := dict
  "MCP_UNIFI_MODULES_ENABLED" (join "," .Values.modulesEnabled)
  "MCP_UNIFI_PLUGINS" (join "," .Values.plugins)
  "MCP_UNIFI_READONLY" .Values.readOnly
  "MCP_UNIFI_COMPACT_RESPONSES" .Values.compactResponses
  "MCP_UNIFI_AUTH_REQUIRED" .Values.auth.required
  "MCP_UNIFI_APPROVAL_WHEN" (join "," .Values.approvalWhen)
  "MCP_UNIFI_GUARDRAILS_FILE" (empty .Values.guardrails | ternary "" "/etc/mcp-unifi-guardrails/guardrails.yaml")
  "MCP_UNIFI_HISTORY_INTERVAL" .Values.history.interval
  "MCP_UNIFI_HISTORY_RETENTION_DAYS" .Values.history.retentionDays
  "MCP_UNIFI_AUDIT_SINK" .Values.audit.sink
  "MCP_UNIFI_AUDIT_PATH" .Values.audit.path
  "STUB_MODE" .Values.unifi.stubMode
  "UNIFI_CLOUD_URL" .Values.cloud.url
  "UNIFI_CLOUD_CONSOLES" (join "," .Values.cloud.consoles)
  "UNIFI_VERIFY_SSL" .Values.unifi.verifySSL
}}
{{- with .Values.unifi.host }}
{{- $_ := set $plain "UNIFI_HOST" . }}
{{- $_ := set $plain "UNIFI_SITE" $.Values.unifi.site }}
{{- /* The default must not contradict a port that is typed with the host. */}}
{{- if ne (toString $.Values.unifi.port) "443" }}{{ $_ := set $plain "UNIFI_PORT" $.Values.unifi.port }}{{ end }}
{{- end }}

{{- $sources := dict }}
{{- range $name, $value := $plain }}
{{- if not (or (kindIs "invalid" $value) (eq (toString $value) "")) }}
{{- $_ := set $sources $name (dict "value" (toString $value)) }}
{{- end }}
{{- end }}
{{- range $name, $_ := include "mcp-unifi.secrets" . | fromYaml }}
{{- $_ := set $sources $name (include "mcp-unifi.fromSecret" (list (include "mcp-unifi.fullname" $) $name false) | fromYaml) }}
{{- end }}
{{- with $secret := .Values.existingSecret }}
{{- /* Any key may be absent: with a local login, a controllers file, no cloud or OAuth. */}}
{{- range list "UNIFI_API_KEY" "UNIFI_CLOUD_API_KEY" "MCP_UNIFI_AUTH_TOKENS" }}
{{- $_ := set $sources . (include "mcp-unifi.fromSecret" (list $secret . true) | fromYaml) }}
{{- end }}
{{- end }}
{{- with $secret := .Values.database.existingSecret }}
{{- range list "MCP_UNIFI_DATABASE_URL" "MCP_UNIFI_SECRET_KEY" }}
{{- $_ := set $sources . (include "mcp-unifi.fromSecret" (list $secret . false) | fromYaml) }}
{{- end }}
{{- end }}

{{- range .Values.extraEnv }}{{ $_ := unset $sources .name }}{{ end }}
{{- $env := list }}
{{- range $name, $source := $sources }}{{ $env = append $env (set $source "name" $name) }}{{ end }}
{{- concat $env (.Values.extraEnv | default list) | toYaml }}
{{- end }}

{{/* Takes a Secret's name, a key, and whether the key may be absent. */}}
{{- define "mcp-unifi.fromSecret" -}}
valueFrom:
  secretKeyRef: { name: {{ index . 0 | quote }}, key: {{ index . 1 }}, optional: {{ index . 2 }} }
{{- end }}
