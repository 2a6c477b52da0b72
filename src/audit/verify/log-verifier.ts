import { createHash, type Hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import { messageOf, ToolError } from '../../common/errors.js';
import { endsWithNewline, linesIn } from '../files/lines.js';
import type { LogFiles } from '../files/log-files.js';
import { LogReader } from '../files/log-reader.js';
import type { Head } from '../search/chain-heads.js';
import { ChainChecker, type ChainState, initialState } from './chain-checker.js';
import type { VerifyReport } from './verify-report.js';

/** The state after the first `bytes` of a file, and how to tell that those are unchanged. */
interface Checkpoint {
  readonly state: ChainState;
  readonly stamp: string;
  readonly bytes: number;
  /** Of those bytes. Undefined if they end in half a line, from which checking cannot resume. */
  readonly content: Hash | undefined;
  readonly inode: number;
  readonly lastLine: string;
  /** When all of the bytes were last read. */
  readonly readAt: number;
  /** The file has grown since, and only its new lines were read. */
  readonly isAssumed: boolean;
}

/** A quick pass reads a growing file again this seldom: one of 100 MB every 100 seconds. */
const REREAD_BYTES_PER_MS = 1_000;
/** Up to this size, reading a file again takes a few milliseconds. */
const SMALL_FILE_BYTES = 4_000_000;

/**
 * Verifies files, oldest first. Asked again, it passes over untouched files and only re-hashes what
 * it has seen of a file that grew, which is far quicker than parsing and still shows any edit.
 * A quick pass puts off that re-hashing for a large file, and `assumedSince` says since when.
 */
export class LogVerifier {
  private checkpoints: (Checkpoint | undefined)[] = [];
  private knownMissing = new Set<string>();

  constructor(
    private readonly options: {
      readonly nameOf?: (path: string) => string;
      readonly partsExpire?: boolean;
      readonly stop?: AbortSignal;
    } = {},
  ) {}

  /** Since when the last pass took part of the log on trust. Infinity if it took none. */
  get assumedSince(): number {
    const assumed = this.checkpoints.flatMap((each) => (each?.isAssumed ? each.readAt : []));
    return Math.min(...assumed);
  }

  /** A live log with its rotated parts. A rotation meanwhile can look like a fault, so it tries again. */
  async verifyLog(files: LogFiles, heads: readonly Head[], quick = false): Promise<VerifyReport> {
    for (;;) {
      const paths = files.all();
      const rotated = (): boolean => files.all().join() !== paths.join();
      try {
        const report = await this.verify(paths, heads, quick);
        if ((report.ok && report.warnings.length === 0) || !rotated()) return report;
      } catch (error) {
        if (!rotated()) throw error;
      }
    }
  }

  async verify(
    paths: readonly string[],
    heads: readonly Head[] = [],
    quick = false,
  ): Promise<VerifyReport> {
    const resumed = this.checkpoints.length > 0;
    const checker = new ChainChecker(initialState(), heads);
    for (const [index, path] of paths.entries()) {
      if (checker.broken) break;
      try {
        await this.verifyFile(checker, path, index, quick);
      } catch (error) {
        throw new ToolError('unavailable', `Cannot read ${path}: ${messageOf(error)}`);
      }
    }
    const missing = checker.broken ? [] : checker.missingHeads().map(({ hash }) => hash);
    if (resumed && missing.some((hash) => !this.knownMissing.has(hash))) {
      // It may lie in a stretch that was passed over.
      this.checkpoints = [];
      return this.verify(paths, heads);
    }
    this.knownMissing = new Set(missing);
    return checker.finish(this.options.partsExpire);
  }

  private async verifyFile(
    checker: ChainChecker,
    path: string,
    index: number,
    quick: boolean,
  ): Promise<void> {
    await using log = await LogReader.open(path);
    const name = this.options.nameOf?.(path) ?? path;
    const stamp = stampOf(log.stats);
    const earlier = this.checkpoints[index];
    const resume = ({ state }: Checkpoint): void => {
      checker.state = { ...structuredClone(state), file: name };
      checker.noteHead();
    };
    const mayAssume = quick && earlier !== undefined && !isDue(earlier);
    if (earlier?.stamp === stamp && (mayAssume || !earlier.isAssumed)) return resume(earlier);
    this.checkpoints.length = index;

    const isAssumed = mayAssume && hasOnlyGrown(log, earlier);
    const readAt = isAssumed ? earlier.readAt : Date.now();
    const unchanged = isAssumed
      ? earlier.content
      : earlier && (await hashIfUnchanged(log, earlier));
    if (earlier && unchanged) resume(earlier);
    else checker.beginFile(name);
    const content = unchanged ?? createHash('sha256');
    let bytes = earlier && unchanged ? earlier.bytes : 0;
    let terminated = true;
    for await (const block of log.blocks(bytes)) {
      this.options.stop?.throwIfAborted();
      for (const line of linesIn(block)) checker.check(line);
      content.update(block);
      bytes += block.length;
      terminated = endsWithNewline(block);
      if (checker.broken) break;
    }
    this.checkpoints[index] = {
      state: structuredClone(checker.state),
      stamp,
      bytes,
      content: terminated ? content : undefined,
      inode: log.stats.ino,
      lastLine: log.stats.isFile() ? log.lineBefore(bytes) : '',
      readAt,
      isAssumed,
    };
  }
}

function isDue({ bytes, readAt }: Checkpoint): boolean {
  const age = Date.now() - readAt;
  return bytes <= SMALL_FILE_BYTES || age < 0 || age * REREAD_BYTES_PER_MS >= bytes;
}

/** An edit passes this only if it is made in place, keeps the length and is followed by an entry. */
function hasOnlyGrown(log: LogReader, { content, inode, bytes, lastLine }: Checkpoint): boolean {
  const { ino, size } = log.stats;
  return !!content && ino === inode && size > bytes && log.lineBefore(bytes) === lastLine;
}

async function hashIfUnchanged(log: LogReader, earlier: Checkpoint): Promise<Hash | undefined> {
  const content = createHash('sha256');
  for await (const block of log.blocks(0, earlier.bytes)) content.update(block);
  return earlier.content?.copy().digest().equals(content.copy().digest()) ? content : undefined;
}

/** The time of the last status change cannot be set by a program. */
function stampOf({ ino, size, ctimeMs }: Stats): string {
  return `${ino}:${size}:${ctimeMs}`;
}
