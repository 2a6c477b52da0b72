# docs/operations.md says what goes into .env and secrets/.

x-hardened: &hardened
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

services:
  mcp-unifi:
    <<: *hardened
    build: .
    image: mcp-unifi
    env_file:
      - path: .env
        required: false
    environment:
      # In .env, these and the files below are the host's. Here they become the container's.
      MCP_HOST: 0.0.0.0
      MCP_PORT: 3714
      MCP_UNIFI_DATA_DIR: /data
      UNIFI_API_KEY_FILE: ${UNIFI_API_KEY_FILE:+/run/secrets/unifi_api_key}
      UNIFI_CLOUD_API_KEY_FILE: ${UNIFI_CLOUD_API_KEY_FILE:+/run/secrets/unifi_cloud_api_key}
      UNIFI_OS_PASSWORD_FILE: ${UNIFI_OS_PASSWORD_FILE:+/run/secrets/unifi_os_password}
      UNIFI_ACCESS_API_KEY_FILE: ${UNIFI_ACCESS_API_KEY_FILE:+/run/secrets/unifi_access_api_key}
      MCP_UNIFI_AUTH_TOKEN_FILE: ${MCP_UNIFI_AUTH_TOKEN_FILE:+/run/secrets/auth_tokens}
      MCP_UNIFI_GUARDRAILS_FILE: ${MCP_UNIFI_GUARDRAILS_FILE:+/run/secrets/guardrails}
      MCP_UNIFI_DATABASE_URL_FILE: ${MCP_UNIFI_DATABASE_URL_FILE:+/run/secrets/database_url}
      MCP_UNIFI_SECRET_KEY_FILE: ${MCP_UNIFI_SECRET_KEY_FILE:+/run/secrets/secret_key}
    secrets:
      - unifi_api_key
      - unifi_cloud_api_key
      - unifi_os_password
      - unifi_access_api_key
      - auth_tokens
      - guardrails
      - database_url
      - secret_key
    ports: ['${MCP_HOST:-127.0.0.1}:${MCP_PORT:-3714}:3714']
    volumes: ['data:/data']
    tmpfs: ['/tmp:size=16m']
    mem_limit: 512m
    # Calls in flight get 25 seconds to finish.
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy
        required: false

  postgres:
    <<: *hardened
    profiles: [postgres]
    image: postgres:17
    user: postgres
    environment:
      POSTGRES_USER: mcp_unifi
      POSTGRES_PASSWORD_FILE: /run/secrets/postgres_password
    secrets: [postgres_password]
    volumes: ['postgres:/var/lib/postgresql/data']
    tmpfs: [/tmp, '/var/run/postgresql:mode=1777']
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mcp_unifi]
      interval: 5s
      retries: 12

# Compose wants a file for every secret, so .env.example stands in for those that are not used.
secrets:
  unifi_api_key:
    file: ${UNIFI_API_KEY_FILE:-.env.example}
  unifi_cloud_api_key:
    file: ${UNIFI_CLOUD_API_KEY_FILE:-.env.example}
  unifi_os_password:
    file: ${UNIFI_OS_PASSWORD_FILE:-.env.example}
  unifi_access_api_key:
    file: ${UNIFI_ACCESS_API_KEY_FILE:-.env.example}
  auth_tokens:
    file: ${MCP_UNIFI_AUTH_TOKEN_FILE:-.env.example}
  guardrails:
    file: ${MCP_UNIFI_GUARDRAILS_FILE:-.env.example}
  database_url:
    file: ${MCP_UNIFI_DATABASE_URL_FILE:-.env.example}
  secret_key:
    file: ${MCP_UNIFI_SECRET_KEY_FILE:-.env.example}
  postgres_password:
    file: secrets/postgres_password

volumes:
  data:
  postgres:
