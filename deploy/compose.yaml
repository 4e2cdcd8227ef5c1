# Put POSTGRES_PASSWORD (letters and digits) and the channels' secrets in deploy/.env, then:
#   docker compose -f deploy/compose.yaml up --build

# The database's volume is named after this. With another name, the bot starts on an empty one.
name: deploy
services:
  bot:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    env_file: .env
    environment:
      DATABASE_URL: postgresql://faqbot:${POSTGRES_PASSWORD:?set it in deploy/.env}@database/faqbot
    ports:
      - 127.0.0.1:${HOST_PORT:-8000}:8000
    depends_on:
      database:
        condition: service_healthy
    stop_grace_period: 30s
    restart: unless-stopped
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: faqbot
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U faqbot
      interval: 2s
      retries: 30
    volumes:
      - database:/var/lib/postgresql/data
    restart: unless-stopped
volumes:
  database:
