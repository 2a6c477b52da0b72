// Node's own first choice. A system that prefers P-384 makes each handshake three times as dear,
// which would count against the servers that reconnect.
require('node:tls').DEFAULT_ECDH_CURVE = 'X25519:P-256';
