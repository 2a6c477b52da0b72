import type { Caller } from './caller.js';
import { parseGrants } from './parse-grants.js';

/** Whoever can run the program on this machine: a stdio client, the CLI, a replay. */
export const LOCAL_OPERATOR: Caller = {
  clientId: null,
  grants: parseGrants('*|admin|approve'),
  key: 'local',
  parties: ['local'],
};

/** Everyone on HTTP while auth is off. Without roles, so nobody mints a token or approves. */
export const ANONYMOUS: Caller = {
  clientId: null,
  grants: parseGrants('*'),
  key: 'anonymous',
  parties: ['anonymous'],
};
