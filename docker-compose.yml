# OpenSearch and the Sumlens service. docs/local-node.md shows how to index documents through it.
name: sumlens

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    # It has no authentication, so it publishes no port and joins only the internal network.
    networks: [search]
    environment:
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms${SUMLENS_NODE_HEAP:-2g} -Xmx${SUMLENS_NODE_HEAP:-2g}
      discovery.type: single-node
      # A bulk write must not recreate a deleted collection's index without its mapping.
      action.auto_create_index: "-sumlens-*,+*"
      cluster.routing.allocation.disk.watermark.low: 1gb
      cluster.routing.allocation.disk.watermark.high: 512mb
      cluster.routing.allocation.disk.watermark.flood_stage: 256mb
    ulimits:
      nofile: 65536
    volumes:
      - opensearch-data:/usr/share/opensearch/data
    healthcheck:
      test:
        - CMD
        - curl
        - --fail
        - --silent
        - http://127.0.0.1:9200/_cluster/health?wait_for_status=yellow&timeout=5s
      interval: 10s
      timeout: 10s
      start_period: 2m
    stop_grace_period: 90s
    restart: unless-stopped

  sumlens:
    build: .
    command: [serve, --host, 0.0.0.0, --public-read-only, --allowed-host, localhost]
    environment:
      SUMLENS_OPENSEARCH_URL: http://opensearch:9200
    networks: [default, search]
    ports:
      - 127.0.0.1:8080:8080
    depends_on:
      opensearch:
        condition: service_healthy
    read_only: true
    tmpfs: [/tmp]
    volumes:
      # Attachments, tokens and locks, shared by the service and each `docker compose run`.
      - sumlens-home:/home/sumlens
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    init: true
    restart: unless-stopped

networks:
  search:
    internal: true

volumes:
  opensearch-data:
  sumlens-home:
