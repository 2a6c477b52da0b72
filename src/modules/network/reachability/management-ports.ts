import { range, union } from '../model/index.js';

/** UniFi devices report to their console on this port, and are adopted through it. */
export const INFORM_PORT = range(8080);

/** SSH, the web interface on each kind of console, and the port on which devices are adopted. */
export const MANAGEMENT_PORTS = union([
  INFORM_PORT,
  ...[22, 80, 443, 8443, 11_443].map((port) => range(port)),
]);
