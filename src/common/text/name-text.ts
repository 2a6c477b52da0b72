import { printable } from './printable.js';

const DOUBLE_QUOTES = /["“”„‟″‶＂〝〞〟❝❞ʺˮ]/g;
/** Punctuation that could end a clause counts only inside a word, as in `nas.lan` or `Maya's`. */
const PLAIN_WORD = /^[\p{L}\p{M}\p{N}\p{Extended_Pictographic}_&+#@/*()[\]-]+$/u;
const INSIDE_WORD = /(?<=[\p{L}\p{N}])(?:['’:]|\.(?!\p{Lu}\p{Ll}))(?=[\p{L}\p{N}])/gu;
/** The words that give the server's sentences their meaning. */
const SERVER_WORDS =
  /(?<!\S)(?:and|but|can|cannot|except|may|no|not|nothing|on|only|reach|the)(?!\S)/;
const MAX_PLAIN_WORDS = 7;
/** Letters that look like quotation marks count too. */
const QUOTES = /[\p{Quotation_Mark}ʹ-ʽˮ′″‶❛-❞]/u;
/** Text in curly quotes, or in straight ones, which an apostrophe within a word does not close. */
const IN_QUOTES =
  /“[^“”]*”|(?<![\p{L}\p{N}])'((?:[^'“”]|(?<=[\p{L}\p{N}])'(?=[\p{L}\p{N}])){1,512})'(?![\p{L}\p{N}])/gu;

/** Text that someone typed, marked so that it cannot pass for the server's words around it. */
export function quoted(text: string): string {
  return `“${printable(text.replace(/\s+/g, ' ')).replace(DOUBLE_QUOTES, '\\"')}”`;
}

/** A name that stands bare in a sentence. It gets quotes if it could pass for the words around it. */
export function bareName(name: string): string {
  const words = name.replace(INSIDE_WORD, '').split(' ');
  const isPlain =
    words.length <= MAX_PLAIN_WORDS &&
    words.every((word) => PLAIN_WORD.test(word) && !QUOTES.test(word)) &&
    !SERVER_WORDS.test(name) &&
    !/^(?:nothing|nobody|no one|the (?:internet|gateway))$/i.test(name);
  return isPlain ? name : quoted(name);
}

/** A name in straight quotes, or in curly ones if it could close those or break the line. */
export function quotedName(name: string): string {
  const isSafe = printable(name) === name && !QUOTES.test(name.replace(INSIDE_WORD, ''));
  return isSafe ? `'${name}'` : quoted(name);
}

/** A tool's summary with its names in curly quotes, as in the sentences that a person reads. */
export function withCurlyQuotes(summary: string): string {
  return summary.replace(IN_QUOTES, (whole, name?: string) => (name ? `“${name}”` : whole));
}
