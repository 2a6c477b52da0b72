import { Injectable } from '@nestjs/common';
import { AuditLog } from '../../audit/audit-log.js';
import { FileWatcher } from '../../audit/file-watcher.js';
import { ConfiguredTokens } from './configured-tokens.js';
import { readTokenFile } from './token-file.js';

/** Applies edits of the token file. */
@Injectable()
export class TokenFileWatcher extends FileWatcher {
  protected readonly words = {
    event: 'token.reload',
    file: 'Token file',
    contents: 'tokens',
    entries: 'clients',
  };

  constructor(
    private readonly tokens: ConfiguredTokens,
    audit: AuditLog,
  ) {
    super(audit);
  }

  protected read(path: string): string | undefined {
    return readTokenFile(path);
  }

  protected load(text: string | undefined): string[] {
    return this.tokens.load(text);
  }
}
