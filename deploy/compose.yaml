# Your own data, behind HTTPS. docs/reference/deployment.md says what goes into .env, beside this file.
name: jgcviz

services:
  jgcviz:
    build:
      context: ..
      args:
        JGCVIZ_EXTRAS: ${JGCVIZ_EXTRAS-encoders}
        PIP_EXTRA_INDEX_URL: ${TORCH_INDEX:-}
    command:
      - jgcviz
      - serve
      - /data/${SOURCE:?Name a file or a folder inside DATA}
      - --host=0.0.0.0
      - --port=8050
      - --allow-host=${DOMAIN:?Name this machine's public host name}
      - --no-browser
    environment:
      JGCVIZ_TOKEN: ${JGCVIZ_TOKEN:?Choose a long random token for the owner}
    volumes:
      - ${DATA:?Name the folder of your data}:/data:ro
      - projects:/projects
      - cache:/cache
    restart: unless-stopped
    stop_grace_period: 1m

  # Only the proxy has ports, so nothing reaches jgcviz unencrypted.
  proxy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN}
      UPSTREAM: jgcviz:8050
    ports:
      - 80:80
      - 443:443
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    restart: unless-stopped

volumes:
  projects:
  cache:
  certificates:
