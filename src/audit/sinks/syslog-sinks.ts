import { createSocket, type Socket } from 'node:dgram';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import type { DgramSocket } from 'node-unix-socket';
import { ChannelSink } from './channel-sink.js';
import type { Sink } from './sink.js';
import { StreamSink } from './stream-sink.js';

/** Facility user, severity info, and the tag. */
const HEADER = '<14>mcp-unifi: ';
/** Arguments, result and error together must fit one datagram. */
const DATAGRAM_VALUE_BYTES = 20_000;
/** Long enough for "port unreachable" to come back over a local network. */
const REFUSAL_WAIT_MS = 25;
const HOST_AND_PORT = /^(?:\[(?<ipv6>[^\]]+)\]|(?<host>[^/:]+)):(?<port>\d+)$/;

export async function openSyslog(address: string): Promise<Sink> {
  const { ipv6, host = ipv6, port } = HOST_AND_PORT.exec(address)?.groups ?? {};
  if (host !== undefined) return UdpSink.open(host, Number(port));
  if (!(await isDatagramSocket(address))) return new StreamSink(() => connect(address), HEADER);
  // Node itself has no Unix datagram sockets.
  const { DgramSocket } = await import('node-unix-socket');
  return new UnixDatagramSink(new DgramSocket(), address);
}

/** Rejects if nothing listens at `path`. Sends nothing. */
async function isDatagramSocket(path: string): Promise<boolean> {
  const socket = connect({ path });
  try {
    await once(socket, 'connect');
    return false;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EPROTOTYPE') return true;
    throw error;
  } finally {
    socket.destroy();
  }
}

class UnixDatagramSink extends ChannelSink {
  override readonly maxValueBytes = DATAGRAM_VALUE_BYTES;

  constructor(
    private readonly socket: DgramSocket,
    private readonly path: string,
  ) {
    super();
  }

  close(): void {
    this.socket.close();
  }

  protected async send(lines: readonly string[]): Promise<void> {
    for (const line of lines) {
      const message = Buffer.from(HEADER + line);
      await new Promise<void>((resolve, reject) => {
        this.socket.sendTo(message, 0, message.length, this.path, (error) =>
          error ? reject(error) : resolve(),
        );
      });
    }
  }

  protected async check(): Promise<void> {
    await isDatagramSocket(this.path);
  }
}

/** UDP has no receipts: all that can be noticed is a host that refuses the port. */
class UdpSink extends ChannelSink {
  override readonly maxValueBytes = DATAGRAM_VALUE_BYTES;
  private refusal?: Error;

  private constructor(private readonly socket: Socket) {
    super();
    socket.on('error', (error) => (this.refusal = error));
  }

  static async open(host: string, port: number): Promise<UdpSink> {
    // Like Python's syslog handler, prefer IPv4, on which syslog servers listen by default.
    const addresses = await lookup(host, { all: true });
    const ipv4 = addresses.find(({ family }) => family === 4);
    const socket = createSocket(ipv4 ? 'udp4' : 'udp6').unref();
    socket.connect(port, ipv4?.address ?? host);
    await once(socket, 'connect');
    return new UdpSink(socket);
  }

  close(): void {
    this.socket.close();
  }

  protected async send(lines: readonly string[]): Promise<void> {
    if (this.refusal !== undefined) throw this.refusal;
    for (const line of lines) await this.sendDatagram(HEADER + line);
  }

  protected async check(): Promise<void> {
    this.refusal = undefined;
    await this.sendDatagram('');
    await sleep(REFUSAL_WAIT_MS);
    if (this.refusal !== undefined) throw this.refusal;
  }

  private async sendDatagram(message: string): Promise<void> {
    await promisify<string, number>(this.socket.send.bind(this.socket))(message);
  }
}
