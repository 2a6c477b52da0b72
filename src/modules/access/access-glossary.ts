import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Glossaries, type Glossary, Wordings } from '../../index.js';
import { ACCESS_WORDING } from './access-wording.js';

/** A policy's `resources` are doors and door groups, each under a plain `id`. */
const RESOURCES = ['resources.id'];

const GLOSSARY: Glossary = {
  names: [
    { list: 'list_doors', fields: ['door_id', 'door_ids', 'location_id', ...RESOURCES] },
    { list: 'list_door_groups', fields: ['door_group_ids', ...RESOURCES] },
    { list: 'list_access_devices', fields: ['hub_id', 'connected_uah_id'] },
    { list: 'list_access_users', fields: ['user_ids', 'host_user_id'] },
    { list: 'list_access_user_groups', fields: ['up_id', 'up_ids'] },
    { list: 'list_access_policies', fields: ['access_policy_ids'] },
    { list: 'list_access_schedules', fields: ['schedule_id'] },
    { list: 'list_holiday_groups', fields: ['holiday_group_id'] },
    { list: 'list_credentials', fields: ['credential_ids'] },
  ],
  // A holiday is a day on the local calendar, though Access writes it as a time in UTC.
  verbatim: ['holidays'],
};

/** Tells the host what the ids in Access's replies refer to, and how its steps read. */
@Injectable()
export class AccessGlossary implements OnModuleInit {
  constructor(
    private readonly glossaries: Glossaries,
    private readonly wordings: Wordings,
  ) {}

  onModuleInit(): void {
    this.wordings.set('access', ACCESS_WORDING);
    this.glossaries.add('access', GLOSSARY);
  }
}
