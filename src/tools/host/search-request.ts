import { type Intent, intentOfWord, tokenize } from './search-words.js';

/** What a query asks for, as far as its wording tells. */
interface SearchRequest {
  readonly intent: Intent;
  /** It asks something or reports a fault, and orders nothing. */
  readonly isQuestion: boolean;
  /** The words to look for. */
  readonly text: string;
}

/** Matches one of these as whole words, in a query that `tokenize` has put single spaces in. */
const oneOf = (choices: string): string =>
  `\\b(?:${choices.trim().replaceAll(/\s*,\s*/g, '|')})\\b`;
const inOrder = (...parts: string[]): RegExp => new RegExp(parts.join('.*'));

/** "Could you restart it?" is an order. */
const POLITE_OPENING = /^(?:please )?(?:can|could|would|will) you (?:please )?/;
const QUESTION_OPENING = new RegExp(
  `^${oneOf(`who, whose, what, which, when(?! it| the), where, why, how, is, isn, are, aren, am, was, were, do(?! an? ),
    does, doesn, did, has, have, can, could, should, will, would, any\\w*, tell, explain`)}`,
);
const LISTING = /^(?:list|show|find|view|see|check)\b/;
/** In "my new laptop" and "since the update", what looks like a verb is none. */
const NOT_A_VERB = /\b(?:(?:the|my|our|last|latest|firmware) )+\w+/g;
/** Asks how to make a change, so tools that write are no worse an answer than those that read. */
const HOW_TO =
  /^(?:how (?:to|(?:do|can|would|should) (?:i|we|you))|(?:can|could|should) (?:i|we)) /;

const FAULT =
  oneOf(`slow\\w*, sluggish, crawl\\w*, lag(?:gy|s|ging), buffering, freez(?:es|ing), flaky,
  patchy, unstable, (?<!^)drop(?:s|ping)?, broken, wrong, (?:not|stopped) working, (?:won|can|cannot) connect,
  problems?, issues, trouble, (?:is|are|was|went|keeps going|^internet|^wifi) down, (?:nobody|no one) can`);
const PERIOD = oneOf(`today, yesterday, tonight, overnight, since, recently, lately,
  (?:this|last|past) (?:\\d+ )?(?:morning|evening|night|hour|day|week|weekend|month|year)s?`);
const NETWORK = oneOf('vlan, network, lan, subnet');

/** "New" describes what has appeared lately, unless it is one thing that somebody wants made. */
const NEW_AS_RECENT = new RegExp(`\\bnew\\b(?=.*${PERIOD}| \\w+[^s ]s$)`);

interface Phrasing {
  readonly pattern: RegExp;
  /** The words that tools use for it. */
  readonly means: string;
  /** Words that would lead to a tool for something else. */
  readonly drops?: RegExp;
}

/** Ways of asking whose own words are not those of the tools that answer. */
const QUESTIONS: Phrasing[] = [
  { pattern: inOrder(FAULT), means: 'diagnose troubleshoot' },
  {
    pattern: inOrder(oneOf('new, unknown, unfamiliar, strange'), oneOf('devices?, clients?')),
    means: 'known clients seen',
  },
  {
    pattern: inOrder(
      oneOf('who, when, anyone, someone'),
      oneOf('added, changed, created, deleted, disabled, edited, enabled, removed, renamed'),
    ),
    means: 'changes history admin log',
    drops: /\b\w+ed\b/g,
  },
  {
    pattern: inOrder(oneOf('can, able, allowed'), oneOf('reach, talk, ping, get to, access')),
    means: 'check access reach',
  },
  { pattern: inOrder(oneOf('devices, who'), oneOf('on, in'), NETWORK), means: 'clients connected' },
  {
    // Somebody who asks for a password does not want a new one.
    pattern: inOrder(
      '^(?:what|tell|show)',
      oneOf('wifi, wlan, guest'),
      oneOf('password, passphrase'),
    ),
    means: 'list wlans',
    drops: /\bpass\w+/g,
  },
  { pattern: inOrder(PERIOD), means: 'history' },
];

const ORDERS: Phrasing[] = [
  {
    // Where a device goes decides the tool, not the verb: its network is set on its port or Wi-Fi.
    pattern: inOrder(
      oneOf(`(?:move|assign|put(?! an? )) .* (?:to|into|onto|on|in), change which`),
      NETWORK,
    ),
    means: 'update switch port native vlan',
    drops: /\b(?:move|devices?)\b/g,
  },
];

export function readRequest(query: string): SearchRequest {
  const plain = tokenize(query).join(' ');
  const sentence = plain.replace(POLITE_OPENING, '');
  const asks = QUESTION_OPENING.test(sentence) || (sentence === plain && /\?\s*$/.test(query));
  const intents = sentence
    .replace(NEW_AS_RECENT, 'list')
    .replaceAll(NOT_A_VERB, '')
    .split(' ')
    .flatMap((word) => intentOfWord(word) ?? []);
  const order = intents.find((intent) => intent !== 'read');
  // "Which rules did I add" is a read, and "the switch is stuck, restart it" is not. With no verb,
  // "port forwards" should not offer a delete first.
  const intent =
    (asks && !HOW_TO.test(sentence)) || LISTING.test(sentence) ? 'read' : (order ?? 'read');
  const reports = intents.length > 0 || new RegExp(FAULT).test(sentence);
  const isQuestion = asks || (intent === 'read' && reports);

  const phrasings = (intent === 'read' ? QUESTIONS : ORDERS).filter(({ pattern }) =>
    pattern.test(sentence),
  );
  const kept = phrasings.reduce(
    (text, { drops }) => (drops ? text.replaceAll(drops, '') : text),
    intent === 'read' ? sentence.replaceAll(/\bnew\b/g, '') : sentence,
  );
  return { intent, isQuestion, text: [kept, ...phrasings.map(({ means }) => means)].join(' ') };
}
