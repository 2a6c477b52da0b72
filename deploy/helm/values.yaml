unifi:
  host: ''
  apiKey: ''
  port: 443
  site: default
  # Unset, a certificate is checked against the trusted CAs, or else pinned on first use.
  verifySSL: null
  # Answer from the simulator.
  stubMode: false

# Consoles behind Ubiquiti's cloud, beside unifi.host or in its place: docs/cloud.md.
cloud:
  apiKey: ''
  # Empty means https://api.ui.com.
  url: ''
  # The names or ids of the consoles to use, as a list or separated by commas. Empty means all.
  consoles: []

# A list, or names separated by commas.
modulesEnabled: network
readOnly: false
compactResponses: false
# Packages or folders that are in the image or under extraVolumeMounts.
plugins: []

auth:
  # Entries of the form name:token:grants, as a list or separated by commas.
  tokens: ''
  required: true

# Changes wait for approval if they have one of these consequences: opens-to-internet,
# opens-between-networks, cuts-off-clients. A list, or names separated by commas.
approvalWhen: []

# What no assistant may do: the never and always lists of docs/reachability.md. Edits need no restart.
guardrails: {}

history:
  # How often each site's configuration is noted, such as 15m, or 'off'.
  interval: 15m
  retentionDays: 90

audit:
  # stdout, file or syslog.
  sink: stdout
  # For the file sink. Empty means audit.jsonl on the data volume.
  path: ''

# A Secret with any of the keys UNIFI_API_KEY, UNIFI_CLOUD_API_KEY and MCP_UNIFI_AUTH_TOKENS, in
# place of the values above.
existingSecret: ''

# PostgreSQL, which more than one replica needs.
database:
  url: ''
  # Encrypts the secrets that undo needs: openssl rand -hex 32
  secretKey: ''
  # A Secret with the keys MCP_UNIFI_DATABASE_URL and MCP_UNIFI_SECRET_KEY, in place of those two.
  existingSecret: ''

# The data volume. With a database, it is claimed only for an audit file.
persistence:
  # Without it or a database, each new pod forgets issued tokens, pins and changes.
  enabled: true
  existingClaim: ''
  storageClass: ''
  size: 5Gi

replicaCount: 1

image:
  # No image is published: build the Dockerfile and push it to a registry of yours.
  repository: mcp-unifi
  # Empty means the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

nameOverride: ''
fullnameOverride: ''

service:
  type: ClusterIP
  port: 3714

ingress:
  enabled: false
  className: ''
  annotations: {}
  # - host: mcp.example.com
  #   paths: [{ path: /, pathType: Prefix }]
  hosts: []
  tls: []

networkPolicy:
  enabled: false
  # Empty admits the pods of this namespace.
  ingressRules: []
  # Empty leaves egress open. Rules must cover DNS, the consoles or the cloud, and the database.
  egressRules: []

# Made only for more than one replica.
podDisruptionBudget:
  enabled: true
  maxUnavailable: 1

resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    memory: 512Mi

startupProbe:
  httpGet: { path: /health, port: http }
  periodSeconds: 2
  failureThreshold: 60
livenessProbe:
  httpGet: { path: /health, port: http }
  periodSeconds: 30
  timeoutSeconds: 5
readinessProbe:
  httpGet: { path: /health/ready, port: http }
  periodSeconds: 10
  timeoutSeconds: 5

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile: { type: RuntimeDefault }
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }

podAnnotations: {}
podLabels: {}
nodeSelector: {}
tolerations: []
affinity: {}

# An entry here replaces the chart's variable of that name.
extraEnv: []
extraEnvFrom: []
extraVolumes: []
extraVolumeMounts: []
