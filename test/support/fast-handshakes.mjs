import tls from 'node:tls';

// For the tests' own processes. A server opens some thirty connections to its simulator, and where
// the system's OpenSSL prefers P-384, their handshakes cost as much as the server's start.
tls.DEFAULT_ECDH_CURVE = 'X25519:P-256:P-384:P-521';
