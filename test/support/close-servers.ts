import { afterAll } from 'vitest';
import { started } from './started-servers.js';

// Set up for every test file. No server outlives its file, since files run in no fixed order.
afterAll(async () => {
  // A later server may use the console or the folder of an earlier one.
  for (const { server } of started.splice(0).reverse()) await server.close();
});
