// One machine of the lab, in a network namespace of its own: the gateway, or all hosts of one
// network. It answers on every port, and sends probes. The gateway also starts the others.
import { execFileSync, spawn } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { connect, createServer, isIPv6 } from 'node:net';
import { networkInterfaces } from 'node:os';
import { fileURLToPath } from 'node:url';

const SETTINGS = {
  'ipv6/conf/default/accept_dad': 0,
  'ipv4/conf/all/send_redirects': 0,
  'ipv4/conf/default/send_redirects': 0,
  'ipv4/ip_forward': 1,
  'ipv6/conf/all/forwarding': 1,
};

const others = [];
const open = [];
let ownAddresses = [];
let passed = [];

const run = (program, args, input) => execFileSync(program, args, { input, encoding: 'utf8' });
const udpSocket = (address) => createSocket(isIPv6(address) ? 'udp6' : 'udp4');

async function ask(child, command, argument) {
  child.send({ command, argument });
  const [{ result, error }] = await once(child, 'message');
  if (error) throw new Error(error);
  return result;
}

const askOthers = (command, argument) =>
  Promise.all(others.map((other) => ask(other, command, argument)));

/** Each answer is the address of the host that gives it. */
async function serve(addresses, port) {
  const server = createServer((socket) =>
    socket
      .on('error', () => {})
      .on('data', () => socket.write(socket.localAddress.replace('::ffff:', ''))),
  );
  await once(server.listen({ port, backlog: 4096 }), 'listening');
  // One socket for each address, so that the reply comes from the address that was asked.
  for (const address of addresses) {
    const socket = udpSocket(address);
    socket.on('message', (_, from) => socket.send(address, from.port, from.address, () => {}));
    await once(socket.bind(port, address), 'listening');
  }
}

function probeTcp({ from, sourcePort, to, port }) {
  const socket = connect({ localAddress: from, localPort: sourcePort, host: to, port });
  socket.on('error', () => {}).once('data', (host) => passed.push([sourcePort, String(host)]));
  socket.write('probe');
  open.push(() =>
    socket.connecting || socket.destroyed ? socket.destroy() : socket.resetAndDestroy(),
  );
}

/** Two round trips, so that a request is also sent once the connection is established. */
function probeUdp({ from, sourcePort, to, port }) {
  const socket = udpSocket(from);
  const send = () => socket.send('probe', port, to, () => {});
  let replies = 0;
  socket.on('message', (host) =>
    ++replies === 2 ? passed.push([sourcePort, String(host)]) : send(),
  );
  socket.bind(sourcePort, from, send);
  open.push(() => socket.close());
}

const commands = {
  async start({ ip, addresses, ports, hosts = [] }) {
    if (Object.keys(networkInterfaces()).length > 0) throw new Error('Not in a new namespace.');
    for (const [name, value] of Object.entries(SETTINGS)) {
      writeFileSync(`/proc/sys/net/${name}`, String(value));
    }
    await Promise.all(
      hosts.map((host) => {
        const args = ['--net', process.execPath, fileURLToPath(import.meta.url)];
        others.push(spawn('unshare', args, { stdio: ['ignore', 'ignore', 'inherit', 'ipc'] }));
        return ask(others.at(-1), 'start', host);
      }),
    );
    run('ip', ['-batch', '-'], ['link set lo up', ...ip, ''].join('\n'));
    ownAddresses = addresses;
    for (const port of ports) await serve(addresses, port);
  },

  load(ruleset) {
    // `nft` cannot open the socket that Node gives a child as its input, so `cat` makes a pipe.
    run('sh', ['-c', 'cat | nft -f -'], ruleset);
  },

  async send(probes) {
    passed = [];
    for (const probe of probes.filter(({ from }) => ownAddresses.includes(from))) {
      (probe.protocol === 'tcp' ? probeTcp : probeUdp)(probe);
    }
    await askOthers('send', probes);
  },

  /** The source port of each probe that has been answered, and who answered. */
  passed: async () => [...(await askOthers('passed')).flat(), ...passed],

  dropped: () => JSON.parse(run('nft', ['--json', 'list', 'sets'])).nftables,

  async hangUp() {
    for (const close of open.splice(0)) close();
    await askOthers('hangUp');
  },
};

async function answer({ command, argument }) {
  try {
    process.send({ result: await commands[command](argument) });
  } catch (error) {
    process.send({ error: String(error.stack) });
  }
}

process.on('message', (message) => void answer(message));
process.on('disconnect', () => process.exit());
