import { randomInt } from 'node:crypto';
import { type Fields, type NewSecret, textOf } from '../../../../index.js';

/** Without c, q, w, x and y, which are spelt in more than one way, and l, which looks like 1. */
const CONSONANTS = 'bdfghjkmnprstvz';
const VOWELS = 'aeiou';
const WORDS = 4;
const SYLLABLES_PER_WORD = 3;

/**
 * Made-up words such as `bakito-rumesa-dovine-pagufo`, which are spelt as they sound. Its 74 bits
 * outlast guessing at a captured WPA2 handshake.
 */
function newPassphrase(): string {
  const oneOf = (letters: string): string => letters.charAt(randomInt(letters.length));
  const syllable = (): string => oneOf(CONSONANTS) + oneOf(VOWELS);
  const word = (): string => Array.from({ length: SYLLABLES_PER_WORD }, syllable).join('');
  return Array.from({ length: WORDS }, word).join('-');
}

/** The passphrase that a step's `NOT_YET_DRAWN` stands for, for a person to collect. */
export function passphraseSecret(wlan: Fields): NewSecret {
  return {
    draw() {
      const text = newPassphrase();
      const title = `Passphrase of Wi-Fi '${textOf(wlan.name)}'`;
      return { title, text, qr: wifiQrText(wlan, text), fields: { x_passphrase: text } };
    },
  };
}

/** The text of a QR code that joins a phone to the WLAN. `T:WPA` stands for WPA3 too. */
export function wifiQrText({ name, hide_ssid }: Fields, passphrase: string): string {
  const escaped = (text: string): string => text.replaceAll(/[\\;,:"]/g, '\\$&');
  const hidden = hide_ssid ? 'H:true;' : '';
  return `WIFI:T:WPA;S:${escaped(textOf(name))};P:${escaped(passphrase)};${hidden};`;
}
