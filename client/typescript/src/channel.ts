// Node's connection to the service, with the settings that keep it connected.

import { isIP } from "node:net";
import { checkServerIdentity, createSecureContext, type SecureContextOptions } from "node:tls";
import {
  type ChannelCredentials,
  type ChannelOptions,
  Client,
  connectivityState,
  credentials,
} from "@grpc/grpc-js";
import { CONNECT_MS, checkAddress, PING_MS } from "./address.js";
import { SILENCE_MS } from "./slots.js";

const OPTIONS: ChannelOptions = {
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 500,
  "grpc.dns_min_time_between_resolutions_ms": 1000,
  // An idle connection needs pings too, or its next call could go to a server that froze long ago.
  "grpc.keepalive_time_ms": PING_MS,
  "grpc.keepalive_timeout_ms": SILENCE_MS,
  "grpc.keepalive_permit_without_calls": 1,
  "grpc.max_receive_message_length": 64 << 20,
  "grpc.use_local_subchannel_pool": 1,
  "grpc.enable_http_proxy": 0,
  "grpc.service_config_disable_resolution": 1,
  // Both cost time in every call, and the library does its own retries.
  "grpc.enable_retries": 0,
  "grpc.enable_channelz": 0,
};

/** grpc-js never closes a socket whose server says nothing, and has no option for that. */
function closeSilentSockets(security: ChannelCredentials): void {
  const createConnector = security._createSecureConnector.bind(security);
  security._createSecureConnector = (...given) => {
    const connector = createConnector(...given);
    const connect = connector.connect.bind(connector);
    connector.connect = (socket) => {
      setTimeout(() => socket.bytesRead || socket.destroy(), CONNECT_MS).unref();
      return connect(socket);
    };
    return connector;
  };
}

export class Channel {
  /** What comes before each call's path, if the address has a path of its own. */
  readonly prefix: string;
  private readonly open: () => Client;
  private client: Client;
  private unreadySince: number | undefined;

  constructor(address: string, tls?: SecureContextOptions) {
    checkAddress(address, tls);
    const { protocol, hostname, port, pathname } = new URL(address);
    const isSecure = protocol === "https:";
    const target = `dns:${hostname}:${port || (isSecure ? 443 : 80)}`;
    const host = hostname.replace(/^\[(.*)\]$/, "$1");
    const security = isSecure
      ? credentials.createFromSecureContext(createSecureContext(tls), {
          checkServerIdentity: (_, certificate) => checkServerIdentity(host, certificate),
        })
      : credentials.createInsecure();
    closeSilentSockets(security);
    // grpc-js always tells the server a name, and Node refuses an IP address as one.
    const name = isSecure && isIP(host) ? { "grpc.ssl_target_name_override": "ip.invalid" } : {};
    this.prefix = pathname.replace(/\/$/, "");
    this.open = () => new Client(target, security, { ...OPTIONS, ...name });
    this.client = this.open();
  }

  /** The client for the next call. grpc-js would wait minutes for a host that drops its packets. */
  next(): Client {
    if (this.client.getChannel().getConnectivityState(false) === connectivityState.READY) {
      this.unreadySince = undefined;
    } else if (this.unreadySince === undefined) {
      this.unreadySince = performance.now();
    } else if (performance.now() - this.unreadySince > CONNECT_MS) {
      this.client.close();
      this.client = this.open();
      this.unreadySince = performance.now();
    }
    return this.client;
  }

  close(): void {
    this.client.close();
  }
}
