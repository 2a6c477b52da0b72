import { isDeepStrictEqual } from 'node:util';
import { mapValues, omit, pick } from 'es-toolkit/object';
import { type Fields, itemsIn, textOf, type ToolCall } from '../../../../index.js';
import { isUnsetOrOff, redact, secretsIn, viewStep, wordsFor } from '../../../../internal.js';
import { listToolOf, nameOf } from '../../core/index.js';
import { devices } from '../../devices/devices.js';
import { NETWORK_WORDING } from '../../system/network-wording.js';
import { mapReferences, shortEntry } from '../config/entries.js';
import { titleOf } from '../config/entry-keys.js';
import { DEVICES, type FileSection, keyAt, PORTS, settingKeyOf } from '../config/file-sections.js';
import { changedLeaves } from '../config/task-view.js';
import { withoutSecrets } from '../config/site-config.js';
import { fileValue } from '../config/write-file.js';
import type { StoredChange } from './history-store.js';
import { actionOf, changedFields, type NotedChange, settingsIn } from './record-change.js';
import { referenceKey, ZONES } from './references.js';

export const HISTORY_TOOL = 'list_config_history';
const LOG_TOOL = 'list_events';
const VERBS = { create: 'Create', update: 'Update', delete: 'Delete' };

/** Puts stored changes in a configuration file's words, as one caller may see them. */
export class ChangeView {
  private readonly files: ReadonlyMap<string, FileSection>;

  constructor(
    files: readonly FileSection[],
    private readonly call: Pick<ToolCall, 'mayRead' | 'reaches'>,
  ) {
    this.files = new Map(files.map((file) => [file.name, file]));
  }

  /** Undefined for a section that only another release has. */
  fileOf({ section }: NotedChange): FileSection | undefined {
    return this.files.get(section);
  }

  row(file: FileSection, change: StoredChange): Fields {
    return {
      ...this.whoAndWhen(change),
      action: actionOf(change),
      section: file.name,
      name: this.nameOf(file, change),
      id: change.recordId,
      changes: this.fieldsOf(file, change),
    };
  }

  whoAndWhen({ id, madeBy, admins, loggedAt, since, notedAt }: StoredChange): Fields {
    if (madeBy) {
      // It may have been made under another controller's name for the same site.
      const author = this.call.reaches(madeBy.controller) && omit(madeBy, ['controller']);
      return { time: madeBy.time, made: 'here', ...author };
    }
    const about = { made: 'elsewhere', change_id: id };
    if (admins && this.call.mayRead(LOG_TOOL))
      return { time: loggedAt, ...about, admin: admins.join(', ') };
    return { time: notedAt, earliest_at: since, ...about };
  }

  summary(file: FileSection, change: NotedChange): string {
    const { noun } = file.section.resource;
    const name = this.nameOf(file, change);
    if (change.isOrder) return `Change the ${name}`;
    return `${VERBS[actionOf(change)]} ${settingKeyOf(file) ? `the ${noun}` : `${noun} '${name}'`}`;
  }

  /** The sentence and details that the change would have had as a step of a plan. */
  words(file: FileSection, change: NotedChange): Fields {
    const { type, noun, secrets } = file.section.resource;
    const { before = {}, after = {}, isOrder, recordId, names } = change;
    const action = actionOf(change);
    const touched = changedFields(file, before, after);
    const sideOf = (record: Fields): Fields => {
      if (isOrder) return record;
      const settings = settingsIn(file, record);
      return action === 'update' ? pick({ ...file.usual, ...settings }, touched) : settings;
    };
    const step = viewStep({
      action,
      type: isOrder ? 'firewall_policy_order' : type,
      name: settingKeyOf(file) ? noun : this.nameOf(file, change),
      id: recordId,
      tool: HISTORY_TOOL,
      before: change.before ? sideOf(before) : null,
      after: change.after ? sideOf(after) : null,
      secrets,
    });
    const find = (id: string): Fields | undefined => {
      const section = [...this.files.keys(), DEVICES].find((key) => referenceKey(key, id) in names);
      const name = section && this.referred(change, section, id);
      return name && name !== id ? { name } : undefined;
    };
    return { ...wordsFor(step, { wording: NETWORK_WORDING, noun, find }) };
  }

  nameOf(file: FileSection, change: NotedChange): string {
    const record = redact(change.after ?? change.before ?? {});
    if (change.isOrder) {
      const zones = change.recordId.split('/').map((id) => this.referred(change, ZONES, id));
      return `order of policies from ${zones.join(' to ')}`;
    }
    if (file.name === PORTS)
      return `${this.referred(change, DEVICES, textOf(record.parent_id))} port ${textOf(record.port_idx)}`;
    const own = nameOf(file.section.resource, record) || titleOf(file, record);
    return settingKeyOf(file) ?? (own || change.recordId);
  }

  /** `{field, before, after}` for each field, and `{field, secret: true}` for one with a secret. */
  fieldsOf(file: FileSection, change: NotedChange): Fields[] {
    const { before = {}, after = {} } = change;
    if (change.isOrder) {
      const named = (order: Fields): Fields =>
        mapValues(order, (ids) =>
          itemsIn(ids).map((id) => this.referred(change, file.name, textOf(id))),
        );
      const [was, now] = [named(before), named(after)];
      return Object.keys(before)
        .filter((list) => !isDeepStrictEqual(before[list], after[list]))
        .map((list) => ({ field: list.replace(/_ids$/, ''), before: was[list], after: now[list] }));
    }
    const { secrets } = file.section.resource;
    const touched = changedFields(file, before, after);
    const shown = (record?: Fields): Fields => {
      if (!record) return {};
      const settings = redact(withoutSecrets(settingsIn(file, record), secrets), { secrets });
      const named = mapReferences(file, settings, (target, id) =>
        this.referred(change, target, id),
      );
      const stated =
        actionOf(change) === 'update'
          ? pick({ ...file.usual, ...named }, touched)
          : shortEntry(file, named, () => undefined);
      return fileValue(file, stated) as Fields;
    };
    const secretsAt = (record: Fields, field: string): string[] =>
      secretsIn(pick(record, [field]), secrets);
    const leaves = changedLeaves(shown(change.before), shown(change.after));
    const isShown = (key: string): boolean =>
      leaves.some(({ field }) => textOf(field).split('.')[0] === key);
    // A text with a secret inside it may differ only where it is masked.
    const hidden = touched.filter(
      (field) =>
        !isDeepStrictEqual(secretsAt(before, field), secretsAt(after, field)) ||
        (actionOf(change) === 'update' &&
          !isShown(keyAt(file, field)) &&
          !isDeepStrictEqual(redact(after[field]), after[field])),
    );
    const states = (field: string): Fields[] =>
      // An empty value that means something, as a port without a native network does.
      touched.includes(field) && isUnsetOrOff(before[field]) && isUnsetOrOff(after[field])
        ? [{ field: keyAt(file, field), before: before[field], after: after[field] }]
        : [];
    return [
      ...leaves,
      ...(file.section.exact ?? []).flatMap(states),
      ...hidden.map((field) => ({ field: keyAt(file, field), secret: true })),
    ];
  }

  /** A record that the caller may not list goes by its id. */
  private referred({ names }: NotedChange, section: string, id: string): string {
    const name = names[referenceKey(section, id)];
    if (name === undefined) return id;
    const mayName =
      section === DEVICES
        ? this.call.mayRead(listToolOf(devices))
        : this.files.get(section)?.mayRead(this.call);
    return mayName ? name : id;
  }
}

/** For the operator's webhook, which may be told everything but secrets. */
export const UNRESTRICTED = { mayRead: (): boolean => true, reaches: (): boolean => true };
