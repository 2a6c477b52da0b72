import type { ListedTool } from '../tool-request.js';

export type Intent = 'read' | 'create' | 'update' | 'delete';

const words = (text: string): string[] => text.trim().split(/\s+/);

const STOP_WORDS = new Set(
  words(`
    a about all am an and another any anyone anything are as at be been but by can could did do does else for
    from had has have he her here his how i if in into is it its just me my need not of off on one or
    our please she should so some that the their them there these tell they this those to too turn us want
    was we were what when where whether which why will with would you your`),
);

/** Each word stands for the first of its line, in queries and tools alike. */
const SYNONYMS = [
  'wifi wlan ssid wireless',
  'gateway router udm usg',
  'client phone iphone android laptop tablet ipad pc computer printer tv xbox playstation',
  'camera cam cctv',
  'picture photo image',
  'password passphrase psk',
  'app application',
  'config configuration',
  'stats statistics',
  'kid child children son daughter',
  'employee staff',
  'badge card fob keycard',
  'block ban blacklist blocklist',
  'allow permit whitelist allowlist',
  'restart reboot',
  'create add new setup',
  'update change edit modify',
  'delete remove erase',
  'list show',
  'neighbor neighbour',
  'color colour',
  'license licence',
  'catalog catalogue',
].map(words);

const INTENTS: Record<Intent, string[]> = {
  read: words(`
    any anything are check did does find has is list see show view was were what when where
    which who why`),
  create: words('add build create generate make new setup'),
  update: words(`
    adjust assign ban block change configure cut deactivate disable disconnect edit enable extend give
    kick let lower modify move pause put quarantine raise reboot rename reset restart restore resume
    revert set shut start stop take toggle turn unblock undo unlock update upgrade`),
  delete: words('cancel clear delete erase forget remove revoke rid'),
};

const INTENT_OF_WORD = new Map(
  Object.entries(INTENTS).flatMap(([intent, verbs]) =>
    verbs.map((verb) => [verb, intent as Intent]),
  ),
);

/** Lower case, with "Wi-Fi", "set up" and "802.1x" as one word each, and "what's" as "what". */
export function tokenize(text: string): string[] {
  const plain = text
    .toLowerCase()
    .replaceAll(/\bwi[- ]fi\b/g, 'wifi')
    .replaceAll(/\bset up\b/g, 'setup')
    .replaceAll(/['’](s|t|re|ve|ll|d|m)\b/g, '');
  return plain.match(/(?:[\p{L}\d]|(?<=\d)\.(?=\d))+/gu) ?? [];
}

/** Gives a word's forms, spellings and synonyms the same term, and a stop word none. */
export function termMaker(stemmer: (word: string) => string): (word: string) => string | null {
  const stem = (word: string): string => stemmer(word.replace(/is(e[ds]?|ing|ation)$/, 'iz$1'));
  const heads = new Map(
    SYNONYMS.flatMap((line) => line.map((word) => [stem(word), stem(line[0] ?? word)])),
  );
  return (word) => (STOP_WORDS.has(word) ? null : (heads.get(stem(word)) ?? stem(word)));
}

export function intentOfWord(word: string): Intent | undefined {
  return INTENT_OF_WORD.get(word);
}

export function intentOfTool({ name, effect }: ListedTool): Intent {
  if (effect === 'read') return 'read';
  const intent = tokenize(name).map(intentOfWord).find(Boolean);
  return intent === 'create' || intent === 'delete' ? intent : 'update';
}
