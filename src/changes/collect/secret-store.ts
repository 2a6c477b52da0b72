import { Injectable } from '@nestjs/common';
import { compact, uniq } from 'es-toolkit/array';
import { attempt } from 'es-toolkit/util';
import { Settings } from '../../config/settings.js';
import { DueWork } from '../../store/due-work.js';
import { Store } from '../../store/store.js';
import { Vault } from '../../store/vault.js';
import type { StepSecret } from './draw-secrets.js';

const EXPIRY = 'expiry of secrets';

export interface KeptSecrets {
  readonly secrets: readonly StepSecret[];
  readonly until: string;
}

/** Tells a model what there is to collect and where, without the secrets. */
export interface CollectNotice {
  readonly what: readonly string[];
  readonly until: string;
  readonly how: string;
}

/** Keeps each change's new secrets, encrypted, until they expire or the change is undone. */
@Injectable()
export class SecretStore {
  constructor(
    private readonly settings: Settings,
    private readonly store: Store,
    private readonly vault: Vault,
    private readonly dueWork: DueWork,
  ) {
    dueWork.handle(EXPIRY, ({ key }) => this.withdraw(key));
  }

  /** Replaces what is kept for the change. */
  async keep(changeId: string, secrets: readonly StepSecret[]): Promise<CollectNotice | undefined> {
    if (secrets.length === 0) {
      await this.withdraw(changeId);
      return undefined;
    }
    const dueAt = new Date(Date.now() + this.settings.changes.collectTtlMs);
    const row = { expires_at: dueAt.toISOString(), sealed: this.vault.seal(secrets) };
    await this.store.db.transaction().execute(async (db) => {
      await db
        .insertInto('new_secrets')
        .values({ change_id: changeId, ...row })
        .onConflict((conflict) => conflict.column('change_id').doUpdateSet(row))
        .execute();
      await this.dueWork.schedule({ kind: EXPIRY, key: changeId, dueAt }, db);
    });
    return noticeOf(changeId, { secrets, until: row.expires_at });
  }

  async withdraw(changeId: string): Promise<void> {
    await this.store.db.deleteFrom('new_secrets').where('change_id', '=', changeId).execute();
  }

  async open(changeId: string): Promise<KeptSecrets | undefined> {
    const row = await this.find(changeId);
    return row && this.unseal(row);
  }

  /** Undefined also if the key cannot open them, which must not stop a listing. */
  async notice(changeId: string): Promise<CollectNotice | undefined> {
    const row = await this.find(changeId);
    const kept = row && attempt(() => this.unseal(row))[1];
    return kept ? noticeOf(changeId, kept) : undefined;
  }

  /** For a rollout, each of whose sites has secrets of its own. */
  async noticeOfParts(ids: readonly (string | null)[]): Promise<CollectNotice | undefined> {
    const notices = compact(await Promise.all(compact(ids).map((id) => this.notice(id))));
    const [until] = notices.map((notice) => notice.until).sort();
    if (!until) return undefined;
    const how = `Each site has its own, under the change_id that is listed for it. ${howToCollect('ID')}`;
    return { what: uniq(notices.flatMap(({ what }) => what)), until, how };
  }

  /** It checks the time and the status itself, since a crash or a stopped server leaves a row behind. */
  private find(changeId: string): Promise<{ sealed: string; until: string } | undefined> {
    return this.store.db
      .selectFrom('new_secrets')
      .innerJoin('changes', 'id', 'change_id')
      .select(['new_secrets.sealed', 'new_secrets.expires_at as until'])
      .where('change_id', '=', changeId)
      .where('new_secrets.expires_at', '>', new Date().toISOString())
      .where('status', 'not in', ['applying', 'failed', 'undone'])
      .executeTakeFirst();
  }

  private unseal({ sealed, until }: { sealed: string; until: string }): KeptSecrets {
    return { secrets: this.vault.open<StepSecret[]>(sealed), until };
  }
}

function noticeOf(id: string, { secrets, until }: KeptSecrets): CollectNotice {
  return { what: uniq(secrets.map(({ title }) => title)), until, how: howToCollect(id) };
}

function howToCollect(id: string): string {
  return `Tell the user to open this change on the operator page (/ui/#/changes/${id}), or to run 'mcp-unifi changes collect ${id}'.`;
}
