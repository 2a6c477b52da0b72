import { afterAll } from 'vitest';
import { started } from './started-servers.js';

// Set up for every test file. No server outlives its file, since files run in no fixed order.
afterAll(() => Promise.all(started.splice(0).map(({ server }) => server.close())));
