# Traefik's dynamic configuration for gRPC-Web, so that browsers can call the
# server. It passes plain gRPC on too. `run`, beside this file, starts Traefik
# with it.
#
# The proxy checks no credentials: start the server with --api_keys_file, or
# every visitor may do everything.
http:
  routers:
    # Plain gRPC passes unchanged, as status-in-trailers would take away the
    # status of its refusals.
    grpc:
      rule: >-
        PathPrefix(`/tictactoe.v1.GameService/`) &&
        HeaderRegexp(`Content-Type`, `^application/grpc([+;]|$)`)
      service: tictactoe

    grpc-web:
      rule: >-
        PathPrefix(`/tictactoe.v1.GameService/`) &&
        (HeaderRegexp(`Content-Type`, `^application/grpc-web`) || Method(`OPTIONS`))
      # The order matters.
      middlewares: [status-in-trailers, grpc-web, te-trailers]
      service: tictactoe

    # Anything else, such as JSON. The server would refuse it only in trailers,
    # so the caller would see 200. Traefik tries this shortest rule last.
    not-grpc:
      rule: PathPrefix(`/tictactoe.v1.GameService/`)
      middlewares: [unsupported-media-type]
      service: noop@internal

  middlewares:
    # Answers 415, because no caller has this address.
    unsupported-media-type:
      ipAllowList:
        sourceRange: [0.0.0.0/32]
        rejectStatusCode: 415

    # gRPC may send a refusal as one block of headers. grpc-web then adds empty
    # trailers, which a client takes for a reply without its message. It puts
    # in those trailers whatever did not go out as a header, so holding the
    # status back here moves it to where clients look.
    status-in-trailers:
      headers:
        customResponseHeaders:
          grpc-status: ""
          grpc-message: ""
          grpc-status-details-bin: ""

    # Translates, answers CORS preflights and exposes the reply's headers.
    grpc-web:
      grpcWeb:
        allowOrigins: {{ env "SITE_ORIGIN" | splitList "," | toJson }}

    # The server insists on this header, and a browser may not send it.
    te-trailers:
      headers:
        customRequestHeaders:
          te: trailers

  services:
    tictactoe:
      loadBalancer:
        servers:
          - url: 'h2c://{{ env "GRPC_SERVER" }}'
