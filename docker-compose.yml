# Needs three passwords in the environment or in .env; see docs/guides/deployment.md.
name: analogon

x-analogon: &analogon
  build: {context: ., args: {EMBEDDINGS: "${ANALOGON_EMBEDDING_MODEL:+yes}"}}
  init: true
  restart: unless-stopped
  environment:
    ANALOGON_ELASTICSEARCH_URL: http://elasticsearch:9200
    ANALOGON_ELASTICSEARCH_USERNAME: elastic
    ANALOGON_ELASTICSEARCH_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
    ANALOGON_REDIS_URL: redis://:${REDIS_PASSWORD:?set REDIS_PASSWORD}@redis:6379/0
    ANALOGON_ADMIN_PASSWORD: ${ANALOGON_ADMIN_PASSWORD:?set ANALOGON_ADMIN_PASSWORD}
    ANALOGON_EMBEDDING_MODEL: ${ANALOGON_EMBEDDING_MODEL:-}
  depends_on:
    elasticsearch: {condition: service_healthy}
    redis: {condition: service_healthy}
  healthcheck:
    test: [CMD, analogon, status, --check]
    interval: 60s
    timeout: 30s
    start_period: 60s

services:
  web:
    <<: *analogon
    command: [serve, --host, 0.0.0.0, --port, "8000"]
    ports: ["${ANALOGON_PORT:-8000}:8000"]
    volumes: [web-cache:/data]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 15s
      timeout: 10s
      start_period: 30s

  worker:
    <<: *analogon
    command: [worker]
    stop_grace_period: 1m

  scheduler:
    <<: *analogon
    command: [scheduler]

  elasticsearch:
    image: elasticsearch:9.1.5
    restart: unless-stopped
    environment:
      discovery.type: single-node
      xpack.security.enabled: "true"
      xpack.security.http.ssl.enabled: "false"
      ELASTIC_PASSWORD: ${ELASTIC_PASSWORD:?set ELASTIC_PASSWORD}
      ES_JAVA_OPTS: -Xms${ELASTIC_HEAP:-2g} -Xmx${ELASTIC_HEAP:-2g}
    volumes: [documents:/usr/share/elasticsearch/data]
    healthcheck:
      test:
        - CMD-SHELL
        - curl -fsS -u "elastic:$$ELASTIC_PASSWORD" 'http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s'
      interval: 15s
      timeout: 10s
      start_period: 3m

  # It holds only calls for workers, which are made again when lost, so it needs no volume.
  redis:
    image: redis:7.2.11-alpine
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set REDIS_PASSWORD}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set REDIS_PASSWORD}
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 15s
      timeout: 5s

volumes:
  documents:
  web-cache:
