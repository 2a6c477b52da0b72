#!/usr/bin/env node
import { locateServer } from '../locate-server.js';
import { CommandError, runCommand } from '../run-command.js';
import { sendRequest } from '../send-request.js';

const TIMEOUT_MS = 5000;

await runCommand(async () => {
  const url = `${locateServer().url}/health`;
  // The certificate names the public host, not this machine, and the probe sends no secret.
  const { status } = await sendRequest(url, {
    rejectUnauthorized: false,
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (status !== 200) throw new CommandError(`${url} answered ${status}.`);
});
