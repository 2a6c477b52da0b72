import { union } from 'es-toolkit/array';
import { pick } from 'es-toolkit/object';
import { type Fields, type Step, textOf, ToolError } from '../../../../index.js';
import {
  describeFields,
  type IdMap,
  isSameValue,
  leavesOf,
  type OutsideChange,
} from '../../../../internal.js';
import { hasId, revision, type Site } from '../../core/index.js';
import { among, orderOf, pairOrders, withOrder } from '../../firewall/policies/pair-orders.js';
import { withPlacement } from '../../firewall/policies/placement.js';
import { differences } from '../config/entries.js';
import type { FileSection } from '../config/file-sections.js';
import { readSiteConfig } from '../config/site-config.js';
import { Links } from '../desired/links.js';
import { mdnsTasks } from '../desired/mdns-task.js';
import { deleteTask, writeTask } from '../desired/tasks.js';
import { UNRESTRICTED } from './change-view.js';
import { changedFields, type RecordChange } from './record-change.js';

type Inverse = Awaited<ReturnType<OutsideChange['inverse']>>;

/** Plans what takes back one change that was made elsewhere, with the tasks of a restore. */
export class Revert {
  private readonly links = new Links();
  private readonly change: RecordChange;

  constructor(
    private readonly site: Site,
    private readonly file: FileSection,
    noted: RecordChange,
    private readonly summary: string,
    ids: IdMap,
  ) {
    const recordId = noted.recordId
      .split('/')
      .map((part) => ids.idOf(file.section.resource.type, part))
      .join('/');
    this.change = { ...ids.inside(noted), recordId };
  }

  async plan(files: readonly FileSection[]): Promise<Inverse> {
    const { section } = this.file;
    const { recordId, before, after, isOrder } = this.change;
    if (isOrder) return this.reorder();
    const { records } = await readSiteConfig(this.site, files, UNRESTRICTED, [this.file]);
    for (const [each, held = []] of records) {
      for (const record of held) this.links.addCurrent(each, record);
    }
    const held = records.get(section);
    if (!held) throw this.refusal('the console no longer offers such records');
    const current = held.find((record) => hasId(section.resource, record, recordId));
    if (!after) return this.makeAgain(before ?? {}, held, current);
    if (!current) throw this.refusal(before ? 'it has been deleted since' : 'it is gone already');
    return before ? this.putBack(before, after, current) : this.remove(after, current);
  }

  private async remove(made: Fields, current: Fields): Promise<Inverse> {
    const { section } = this.file;
    const { steps } = await deleteTask(this.site, section, current).plan(this.site);
    const edited = changedFields(this.file, made, current);
    if (edited.length === 0) return { steps };
    const edits = describeFields(edited, current, section.resource.secrets);
    const warning = `The ${section.resource.noun} has been edited since it was made (${edits}). The undo deletes it with those edits.`;
    return { steps, warnings: [warning], needsConfirmation: warning };
  }

  private async makeAgain(
    was: Fields,
    held: readonly Fields[],
    current?: Fields,
  ): Promise<Inverse> {
    const { section } = this.file;
    if (current) throw this.refusal('it exists again');
    const key = section.keyOf(was);
    if (key !== '' && held.some((record) => section.keyOf(record) === key))
      throw this.refusal('another of that name exists, and this would be a duplicate');
    // As in any undo, the old ids stand for the new ones, so that later undos follow the record.
    const wanted = { saved: was, id: this.change.recordId };
    const options = { unsets: true, links: this.links, place: this.change.place };
    const { steps } = await writeTask(this.site, section, wanted, options).plan(this.site);
    const aliases = was.external_id ? { [textOf(was.external_id)]: 'external_id' } : undefined;
    return { steps: steps.map((step) => (step.aliases ? { ...step, aliases } : step)) };
  }

  private async putBack(was: Fields, became: Fields, current: Fields): Promise<Inverse> {
    const { file, site, links, change } = this;
    const { section } = file;
    const touched = changedFields(file, was, became);
    const since = (record: Fields): string[] =>
      changedFields(file, record, current).filter((field) => touched.includes(field));
    if (since(was).length === 0) throw this.refusal('it is back as it was');
    if (since(became).length > 0) throw this.refusal(`${since(became).join(', ')} changed since`);

    // From the records themselves, since a console holds some settings in two fields.
    const stored = [...file.fields.keys()].filter((field) => !section.ignored?.includes(field));
    const differing = Object.keys(differences(file, pick(was, stored), pick(became, stored)));
    const fields = union(touched, differing);
    const unset = (field: string): unknown =>
      typeof current[field] === 'boolean' ? (file.usual[field] ?? false) : null;
    const saved = Object.fromEntries(fields.map((field) => [field, was[field] ?? unset(field)]));
    const wanted = { saved, existing: current, id: change.recordId };
    const patching = async (_site: Site, _section: unknown, patch: Fields): Promise<Fields> =>
      patch;
    const task = writeTask(site, section, wanted, { unsets: false, links, patching });
    const { steps, left = [] } = await task.plan(site);
    const mdns = await mdnsTasks(section, [wanted])[0]?.plan(site.after(steps));
    const all = [...steps.flatMap((step) => this.placed(step)), ...(mdns?.steps ?? [])];
    const stuck = left.length > 0 && `${left.join(', ')} cannot be put back as it was`;
    if (all.length === 0) throw this.refusal(stuck || 'it is back as it was');
    return { steps: all, warnings: stuck ? [`${stuck}.`] : [] };
  }

  private placed(step: Step): Step[] {
    const { place } = this.change;
    return place ? withPlacement({ ...step, context: place }) : [step];
  }

  /** Policies that have been made since keep their places. */
  private async reorder(): Promise<Inverse> {
    const { recordId, before = {}, after = {} } = this.change;
    const { id, ...now } = await orderOf(this.site, recordId);
    const [all, moved] = [leavesOf(now), leavesOf(before)];
    const [was, became, held] = [among(before, all), among(after, all), among(now, moved)];
    if (isSameValue(held, was)) throw this.refusal('it is back as it was');
    if (!isSameValue(held, became)) throw this.refusal('the order has changed since');
    return { steps: [revision(pairOrders, { id, ...now }, withOrder(now, was))] };
  }

  private refusal(why: string): ToolError {
    return new ToolError('conflict', `Cannot undo "${this.summary}": ${why}. Nothing was changed.`);
  }
}
