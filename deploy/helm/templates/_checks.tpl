{{/* Refuses values that would lose state, or that Helm would pass over in silence. */}}
{{- define "mcp-unifi.check" -}}
{{- $several := gt (int .Values.replicaCount) 1 }}
{{- $auditFile := eq (lower .Values.audit.sink) "file" }}
{{- if and $several (not (include "mcp-unifi.hasDatabase" .)) }}
{{- fail "replicaCount above 1 needs database.url or database.existingSecret: replicas share tokens, confirmations and changes through PostgreSQL." }}
{{- end }}
{{- if and $several $auditFile }}
{{- fail "replicaCount above 1 needs audit.sink stdout or syslog: each replica keeps its own chain, and a file would go with its pod." }}
{{- end }}
{{- if and $auditFile (not .Values.persistence.enabled) (not .Values.audit.path) }}
{{- fail "audit.sink file needs persistence.enabled, or an audit.path under extraVolumeMounts." }}
{{- end }}
{{- if and .Values.cloud.apiKey (not .Values.persistence.enabled) (not (include "mcp-unifi.hasDatabase" .)) }}
{{- fail "cloud.apiKey needs persistence.enabled or a database: a new pod would name the consoles afresh, and a grant could pass to another customer." }}
{{- end }}
{{- include "mcp-unifi.checkSpelling" .Values }}
{{- end }}

{{/* `readonly: true` beside the default `readOnly: false` must not leave writes on. */}}
{{- define "mcp-unifi.checkSpelling" -}}
{{- range list . .unifi .cloud .auth .audit .database .persistence .networkPolicy }}
{{- $seen := dict }}
{{- range $key, $_ := . }}
{{- $folded := regexReplaceAll "[_-]" (lower $key) "" }}
{{- if hasKey $seen $folded }}
{{- fail (printf "Only one of the values '%s' and '%s' is read. Use the spelling in values.yaml." (get $seen $folded) $key) }}
{{- end }}
{{- $_ := set $seen $folded $key }}
{{- end }}
{{- end }}
{{- end }}
