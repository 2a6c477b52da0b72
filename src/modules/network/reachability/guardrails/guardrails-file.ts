import { isDeepStrictEqual } from 'node:util';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { xorWith } from 'es-toolkit/array';
import { AuditLog, FileWatcher, readReloadableFile, Settings } from '../../../../internal.js';
import { type Guardrail, parseGuardrails, VARIABLE } from './parse-guardrails.js';

/** The guardrails in force. A bad file stops the start, and a bad edit leaves the last good ones. */
@Injectable()
export class GuardrailsFile extends FileWatcher implements OnModuleInit {
  protected readonly words = {
    event: 'guardrails.reload',
    file: 'Guardrails file',
    contents: 'guardrails',
    entries: 'guardrails',
  };
  private loaded: readonly Guardrail[] = [];

  constructor(
    private readonly settings: Settings,
    audit: AuditLog,
  ) {
    super(audit);
  }

  get guardrails(): readonly Guardrail[] {
    return this.loaded;
  }

  onModuleInit(): void {
    const path = this.settings.changes.guardrailsFile;
    if (path === undefined) return;
    const text = this.read(path);
    this.load(text);
    this.watch(path, text);
  }

  protected read(path: string): string {
    return readReloadableFile(VARIABLE, path);
  }

  protected load(text = ''): string[] {
    const before = this.loaded;
    this.loaded = parseGuardrails(text);
    return [...new Set(xorWith(before, this.loaded, isDeepStrictEqual).map(({ name }) => name))];
  }
}
