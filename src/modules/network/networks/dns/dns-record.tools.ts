import { Arg, type Change, type Fields, ListArgs, Tool, WriteArgs } from '../../../../index.js';
import { fieldsOf, NetworkApi, NetworkArea, RecordRef, RecordUpdate } from '../../core/index.js';
import { RECORD_TYPES } from './dns-policies.js';
import { dnsRecords } from './dns-records.js';

class CreateArgs extends WriteArgs {
  @Arg.text('Domain name', { maxLength: 127 }) key!: string;
  @Arg.text('Address, target name or text', { maxLength: 1024 }) value!: string;
  @Arg.choice(Object.keys(RECORD_TYPES), 'NS forwards the domain to the server in value')
  record_type: string = 'A';
  @Arg.integer('Seconds') ttl: number | null = null;
  @Arg.integer('MX, SRV') priority: number | null = null;
  @Arg.integer('SRV') weight: number | null = null;
  @Arg.integer('SRV') port: number | null = null;
  @Arg.flag() enabled: boolean = true;
}

@NetworkArea('dns', dnsRecords)
export class DnsRecordTools {
  constructor(private readonly network: NetworkApi) {}

  @Tool({
    name: 'list_dns_records',
    effect: 'read',
    description: "List the gateway's local DNS records and forwarded domains.",
    keywords: 'static hostname cname policies resolve',
    rows: dnsRecords.summary,
  })
  list(args: ListArgs): Promise<Fields[]> {
    return this.network.on(args.controller).list(dnsRecords);
  }

  @Tool({
    name: 'create_dns_record',
    effect: 'write',
    description: 'Add a local DNS record, or forward a domain to another DNS server.',
    keywords: 'static hostname alias cname policy conditional',
  })
  create(args: CreateArgs): Promise<Change> {
    return this.network.on(args.controller).planCreate(dnsRecords, fieldsOf(args));
  }

  @Tool({
    name: 'update_dns_record',
    effect: 'write',
    description: 'Change, enable or disable a local DNS record.',
    keywords: 'hostname point ip address cname',
  })
  update({ controller, id, updates }: RecordUpdate): Promise<Change> {
    return this.network.on(controller).planUpdate(dnsRecords, id, updates);
  }

  @Tool({
    name: 'delete_dns_record',
    effect: 'destructive',
    confirm: true,
    description: 'Delete a local DNS record.',
    keywords: 'hostname cname',
  })
  delete({ controller, id }: RecordRef): Promise<Change> {
    return this.network.on(controller).planDelete(dnsRecords, id);
  }
}
