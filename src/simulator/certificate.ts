export interface KeyPair {
  readonly cert: string;
  readonly key: string;
}

/** Like a console's factory certificate: self-signed, for `unifi.local` and loopback. */
export async function makeCertificate(): Promise<KeyPair> {
  const { generate } = await import('selfsigned');
  const pems = await generate([{ name: 'commonName', value: 'unifi.local' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [
      {
        name: 'subjectAltName',
        altNames: [
          { type: 2, value: 'unifi.local' },
          { type: 2, value: 'localhost' },
          { type: 7, ip: '127.0.0.1' },
        ],
      },
    ],
  });
  return { cert: pems.cert, key: pems.private };
}
