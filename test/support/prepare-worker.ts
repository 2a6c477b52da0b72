// Vitest runs this anew for each test file. As a set-up file of its own, `reflect-metadata` would
// register one more provider each time, and every lookup would ask them all.
import 'reflect-metadata';
import tls from 'node:tls';

// The tests make thousands of handshakes on loopback. Where the system prefers P-384, each of them
// costs three times as much.
tls.DEFAULT_ECDH_CURVE = 'X25519:P-256';
