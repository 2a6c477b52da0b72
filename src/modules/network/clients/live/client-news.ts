import { type Fields, fieldsIn, isFields, parseMac, textOf } from '../../../../index.js';

/** What one frame of a site's socket says about its clients. */
export interface ClientNews {
  /** Rows in the form of `stat/sta`. */
  readonly rows: readonly Fields[];
  /** The MACs of clients that may have left or been changed. */
  readonly doubted: readonly string[];
}

const NO_NEWS: ClientNews = { rows: [], doubted: [] };
/** Most bytes on the socket are devices' records. A frame with none of these is not parsed. */
const MARKS = ['sta:', 'user:', 'events'];
const ABOUT_CLIENTS = /^(sta|user):/;
/** A console also reports some roams as a disconnection, so this is no proof that a client left. */
const MAY_HAVE_LEFT = /^EVT_[WL][UGC]_(Disconnected|Blocked)$/;

/** Throws if the frame may be about clients and cannot be read. */
export function clientNewsIn(message: Buffer): ClientNews {
  if (!MARKS.some((mark) => message.includes(mark))) return NO_NEWS;
  const { meta, data } = fieldsIn(JSON.parse(message.toString()));
  const kind = textOf(fieldsIn(meta).message);
  if (kind !== 'events' && !ABOUT_CLIENTS.test(kind)) return NO_NEWS;
  if (!Array.isArray(data) || !data.every(isFields)) throw new Error('The frame holds no rows.');

  if (kind === 'sta:sync' && data.every(({ mac }) => typeof mac === 'string'))
    return { rows: data, doubted: [] };
  const subjects =
    kind === 'events'
      ? data
          .filter(({ key }) => MAY_HAVE_LEFT.test(textOf(key)))
          .map(({ user, guest, client }) => user ?? guest ?? client)
      : data.map(({ mac }) => mac);
  return { rows: [], doubted: subjects.map(macIn) };
}

function macIn(value: unknown): string {
  const mac = parseMac(textOf(value));
  if (!mac) throw new Error('The frame names no client.');
  return mac;
}
