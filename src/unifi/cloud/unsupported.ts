import { ConsoleError } from '../console.js';

const DIRECTLY = "add the console's own address as another controller";

const REASONS = {
  socket:
    "Live events need a WebSocket, which Ubiquiti's cloud connector does not carry. " +
    `Read the past events in their place, or ${DIRECTLY}.`,
  access: `Ubiquiti's cloud connector does not reach UniFi Access. To use Access, ${DIRECTLY}, with an Access token.`,
  os:
    "Ubiquiti's cloud connector reaches only Network and Protect, not the console's own routes (UniFi OS). " +
    `To use those, ${DIRECTLY}.`,
};

/** What the connector cannot do. It is refused here, so that it costs no request. */
export function notThroughCloud(what: keyof typeof REASONS): ConsoleError {
  return new ConsoleError(REASONS[what], { unsupported: true });
}
