import { type Fields, textOf } from '../../../../index.js';
import { foldWords } from '../../../../internal.js';
import { keysInUse } from '../../wifi/wlans/private-keys.js';
import { call, type Check, type Finding, FOR_GUESTS, type Review } from './check.js';

const MIN_PASSPHRASE = 12;
/** What is tried first, with any digits or marks after it. */
const GUESSABLE =
  /^(pass(word|phrase)?|welcome|letmein|changeme|qwerty(uiop)?|wi-?fi|wireless|internet|guest|admin|unifi|ubiquiti)?[\d\W]*$/i;

export const weakWifi: Check = {
  id: 'wifi',
  shows: ['list_wlans'],
  needs: ['wlans', 'networks'],
  run: (review) =>
    (review.records.wlans ?? [])
      .filter(({ enabled }) => enabled !== false)
      .flatMap((wlan) => {
        const found = weaknessOf(review, wlan);
        return found ? { subject: `Wi-Fi '${textOf(wlan.name)}'`, ...found } : [];
      }),
};

/** The gravest one. The evidence never quotes a passphrase. */
function weaknessOf({ model }: Review, wlan: Fields): Omit<Finding, 'subject'> | undefined {
  const { security, wpa_mode, wpa_enc } = wlan;
  const networks = model.wlans.find(({ id }) => id === wlan._id)?.networks ?? [];
  const isForGuests =
    wlan.is_guest === true ||
    (networks.length > 0 &&
      networks.every(({ kind, name }) => kind === 'guest' || FOR_GUESTS.test(name)));
  const advice = 'Give it a long passphrase with update_wlan: security wpapsk, and x_passphrase.';
  if (security === 'open') {
    const evidence = ['security is open.'];
    if (!isForGuests) {
      const isApart = networks.length > 0 && networks.every(({ isIsolated }) => isIsolated);
      const severity = wlan.radius_mac_auth_enabled || isApart ? 'medium' : 'high';
      return {
        severity,
        finding: 'Anyone in range can join a network that is not for guests.',
        evidence,
        advice,
      };
    }
    return wlan.wpa3_support
      ? undefined
      : {
          severity: 'low',
          finding: "Anyone in range can read its guests' unencrypted traffic.",
          evidence,
        };
  }
  if (security === 'wep') {
    return {
      severity: 'high',
      finding: 'WEP can be broken in minutes.',
      evidence: ['security is wep.'],
      advice,
    };
  }
  if (wpa_mode === 'wpa1' || wpa_mode === 'auto' || wpa_enc === 'auto') {
    return {
      severity: wpa_mode === 'wpa1' ? 'high' : 'medium',
      finding: 'It admits WPA1 or TKIP, which can be broken.',
      evidence: [`wpa_mode is ${textOf(wpa_mode)} and wpa_enc is ${textOf(wpa_enc)}.`],
      fix: call('update_wlan', {
        wlan_id: wlan._id,
        updates: { wpa_mode: 'wpa2', wpa_enc: 'ccmp' },
      }),
    };
  }
  if (security !== 'wpapsk' || isForGuests) return undefined;
  const keys = keysInUse(wlan).map(({ password }) => password);
  const passphrases = (keys.length > 0 ? keys : [wlan.x_passphrase]).map(textOf).filter(Boolean);
  const isName = (text: string): boolean =>
    foldWords(text).replace(/\d+$/, '') === foldWords(textOf(wlan.name));
  const isGuessable = passphrases.some(
    (text) => isName(text) || (text.length < 20 && GUESSABLE.test(text)),
  );
  if (!isGuessable && passphrases.every(({ length }) => length >= MIN_PASSPHRASE)) return undefined;
  return {
    severity: isGuessable ? 'medium' : 'low',
    finding: 'Its passphrase can be guessed.',
    evidence: [
      isGuessable
        ? 'A passphrase follows a common pattern.'
        : `A passphrase has fewer than ${MIN_PASSPHRASE} characters.`,
    ],
    advice,
  };
}
