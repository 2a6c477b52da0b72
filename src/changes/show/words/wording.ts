import { Injectable } from '@nestjs/common';
import type { Fields } from '../../../common/json.js';

/** How one field reads. In its sentences, `{it}` is the record, and `{from}` and `{to}` are values. */
export interface FieldWording {
  readonly label?: string;
  /** Follows a number, such as `kbps`. */
  readonly unit?: string;
  /** Words for the console's codes, such as `{wpapsk: 'WPA Personal'}`. */
  readonly values?: Readonly<Record<string, string>>;
  /** For a value that codes do not cover. `show` words a part of it, and names the ids there. */
  readonly format?: (value: unknown, show: (part: unknown) => string) => string;
  /**
   * The whole sentence for an update, by the new value: `{true: 'Block {it}'}`. The key `from:x`
   * is for any change from x, and `*` for any change from one value to another.
   */
  readonly says?: Readonly<Record<string, string>>;
  /** Values that go without saying, while the field is only being set or cleared. */
  readonly usual?: readonly unknown[];
  /** New values for which the step writes more than its diff shows, so the summary is its sentence. */
  readonly bySummary?: readonly unknown[];
}

/** What a module adds so that its steps read well. Without any, field names are spelt as words. */
export interface Wording {
  /** By type, where people use another word than the resource's `noun`. */
  readonly nouns?: Readonly<Record<string, string>>;
  /**
   * By type, where "the {noun} {name}" will not do. `find` gives a record that the plan has read.
   * Put each name through `quoted`.
   */
  readonly subjects?: Readonly<
    Record<string, (step: { name: string; id: string }, find: FindRecord) => string>
  >;
  /**
   * By `field`, or by `type.field` for one type. A string is a label. False leaves out a field that
   * has no effect of its own.
   */
  readonly fields?: Readonly<Record<string, string | FieldWording | false>>;
  /** Abbreviations in field names, such as `{dhcpd: 'DHCP'}`. */
  readonly terms?: Readonly<Record<string, string>>;
  /** By type: phrases that say what a record is, such as `on VLAN {vlan}`. One whose field is unset or off is left out. */
  readonly phrases?: Readonly<Record<string, readonly string[]>>;
}

export type FindRecord = (idOrMac: string) => Fields | undefined;

@Injectable()
export class Wordings {
  private readonly byModule = new Map<string | undefined, Wording>();

  /** Call it in `onModuleInit`. */
  set(module: string, wording: Wording): void {
    this.byModule.set(module, wording);
  }

  of(module: string | undefined): Wording {
    return this.byModule.get(module) ?? {};
  }
}

/** A `format` for a time that is counted in seconds or milliseconds since 1970. */
export function epochTime(value: unknown): string {
  const count = Number(value);
  const time = new Date(count < 1e11 ? count * 1000 : count);
  if (Number.isNaN(time.getTime())) return String(value);
  return `${time.toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
