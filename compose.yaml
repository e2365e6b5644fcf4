# PostgreSQL and two nodes, on ports 8420 and 8421. docs/scaling.md shows how to make the .env file.
name: waybill

x-node: &node
  build: .
  restart: unless-stopped
  # An attempt in flight may take up to a minute.
  stop_grace_period: 75s
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    WAYBILL_DATABASE_URL: postgres://waybill@postgres/waybill
    PGPASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 16}
    WAYBILL_MASTER_KEY: ${WAYBILL_MASTER_KEY:?make one with openssl rand -base64 32}
    WAYBILL_OPERATOR_KEY: ${WAYBILL_OPERATOR_KEY:?make one with openssl rand -hex 32}
    WAYBILL_PUBLIC_URL: ${WAYBILL_PUBLIC_URL:-}
    WAYBILL_TRUST_DESTINATION: ${WAYBILL_TRUST_DESTINATION:-}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: ["-c", "shared_buffers=512MB", "-c", "max_wal_size=4GB"]
    environment:
      POSTGRES_USER: waybill
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?make one with openssl rand -hex 16}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image first runs a temporary server that listens only on its socket.
      test: ["CMD", "pg_isready", "-h", "127.0.0.1", "-U", "waybill"]
      interval: 2s
      retries: 30

  node-1:
    <<: *node
    ports: ["127.0.0.1:8420:8420"]

  node-2:
    <<: *node
    ports: ["127.0.0.1:8421:8420"]

volumes:
  postgres:
