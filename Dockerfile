FROM rust:1.95-bookworm AS build
COPY . /source
RUN cargo install --locked --path /source --root /usr/local

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system hotpress \
    && install -d -o hotpress -m 700 /data
COPY --from=build /usr/local/bin/hotpress /usr/local/bin/
USER hotpress
ENV HOTPRESS_DATA=/data HOTPRESS_LISTEN=0.0.0.0:8080
WORKDIR /data
VOLUME /data
EXPOSE 8080
ENTRYPOINT ["hotpress"]
