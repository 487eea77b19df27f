# Put MYSQL_PASSWORD=(letters and digits) in a file called .env beside this one, and SMTP_URL=… for mail.
services:
  hotpress:
    build: .
    environment:
      DATABASE_URL: mysql://hotpress:${MYSQL_PASSWORD:?set it in .env}@mysql/hotpress
      REDIS_URL: redis://redis
      SMTP_URL: ${SMTP_URL:-}
    ports: ["127.0.0.1:8080:8080"]
    volumes: ["hotpress:/data"]
    depends_on:
      mysql: { condition: service_healthy }
      redis: { condition: service_started }
    restart: unless-stopped
    stop_grace_period: 60s

  mysql:
    image: mysql:8.4
    environment:
      MYSQL_DATABASE: hotpress
      MYSQL_USER: hotpress
      MYSQL_PASSWORD: ${MYSQL_PASSWORD:?set it in .env}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    volumes: ["mysql:/var/lib/mysql"]
    healthcheck:
      test: ["CMD", "mysqladmin", "ping", "--host=127.0.0.1"]
      interval: 5s
      retries: 30
    restart: unless-stopped

  # It needs no volume: what it holds is rebuilt from MySQL.
  redis:
    image: redis:7
    command: ["redis-server", "--save", ""]
    restart: unless-stopped

volumes:
  hotpress:
  mysql:
