# Not built by CI, which has no Docker engine. From the checkout:
#
#   tools/bazel build //packaging:tarball
#   docker build -f packaging/Dockerfile -t tictactoe bazel-bin/packaging/
#   docker run -p 50051:50051 -v games:/data -v "$PWD/keys:/keys:ro" tictactoe --api_keys_file=/keys
FROM debian:12-slim AS unpacked
COPY tictactoe.tar.gz /
RUN mkdir /release && tar -xzf /tictactoe.tar.gz -C /release --strip-components=1

FROM debian:12-slim
COPY --from=unpacked /release /usr/local
# The authorities are for a database's certificate, with sslrootcert=system.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* && install -d -o 65534 -g 65534 /data
# By number, so that Kubernetes can tell that it is not root.
USER 65534:65534
VOLUME /data
ENV TICTACTOE_LISTEN=0.0.0.0:50051 TICTACTOE_STORE=sqlite:/data/games.db
EXPOSE 50051
ENTRYPOINT ["/usr/local/bin/tictactoe-server"]
