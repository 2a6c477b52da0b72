import { type Fields, isFields } from '../../common/json.js';
import { memoizeWeakly } from '../../common/memoize-weakly.js';
import type { Settings } from '../../config/settings.js';
import type { Reply } from '../../tools/exit/reply.js';
import { type Listing, publicFormOf } from '../../tools/tool-request.js';
import { responseHead } from '../json-rpc.js';
import { FIRST_STRUCTURED_REVISION, META, MODERN_REVISION, SERVER_INFO } from '../protocol.js';
import { summarise } from './summarise.js';

const SIMULATED_NOTICE =
  'This data is simulated and no real console was touched. To reach one, configure it and set STUB_MODE=false.';

/** Serialises results for one revision, once for each reply or listing however often it is sent. */
export class ResultEncoder {
  readonly listing = memoizeWeakly((listing: Listing) => responseHead(this.listingJson(listing)));
  readonly reply = memoizeWeakly((reply: Reply) => responseHead(...this.replyJson(reply)));

  private readonly modern: boolean;
  private readonly structured: boolean;

  constructor(
    revision: string,
    private readonly settings: Settings,
  ) {
    this.modern = revision >= MODERN_REVISION;
    this.structured = revision >= FIRST_STRUCTURED_REVISION && settings.results.form !== 'text';
  }

  /** A result that has a `resultType` of its own. */
  unfinished(result: Fields): Buffer {
    return responseHead(this.stamp(result));
  }

  private listingJson(listing: Listing): string {
    const tools = listing.tools.map(publicFormOf);
    // A listing is one caller's, and changes with its grants.
    const caching = this.modern ? { ttlMs: 0, cacheScope: 'private' } : {};
    return this.stamp({ tools, ...caching });
  }

  private replyJson(reply: Reply): string[] {
    const json = this.stamp({ content: this.contentOf(reply), isError: Boolean(reply.failure) });
    if (!this.isStructured(reply)) return [json];
    return [json.slice(0, -1), ',"structuredContent":', ...this.structuredJson(reply), '}'];
  }

  /** Several clients drop `content` where there is `structuredContent`, and a picture with it. */
  private isStructured({ picture }: Reply): boolean {
    return this.structured && !picture;
  }

  /** For the same clients, this holds all that `content` says. */
  private structuredJson({ value, text }: Reply): string[] {
    if (!this.settings.simulated) return isFields(value) ? [text] : ['{"result":', text, '}'];
    const fields = isFields(value) ? value : { result: value };
    return [JSON.stringify({ ...fields, simulation_notice: SIMULATED_NOTICE })];
  }

  private contentOf(reply: Reply): Fields[] {
    const { value, text, failure, picture } = reply;
    const brief = this.isStructured(reply) && this.settings.results.form === 'summary' && !failure;
    const content: Fields[] = [{ type: 'text', text: brief ? summarise(value) : text }];
    if (picture) {
      content.push({
        type: 'image',
        mimeType: 'image/jpeg',
        data: picture.jpeg.toString('base64'),
      });
    }
    if (this.settings.simulated) content.push({ type: 'text', text: SIMULATED_NOTICE });
    return content;
  }

  private stamp(result: Fields): string {
    const envelope = { resultType: 'complete', _meta: { [META.serverInfo]: SERVER_INFO } };
    return JSON.stringify(this.modern ? { ...envelope, ...result } : result);
  }
}
