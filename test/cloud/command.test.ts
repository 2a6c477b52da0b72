import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { makeCertificate, startCloud } from '../../src/simulator/index.js';
import { Cli } from '../support/cli.js';

it('reaches a console through a cloud whose certificate a trusted CA vouches for', async () => {
  const tls = await makeCertificate();
  const cloud = await startCloud({ tls });
  const cli = new Cli(cloud.env);
  onTestFinished(() => cloud.close());
  onTestFinished(() => cli.close());
  const ca = join(cli.folder, 'ca.pem');
  writeFileSync(ca, tls.cert);
  await cli.run(['doctor'], { env: { NODE_EXTRA_CA_CERTS: ca } });
  expect(cloud.requests).toContainEqual(
    expect.objectContaining({ path: expect.stringContaining('/connector/'), status: 200 }),
  );
});
